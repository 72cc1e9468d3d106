// Writes out one expression or loop of a script.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <set>
#include <span>
#include <string_view>
#include <unordered_map>
#include <vector>

#include <odes/equations/text/constants.hpp>
#include <odes/equations/text/data_lists.hpp>
#include <odes/equations/text/parser.hpp>

namespace odes::equations {

/// What an expression needs to know of the other statements, which may not have been expanded yet.
class Surroundings {
 public:
  virtual ~Surroundings() = default;

  /// Of a name with its indices, as "u[3]". Null for a variable or an unknown name.
  virtual const Expression* definition(std::string_view name) = 0;
  /// The rows and columns of what was typed as a list or a matrix.
  [[nodiscard]] virtual std::optional<std::pair<std::size_t, std::size_t>> shape(
      std::string_view stem) const = 0;
  /// A function, or a definition that was typed as f(t).
  [[nodiscard]] virtual const Statement* function(std::string_view name) const = 0;
  /// For a name with indices, whether any with its stem has one.
  [[nodiscard]] virtual bool has_start(std::string_view name) const = 0;
  /// Null if the model has none.
  [[nodiscard]] virtual const Statement* first_start() const = 0;
  virtual void define(Assignment definition) = 0;
};

class TermExpander {
 public:
  TermExpander(Source& source, const Script& script, const Data& data, Surroundings& surroundings);

  /// Calls `body` for each index of the statement's loop, or once. No outer index or argument is seen inside.
  void for_each(const Statement& statement, const std::function<void()>& body);

  [[nodiscard]] Expression expanded(const Expression& typed);
  [[nodiscard]] Target expanded(const Subject& subject);
  /// With the indices and calls that lead to it now.
  [[nodiscard]] Place here(Place place) const { return Source::within(place, context_); }

  /// Whether an expanded time is that of the model's first start. Nothing if it is no constant.
  [[nodiscard]] std::optional<bool> is_start_time(std::span<const Item> time);
  [[nodiscard]] const Expression& start_time();
  /// The value of a start's time, or NaN. Its parameters stay free to vary.
  [[nodiscard]] double time_of(const Statement& start);
  /// Takes an expanded time as the second of a boundary value problem. Fails if it is a third.
  void use_far_time(const Expression& time, Place place);
  [[nodiscard]] const Expression& far_time() const { return far_time_; }
  [[nodiscard]] std::string_view indexed_name(std::string_view stem, std::span<const std::int64_t> indices);

  [[nodiscard]] std::vector<std::string_view> shaping_names() const { return constants_.names(); }
  [[nodiscard]] bool was_called(std::string_view function) const { return called_.contains(function); }
  [[nodiscard]] std::size_t terms() const { return terms_; }

 private:
  /// An index or an argument.
  struct Binding {
    std::string_view name;
    Expression value;
  };
  struct Steps {
    std::int64_t first, step, count;
  };
  class Level;

  void append(const Expression& typed, Expression& out);
  /// These take their operands from the end of `out`.
  void append_name(Item item, Expression& out);
  void append_call(Item item, Expression& out);
  void append_sum(const Item& item, Expression& out);
  void append_function(const Statement& function, const Item& call, std::vector<Expression> arguments,
                       Expression& out);
  void append_interpolation(const Item& call, std::vector<Expression> arguments, Expression& out);
  /// Item::Kind::start or far_value, if the call is a variable's value at a time.
  [[nodiscard]] std::optional<Item::Kind> kind_of_value(const Item& call, std::string_view name,
                                                        const Expression& time);
  [[nodiscard]] Expression expanded_time(const Statement& start);
  [[nodiscard]] std::optional<bool> are_same_time(std::span<const Item> time, std::span<const Item> other);

  void append_list(const Item& item, Expression& out);
  [[nodiscard]] std::size_t length_of(const Expression& list);
  /// The name of a definition that holds the whole list.
  [[nodiscard]] std::string_view table_of(const Expression& list);

  void repeat(std::span<const Range> loop, const std::function<void()>& body);
  [[nodiscard]] Steps steps_of(const Range& range);
  /// A lower bound, for which the innermost loops are not run. Fails as soon as it is too many.
  [[nodiscard]] double least_terms(std::span<const Range> loop, const Expression& body);
  void spend(double terms, Place place);
  void check_room(double terms, Place place) const;

  [[nodiscard]] const Expression* bound(std::string_view name) const;
  [[nodiscard]] double constant(std::span<const Item> items, const char* role);
  [[nodiscard]] std::int64_t whole(std::span<const Item> items, const char* role);

  Source& source_;
  const Script& script_;
  Surroundings& surroundings_;
  DataLists data_;
  Constants constants_;
  /// For values on which nothing that is written out depends.
  Constants glances_;
  std::vector<Binding> bindings_;
  /// Those before it belong to callers.
  std::size_t first_visible_ = 0;
  Source::Context context_ = 0;
  std::size_t depth_ = 0;
  std::size_t terms_ = 0;
  std::vector<const Statement*> open_functions_;
  std::set<std::string_view> called_, tables_;
  std::optional<Expression> start_time_;
  Expression far_time_;
};

}  // namespace odes::equations
