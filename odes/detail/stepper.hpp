// What a method must supply. It knows nothing of saving, events or the observer.
#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <string>
#include <string_view>

#include <odes/detail/outcome.hpp>
#include <odes/detail/point.hpp>
#include <odes/options.hpp>
#include <odes/problem.hpp>
#include <odes/status.hpp>

namespace odes::detail {

struct Abilities {
  std::string_view name;
  /// Whether it can run without fixed_step.
  bool adaptive = false;
  /// Whether it halves a fixed step that fails the tolerances.
  bool subdivides = false;
  /// Whether it solves its stages by Newton's method, and so takes a mass matrix and always uses the
  /// tolerances.
  bool newton = false;
  /// What is wrong with the method's own settings, if anything.
  std::string complaint{};
};

/// The problem and the options of one run, and the count of its work.
template <Real T>
struct Task {
  const Problem<T>& problem;
  const Options<T>& options;
  const Abilities& abilities;
  Stats stats{};

  [[nodiscard]] std::size_t size() const { return problem.y0.size(); }
  [[nodiscard]] T direction() const { return problem.t_end < problem.t0 ? T(-1) : T(1); }

  /// The largest of problem.index.
  [[nodiscard]] int highest_index() const {
    return problem.index.empty() ? 1 : *std::max_element(problem.index.begin(), problem.index.end());
  }

  void f(const T& t, std::span<const T> y, std::span<T> dy) {
    ++stats.f_calls;
    problem.f(t, y, dy);
  }

  /// f at the start, where no shorter step can cure a NaN.
  Outcome first_slope(const Point<T>& start, std::span<T> dy) {
    f(start.t, start.y, dy);
    if (all_finite<T>(dy)) return {};
    return {Status::non_finite,
            "f is NaN or infinite at the start, t = " + show(start.t) + "; check y0 and f"};
  }

  /// The error allowed in variable i, where it has this size.
  [[nodiscard]] T tolerance(std::size_t i, const T& magnitude) const {
    return options.atol[i] + options.rtol * magnitude;
  }
};

/// The extent of a step. h is negative in a backward run, and t_end is the start plus h to within rounding.
template <Real T>
struct Stride {
  T h;
  T t_end;

  /// The time that lies the fraction c through the step. Rounding never takes it past the end.
  [[nodiscard]] T time(const T& t_start, const T& c) const {
    const T t = t_start + c * h;
    return c == 1 || (h > 0 ? t > t_end : t < t_end) ? t_end : t;
  }
};

/// What came of trying a step.
struct Attempt {
  Status status = Status::success;
  /// The estimated error over the tolerance: up to 1 is good enough. It grows as h^error_order.
  double error = 0;
  int error_order = 1;
  /// Below 1 if the next step should be shorter than the error alone suggests.
  double caution = 1;
  /// Whether repeating this step size would save work.
  bool prefers_same_step = false;
  /// The next step should be at most this many times as long, however small the error.
  double greatest_growth = 8;
};

template <Real T>
class Stepper {
 public:
  /// Looks at the starting point, which it may repair, and says so in the message if it did.
  virtual Outcome start(Point<T>& /*point*/) { return {}; }

  /// Computes the change of y over the stride.
  virtual Attempt attempt(const Point<T>& from, const Stride<T>& stride, std::span<T> change) = 0;

  /// The last attempt stands, and the next starts from its end.
  virtual void accept() {}

  /// The change of y over the fraction theta of the accepted step, by the step's polynomial.
  virtual void polynomial(const T& theta, std::span<T> change) = 0;

  /// The change over the first part of the accepted step, as accurate as the step itself.
  /// Returns false if that is just what the polynomial gives.
  virtual bool side_step(const Point<T>& /*from*/, const Stride<T>& /*part*/, std::span<T> /*change*/) {
    return false;
  }

  /// The degree of a polynomial that follows the accepted step as accurately as it was taken.
  [[nodiscard]] virtual std::size_t degree() const = 0;

  /// Adds to the explanation of a failure what only the method can know.
  virtual void diagnose(Outcome& /*failure*/) {}

 protected:
  ~Stepper() = default;
};

}  // namespace odes::detail
