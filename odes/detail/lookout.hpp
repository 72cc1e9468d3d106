// What the expressions behind f can tell of the inside of a step. odes/equations/bounds/ implements it.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <span>
#include <vector>

namespace odes::detail {

/// A step in double precision: y_i(t + theta h) is the sum of of(i)[k] theta^k, for theta from 0 to 1.
struct Outline {
  [[nodiscard]] std::span<const double> of(std::size_t i) const {
    return {coefficients.data() + i * (degree + 1), degree + 1};
  }

  double t = 0;
  double h = 0;
  std::size_t degree = 0;
  std::vector<double> coefficients{};
};

/// How much of a step holds no feature of f that could hide between a method's looks at it.
struct TamePart {
  double theta = 1;
  /// If a pole follows, the entry of f that is infinite there.
  std::optional<std::size_t> pole{};
  /// If that entry changes its sign on the way there, the pole repels the path, which stops short at this
  /// state.
  std::vector<double> landing{};
};

/// The watches are the events of the model's text, and then its switches.
class Lookout {
 public:
  virtual ~Lookout() = default;

  /// The rounding error of each entry of f in units of epsilon, which is about the size of the terms that
  /// make it. Each variable is as uncertain as the last digit of its entry of `sizes`.
  virtual void terms_of_f(double t, std::span<const double> y, std::span<const double> sizes,
                          std::span<double> terms) = 0;

  /// Whether f at this state stays within `leeway` times its rounding error of 0 between these times, and
  /// that error hides none of its terms.
  [[nodiscard]] virtual bool is_at_rest(double t, double t_end, std::span<const double> y,
                                        std::span<const double> sizes, double leeway) = 0;

  /// Whether there is anything to look for in a step.
  [[nodiscard]] virtual bool has_work() const = 0;
  /// To be filled in before look().
  [[nodiscard]] virtual Outline& outline() = 0;
  /// Bounds everything over the whole step. The other calls then concern this step.
  virtual void look() = 0;

  [[nodiscard]] virtual TamePart tame_part() = 0;
  /// The sign of the watch's g if that is sure to hold throughout, and else 0.
  [[nodiscard]] virtual int side(std::size_t watch) const = 0;
  /// Cuts the step into pieces on which g changes its sign once at most, and shows the end of each in turn,
  /// while `visit` returns true. Returns false if the bounds are too wide to tell.
  virtual bool split(std::size_t watch, const std::function<bool(double theta)>& visit) = 0;
};

}  // namespace odes::detail
