#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include <odes/simulation/gauge.hpp>
#include <odes/simulation/request.hpp>

namespace odes::simulation {

/// Two states are the same while the Judge finds them within this.
inline constexpr double horizon_bound = 1e-3;

/// The one measure of how far two states lie apart: for the horizon, a sweep's repeats and a user's table.
class Judge {
 public:
  /// An angle is measured in radians, and a size against its largest so far, or against 1 if that is larger.
  explicit Judge(const std::vector<Variable>& variables);
  /// The same, unless the model is from text. Then 1 plays no part, the model's columns follow the state, and
  /// a value that is only noise is measured against its terms. `nudge` is the fraction by which the runs were
  /// set apart.
  Judge(const Model& model, double nudge, State open_values = {});

  /// Takes note of sizes that the first values have had.
  void add_sizes(State values);
  /// The largest gap over its scale. Call it in the order of time. Values that are both not finite agree.
  double difference(State truth, State other, double t = 0);

  /// These concern the last difference.
  [[nodiscard]] std::size_t size() const { return values_.size(); }
  [[nodiscard]] double gap(std::size_t i) const { return values_[i].gap; }
  [[nodiscard]] double peak(std::size_t i) const { return values_[i].peak; }
  [[nodiscard]] double scale(std::size_t i) const;

 private:
  struct Value {
    Variable::Judged judged;
    std::optional<std::size_t> family;
    double floor;
    double peak = 0, gap = 0, widest_gap = 0;
    /// Of the family, if this is its first.
    double family_size = 0;
  };

  void share(const Value& value);
  bool allow_for_noise(Gauge& gauge, double t, State truth);

  std::vector<Value> values_;
  std::size_t variables_;
  std::optional<Gauge> gauge_;
  double t0_ = 0;
  double nudge_ = 0;
};

}  // namespace odes::simulation
