// One run of the double pendulum, with any method and in any precision.
#pragma once

#include <array>
#include <chrono>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "homework/double_pendulum/methods.hpp"
#include "homework/double_pendulum/setup.hpp"
#include "homework/output/csv_writer.hpp"
#include "homework/simulation/sampler.hpp"
#include "homework/simulation/schedule.hpp"
#include "homework/simulation/summary.hpp"

namespace homework::double_pendulum {

inline constexpr double longest_span = 1e7;
inline constexpr int double_digits = 16;
inline constexpr int quad_digits = 34;
inline constexpr int most_digits = 230;
inline constexpr const char* trajectory_columns = "t,theta1,theta2,omega1,omega2,x2,y2,energy";

struct Request {
  Setup setup;
  Schedule schedule;
  MethodChoice method = method_choices[0];
  int digits = double_digits;
  bool find_horizon = true;
  /// If set, the run stops when the clock passes it.
  std::optional<std::chrono::steady_clock::time_point> deadline{};

  /// Receives the schedule's rows, under trajectory_columns.
  CsvWriter* csv = nullptr;
  /// Receives the same rows, rounded to double.
  std::function<void(double t, const std::array<double, 4>& y, double energy)> on_row{};
  /// Each receives (theta1, theta2, omega1, omega2).
  std::vector<Sampler> samplers{};
};

/// |E - E0| over every step, in a bounded number of points: each is the step that erred most in its stretch.
struct EnergyHistory {
  double initial = 0;
  double largest_error = 0;
  std::vector<double> t;
  std::vector<double> error;
};

struct Result {
  Ending ending;
  /// The method, its step and the precision, in words.
  std::string method;
  EnergyHistory energy;
  /// The time up to which both angles are estimated to be right to 1e-3 rad.
  double horizon = 0;
  /// Each final angle as the sum of two doubles, which holds about 32 digits.
  std::array<std::array<double, 2>, 2> final_angles{};
};

/// Throws UsageError, without starting anything, if the request cannot be honoured.
void check(const Request& request);

[[nodiscard]] Result run(Request request);

}  // namespace homework::double_pendulum
