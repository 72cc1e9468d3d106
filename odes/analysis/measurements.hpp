#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include <odes/analysis/fit.hpp>
#include <odes/analysis/flow.hpp>
#include <odes/analysis/least_squares.hpp>

namespace odes::analysis {

/// A fit's data, and how far a model is from them.
class Measurements {
 public:
  struct Point {
    double t, value, weight;
    std::size_t column;
  };
  struct Column {
    /// Whether it is an angle that was recorded without its whole turns.
    bool is_wrapped = false;
    /// The weighted values' root mean square about their mean, or about 0 if they are all the same.
    double spread = 0;
  };
  /// Which residuals are wanted.
  struct View {
    /// So many of the points.
    std::size_t count;
    bool is_sketch = true;
    /// Whether each column is in units of its spread, so that all count in a search.
    bool is_levelled = false;
  };

  /// The request's free names are the model's open ones. Throws Refusal.
  Measurements(const Equations& model, const FitRequest& request);

  /// By their distance from the start.
  [[nodiscard]] const std::vector<Point>& points() const { return points_; }
  [[nodiscard]] const std::vector<Column>& columns() const { return columns_; }
  [[nodiscard]] const Vector& guess() const { return guess_; }

  /// The model less the data, weighted. Nothing if the run fails.
  [[nodiscard]] std::optional<Residuals> residuals(Values x, const View& view);
  /// The same without slopes, and NaN where the run has not got to.
  [[nodiscard]] Vector misses(Values x, const View& view);
  /// The model for each column of the request, at each of its times.
  [[nodiscard]] std::vector<Vector> model_at(Values x, const FitRequest& request);

  /// Of the last run that failed.
  detail::Outcome failure{};
  /// Of the last residuals.
  bool is_exact = true;
  std::size_t runs = 0;
  /// Of all runs: about their steps times the operations of f and its variations.
  std::uint64_t work = 0;

 private:
  /// Fills in times_, and returns the path at those.
  Path run(Values x, const View& view, bool needs_slopes);
  [[nodiscard]] std::size_t place_of(double t, std::size_t column) const;
  [[nodiscard]] double miss(double model, double value, std::size_t column) const;
  [[nodiscard]] double weight(const Point& point, const View& view) const;

  std::vector<Point> points_;
  std::vector<Column> columns_;
  Vector guess_;
  std::size_t width_ = 0;
  /// Of one step.
  std::size_t cost_;
  Flow flow_;
  Vector times_;
  /// Of the last plain run, or of a longer trial since then that got through. It bounds the next trial.
  std::uint64_t usual_steps_ = 0;
};

}  // namespace odes::analysis
