// The assignment's figures.
#pragma once

#include <string>
#include <vector>

#include "homework/double_pendulum/run.hpp"
#include "homework/output/plot/figure.hpp"

namespace homework::double_pendulum {

/// The orbit at evenly spaced times, in a bounded number of points.
struct Trace {
  /// Fills this trace, which must outlive the run.
  [[nodiscard]] Sampler sampler(const Setup& setup, double t_end);

  std::vector<double> t, x2, y2, theta2, omega2;
  /// False if the points are too far apart to be joined by lines.
  bool continuous = true;
};

[[nodiscard]] Figure trajectory_figure(const Setup& setup, const Result& result, const Trace& trace);
[[nodiscard]] Figure position_figure(const Setup& setup, const Result& result, const Trace& trace);
[[nodiscard]] Figure phase_figure(const Setup& setup, const Result& result, const Trace& trace);
/// |E(t) - E(0)| on a log scale, for each run.
[[nodiscard]] Panel drift_panel(const Setup& setup, const std::vector<Result>& results);
/// E(t), and its drift.
[[nodiscard]] Figure energy_figure(const Setup& setup, const std::vector<Result>& results);

}  // namespace homework::double_pendulum
