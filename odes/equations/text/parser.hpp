// A model's statements as they were typed, with their functions, lists and loops.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include <odes/equations/text/syntax.hpp>

namespace odes::equations {

/// `index = first:step:last if condition`. The step and the condition may be empty.
struct Range {
  Target index;
  Expression first{}, step{}, last{}, condition{};
};

/// The outermost range comes first.
using Loop = std::vector<Range>;

/// What a statement gives a value to.
struct Subject {
  Target target{};
  /// Empty, or the name with its indices.
  Expression indexed{};
};

struct Statement {
  enum class Kind { start, definition, function, equation, lagrangian, force, when, column, data };
  struct Change {
    Subject subject;
    Expression value;
  };

  Kind kind;
  /// Its place is the statement's. The name of a `data` statement is the path.
  Subject subject;
  /// The right side, or an event's condition.
  Expression value{};
  /// An equation's left side, a start's time, or the names of a function's arguments. A definition that was
  /// typed as f(t) has that t.
  Expression head{};
  /// A start's time as it was typed, without blanks.
  std::string time{};
  std::vector<Change> changes{};
  Loop loop{};
  bool stops = false;
  bool conserved = false;
  bool is_guess = false;
};

struct Script {
  struct Sum {
    Expression term;
    Loop loop;
  };
  /// A list, or a matrix row by row.
  struct List {
    std::vector<Expression> entries;
    std::size_t columns = 0;
  };

  std::vector<Statement> statements;
  std::vector<Sum> sums;
  std::vector<List> lists;
};

/// Appends the whole lines from `from` up to `to`. The result points into the source.
void parse(const Source& source, Place from, Place to, Script& script);

}  // namespace odes::equations
