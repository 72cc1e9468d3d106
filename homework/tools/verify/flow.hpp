// A model's motion from any state.
#pragma once

#include <optional>
#include <string_view>

#include "homework/tools/verify/trajectory.hpp"

namespace homework::verification {

/// A textbook method with a fixed step, which may have made a table.
struct Stepper {
  /// In odes::methods.
  std::string_view method;
  double step = 0;
  /// If `step` is 0, one step spans so many rows.
  std::size_t rows = 0;
};

class Flow {
 public:
  /// The true flow, to about 12 digits, or that of the stepper. Throws Refusal if `t_end` is out of reach.
  Flow(const Model& model, double t_end, std::optional<Stepper> stepper = {});
  /// That of ode45 and solve_ivp with their default tolerances.
  [[nodiscard]] static Flow crude(const Model& model, double t_end);

  /// The state at `to`. Nothing if the run fails, is stopped by an event, or takes unreasonably long.
  [[nodiscard]] std::optional<Vector> operator()(double from, const Vector& y, double to) const;
  [[nodiscard]] Vector slope(double t, const Vector& y) const;
  [[nodiscard]] const odes::Problem<double>& problem() const { return problem_; }

 private:
  odes::Problem<double> problem_;
  odes::AnyMethod method_;
  odes::Options<double> options_;
  bool one_step_ = false;
};

inline constexpr const char* advice_on_failure = "verify the table's first rows alone";

[[nodiscard]] bool is_angle(const Model& model, std::size_t i);
[[nodiscard]] bool is_algebraic(const Model& model, std::size_t i);
/// a - b, less whole turns of the angles, and 0 in algebraic variables.
[[nodiscard]] Vector gap(const Model& model, const Vector& a, const Vector& b);

}  // namespace homework::verification
