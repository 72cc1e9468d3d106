#pragma once

#include <cstddef>
#include <span>

#include <lufac/simd/isa.hpp>
#include <odes/equations/evaluation/evaluator.hpp>

namespace odes::equations {

/// a[k] <- compute(op, a[k], b[k]), for the functions that have no version across lanes.
void compute_each(Op op, std::size_t count, double* a, const double* b);

/// Each value `width` times over.
template <class Value>
[[nodiscard]] detail::AlignedVector<double> across_lanes(std::span<const Value> values, std::size_t width) {
  detail::AlignedVector<double> lanes;
  lanes.reserve(values.size() * width);
  for (const Value& value : values) lanes.insert(lanes.end(), width, static_cast<double>(value));
  return lanes;
}

/// A program and its registers as bare pointers; see lufac/simd/isa.hpp.
struct LaneJob {
  Code code;
  Slot time;
  const Program::Input* states;
  std::size_t state_count;
  const Slot* results;
  std::size_t result_count;
  double* registers;
  double* swaps;
};

struct LaneKernel {
  std::size_t width;
  /// Returns whether every result is finite.
  bool (*run)(const LaneJob&, std::size_t count, const double* t, const double* y, double* out,
              const double* branches);
};

template <lufac::simd::Isa isa>
LaneKernel lane_kernel();

/// Runs a program at several points at once, one in each SIMD lane.
class LaneEvaluator {
 public:
  /// Beyond this, the scalar LU kernels are as quick.
  static constexpr std::size_t largest_matrix = 24;

  /// Takes over the constants of an evaluator, whose program has no larger matrix than the above.
  explicit LaneEvaluator(const Evaluator<double>& scalar);
  LaneEvaluator(const LaneEvaluator&) = delete;
  LaneEvaluator& operator=(const LaneEvaluator&) = delete;

  /// The branches that run() holds, the same at every point.
  void set_branches(std::span<const double> branches);

  /// The points are laid out as for Problem::f_batch. Returns whether every result is finite.
  bool run(std::span<const double> t, std::span<const double> y, std::span<double> out, bool hold_branches) {
    return kernel_.run(job_, t.size(), t.data(), y.data(), out.data(),
                       hold_branches ? branches_.data() : nullptr);
  }

 private:
  LaneKernel kernel_;
  detail::AlignedVector<double> registers_, swaps_, branches_;
  LaneJob job_{};
};

}  // namespace odes::equations
