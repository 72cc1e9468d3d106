// Where a model rests, and whether it stays there. docs/analysis.md describes it.
#pragma once

#include <complex>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include <odes/equations.hpp>

namespace odes {

/// One side of a box. The name is a variable's, or u for all of u[1], u[2] and so on.
struct Side {
  std::string name;
  double low, high;
};

struct Equilibrium {
  /// Undecided where the eigenvalues cannot tell: none has a positive real part, but some have none at all.
  enum class Kind { stable, unstable, saddle, undecided };
  /// Only with two eigenvalues, and not for a saddle.
  enum class Shape { none, node, spiral, centre };

  /// In the order of Equations::names.
  std::vector<double> state;
  /// Of the Jacobian, by falling real part. Algebraic and discrete variables have none. NaN where f has no
  /// slope.
  std::vector<std::complex<double>> eigenvalues{};
  Kind kind = Kind::undecided;
  Shape shape = Shape::none;
  /// False for one of a whole curve or region of them.
  bool isolated = true;
};

/// The enumerator as it is spelt above.
[[nodiscard]] std::string_view name(Equilibrium::Kind kind);
[[nodiscard]] std::string_view name(Equilibrium::Shape shape);

struct Equilibria {
  /// By their states. There may be others.
  std::vector<Equilibrium> found{};
  /// The side for each of Equations::names. NaN where none was given.
  std::vector<Side> box{};
  /// What the caller should be told, in sentences.
  std::vector<std::string> notes{};
};

/// Each variable needs a side, unless it is a rate such as x', algebraic or discrete. Throws
/// std::invalid_argument for bad input. `poll` is called now and then, and may throw.
[[nodiscard]] Equilibria equilibria(const Equations& model, const std::vector<Side>& box,
                                    const std::function<void()>& poll = {});

}  // namespace odes
