#pragma once

#include <array>
#include <cmath>
#include <cstddef>
#include <span>
#include <type_traits>

#include "homework/double_pendulum/run.hpp"

namespace homework::double_pendulum {

/// Measures the energy after every step.
template <odes::Real T>
class EnergyWatch {
 public:
  EnergyWatch(const Model<T>& model, const std::array<T, 4>& y0, bool canonical, double t_end)
      : model_(model), canonical_(canonical), initial_(model.energy(y0)), stretch_(t_end / stretches) {
    history_.initial = static_cast<double>(initial_);
  }

  /// `state` has its angles reduced.
  void add(double t, std::span<const T> state) {
    if (!canonical_) return record(t, model_.energy(Model<T>::state(state)));
    times_[waiting_] = t;
    for (std::size_t i = 0; i < 4; ++i) states_[i * batch + waiting_] = state[i];
    if (++waiting_ == batch) measure_batch();
  }

  EnergyHistory finish() {
    if (waiting_ > 0) measure_batch();
    return history_;
  }

 private:
  static constexpr double stretches = 2000;
  static constexpr std::size_t batch = 64;  // so that the model can use SIMD lanes

  void measure_batch() {
    std::array<T, batch> energies{};
    model_.canonical_energies(states_, energies);
    for (std::size_t k = 0; k < waiting_; ++k) record(times_[k], energies[k]);
    waiting_ = 0;
  }

  void record(double t, const T& energy) {
    const auto error = static_cast<double>(energy - initial_);
    if (!(std::abs(error) <= history_.largest_error)) history_.largest_error = std::abs(error);
    if (t >= stretch_end_) {
      stretch_end_ = t + stretch_;
      history_.t.push_back(t);
      history_.error.push_back(error);
    } else if (std::abs(error) > std::abs(history_.error.back())) {
      history_.t.back() = t;
      history_.error.back() = error;
    }
  }

  Model<T> model_;
  bool canonical_;
  T initial_;
  double stretch_;
  double stretch_end_ = 0;
  EnergyHistory history_;
  std::array<double, batch> times_{};
  std::array<T, 4 * batch> states_{};
  std::size_t waiting_ = 0;
};

}  // namespace homework::double_pendulum
