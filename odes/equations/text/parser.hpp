// A model's statements, before any name is looked up.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include <odes/equations/text/source.hpp>

namespace odes::equations {

/// One item of an expression in postfix order, which needs no recursion to walk however long it is.
struct Item {
  /// A `start` is a name with its primes and "(0)". An `operation` is a sign or a function, named by `text`.
  enum class Kind { number, name, start, operation };
  Kind kind;
  std::string_view text;
  Place place;
  /// An operation's operands, or a start's primes.
  std::size_t count = 0;
};

using Expression = std::vector<Item>;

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
};

/// Parses the whole lines from `from` up to `to`. The result points into the source.
[[nodiscard]] Syntax parse(const Source& source, Place from, Place to);

}  // namespace odes::equations
