// A model's statements when they have been written out, and before any name is looked up.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <odes/equations/text/source.hpp>

namespace odes::equations {

/// One item of an expression in postfix order, which needs no recursion to walk however long it is.
struct Item {
  enum class Kind : std::uint8_t {
    number,
    name,
    /// A name with `count` primes, at the start.
    start,
    /// A sign or a function, named by `text`.
    operation,
    /// The value of an index.
    integer,
    /// The list of its operands, named by `text`.
    table,
    /// Of two tables and a point, by the method `text`.
    interpolation,
    /// What is in quotes.
    text,
    /// A name with `count` primes, at the far time of a boundary value problem.
    far_value,
    /// These three are only in a Script. The indices of a call come before its arguments. The `count` of a
    /// sum or a list is its number there.
    call,
    sum,
    list,
  };

  [[nodiscard]] std::int64_t integer() const { return static_cast<std::int64_t>(count); }
  [[nodiscard]] std::size_t operands() const {
    return kind == Kind::operation || kind == Kind::table || kind == Kind::interpolation ? count : 0;
  }

  Kind kind;
  std::string_view text;
  Place place;
  std::uint64_t count = 0;
  /// In a Script, a name or a call may have these.
  std::uint16_t indices = 0;
  std::uint16_t primes = 0;
};

using Expression = std::vector<Item>;

/// The operand that ends just before `end`.
[[nodiscard]] inline std::span<const Item> operand_before(std::span<const Item> items, std::size_t end) {
  std::size_t first = end;
  for (std::size_t wanted = 1; wanted > 0; --wanted) wanted += items[--first].operands();
  return items.subspan(first, end - first);
}

/// Whether it is a 0 in plain digits.
[[nodiscard]] inline bool is_zero(std::span<const Item> items) {
  return items.size() == 1 && items[0].kind == Item::Kind::number &&
         items[0].text.find_first_not_of("0.") == std::string_view::npos;
}

/// A name without its indices.
[[nodiscard]] inline std::string_view stem_of(std::string_view name) {
  return name.substr(0, name.find('['));
}

/// Ends the name of the definition that holds a list as a table.
inline constexpr std::string_view whole_list = "[:]";

inline constexpr std::string_view varying_start_time =
    "the time of a start must be a constant, and a function's arguments must be names; for a product, write "
    "*";

/// A name with its primes.
struct Target {
  std::string_view name{};
  std::size_t primes = 0;
  Place place = 0;

  [[nodiscard]] std::string spelt() const { return std::string(name) + std::string(primes, '\''); }
};

struct Assignment {
  Target target;
  Expression value{};
};

struct Equation {
  Place place;
  Expression left, right;
};

struct When {
  Place place;
  Expression condition{};
  std::vector<Assignment> assignments{};
  bool stops = false;
};

struct Column {
  Target target;
  bool conserved;
};

struct Syntax {
  std::vector<Assignment> starts;
  /// `name = expr`: a definition, or an equation if the name turns out to be a variable.
  std::vector<Assignment> definitions;
  std::vector<Equation> equations;
  /// At most one, with no name.
  std::vector<Assignment> lagrangian;
  std::vector<Assignment> forces;
  std::vector<When> whens;
  std::vector<Column> columns;

  Assignment start_time{};
  /// What stands between the parentheses in the name of a start.
  std::string start_label = "0";
  /// Only in a boundary value problem: its second time, and the equations in values at the two times.
  Expression far_time{};
  std::vector<Equation> conditions;
  struct Guess {
    Target target;
    bool is_start;
  };
  std::vector<Guess> guesses;
  struct Function {
    Target name;
    /// The first.
    std::string_view argument;
    /// Whether it was typed as f(t), and so is a definition too.
    bool is_definition;
    bool is_called;
  };
  std::vector<Function> functions;
  /// The parameters on which an index, a range or its condition depends.
  std::vector<std::string_view> shaping;
  /// How much has been written out.
  std::size_t terms = 0;
};

}  // namespace odes::equations
