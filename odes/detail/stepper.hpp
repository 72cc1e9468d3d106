// What a method must supply. It knows nothing of saving, events or the observer.
#pragma once

#include <cstddef>
#include <optional>
#include <span>

#include <odes/detail/task.hpp>

namespace odes::detail {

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
  /// If not 0, repeating this step size saves more work than a step so many times as long would.
  double growth_not_worth_it = 0;
  /// The next step should be at most this many times as long, however small the error.
  double greatest_growth = 8;
  /// Whether `caution` allows for the trend of the errors already.
  bool knows_trend = false;
};

/// What a stepper is told when a run starts, or restarts from a new state or with a new f.
template <Real T>
struct Start {
  /// f may be called from the starting time up to this one, which may lie on either side of it.
  T reach;
  /// Whether the run is under way.
  bool again = false;
  /// Whether it is known to be too stiff here for any explicit step.
  bool is_stiff = false;
};

template <Real T>
class Stepper {
 public:
  virtual ~Stepper() = default;

  /// Forgets the path so far and looks at the starting point. It may repair that, and then says so in the
  /// note.
  virtual Outcome start(Point<T>& /*point*/, const Start<T>& /*start*/) { return {}; }

  /// Called before the attempts at each step. Returns its length, if the method can tell that beforehand.
  virtual std::optional<T> foresee(const Point<T>& /*from*/) { return std::nullopt; }

  /// Whether it has found that it can take no step from here, as Taylor's method cannot where f has no
  /// series.
  [[nodiscard]] virtual bool is_helpless() const { return false; }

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

  /// The terms of `polynomial` by powers of theta, into an outline whose degree is 0. It stays so if the
  /// method does not hold them.
  virtual void outline(Outline& /*outline*/) const {}

  /// Whether the method has itself made sure that the accepted step holds nothing for the Lookout to find.
  [[nodiscard]] virtual bool is_known_tame() { return false; }

  /// Whether it allows for the rounding error of f by itself, as only an implicit method can where it is
  /// stiff.
  [[nodiscard]] virtual bool allows_for_noise() const { return false; }

  /// Whether the tolerances must be kept above that error for it.
  [[nodiscard]] virtual bool needs_noise() const { return !allows_for_noise(); }

  /// Adds to the explanation of a failure what only the method can know.
  virtual void diagnose(Outcome& /*failure*/) {}

  /// The accepted step's length over the longest that an explicit method is stable for; 0 if unknown.
  [[nodiscard]] virtual double stiffness() const { return 0; }
};

/// One that hands each step to another, which then answers for it.
template <Real T>
class SwitchingStepper : public Stepper<T> {
 public:
  void polynomial(const T& theta, std::span<T> change) final { active_->polynomial(theta, change); }
  bool side_step(const Point<T>& from, const Stride<T>& part, std::span<T> change) final {
    return active_->side_step(from, part, change);
  }
  [[nodiscard]] std::size_t degree() const final { return active_->degree(); }
  void outline(Outline& outline) const final { active_->outline(outline); }
  [[nodiscard]] bool is_known_tame() final { return active_->is_known_tame(); }
  [[nodiscard]] bool allows_for_noise() const final { return active_->allows_for_noise(); }
  [[nodiscard]] bool needs_noise() const final { return active_->needs_noise(); }
  void diagnose(Outcome& failure) final { active_->diagnose(failure); }

 protected:
  /// If f is not finite there, the attempts will show it.
  void hand_over(Stepper<T>& stepper, Point<T> point) {
    active_ = &stepper;
    static_cast<void>(stepper.start(point, {point.t, true}));
  }

  Stepper<T>* active_ = nullptr;
};

}  // namespace odes::detail
