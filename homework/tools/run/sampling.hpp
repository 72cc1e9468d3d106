// Evenly spaced states for figures and films, whatever rows the CSV file has.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include <odes/simulation/request.hpp>

namespace homework {

using odes::simulation::Observer, odes::simulation::State;

/// Calls `receiver` from t0 on, and at t_end too.
[[nodiscard]] Observer sampler(double spacing, double t_end, std::function<void(double t, State y)> receiver,
                               double t0 = 0);

/// A model's columns, in a bounded number of points.
struct Trace {
  /// Fills this trace, which must outlive the run.
  [[nodiscard]] Observer observer(const odes::simulation::Model& model, double t_end);
  void add(double time, const std::vector<double>& row);
  [[nodiscard]] const std::vector<double>& operator[](std::string_view column) const;

  std::vector<double> t;
  std::vector<std::string> names;
  std::vector<std::vector<double>> columns;
  /// False if the points are too far apart to be joined by lines.
  bool continuous = true;
};

}  // namespace homework
