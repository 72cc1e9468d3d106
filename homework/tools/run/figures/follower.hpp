// The points that figures draw of a model whose pace is not known.
#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <vector>

#include "homework/tools/run/sampling.hpp"

namespace homework {

/// Observes a run, with points that crowd where the steps do.
class Follower {
 public:
  using Values = std::function<std::vector<double>(double t, State y)>;

  /// `values` gives one for each name. No more than about `most_points` are kept.
  Follower(std::vector<std::string> names, Values values, double span, std::size_t most_points,
           bool may_jump);

  void add(const odes::Step<double>& step);
  /// A column has a NaN wherever it jumps, which breaks its line. The path of a run that `has_failed` ends
  /// where a column leaves the scale of the rest.
  [[nodiscard]] Trace finish(bool has_failed) &&;

 private:
  void add_point(double t, const std::vector<double>& row);
  void thin_out();
  void cut_blow_up();
  [[nodiscard]] Trace broken_at_jumps() const;

  Trace trace_;
  Values values_;
  double span_;
  std::size_t most_points_;
  /// For each column, the largest jump before each point, and that since the last. Empty if none may jump.
  std::vector<std::vector<double>> jumps_;
  std::vector<double> pending_jumps_;
  std::size_t stride_ = 1;
  std::size_t next_ = 0;
  double jitter_ = 0;
  double last_time_ = 0;
  std::vector<double> last_row_;
};

/// Whether the points are too far apart to be joined by lines.
[[nodiscard]] bool is_scattered(const std::vector<double>& values);

}  // namespace homework
