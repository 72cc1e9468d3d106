#include <odes/equations/evaluation/lane_evaluator.hpp>

namespace odes::equations {
template class Evaluator<double>;

void compute_each(Op op, std::size_t count, double* a, const double* b) {
  for (std::size_t k = 0; k < count; ++k) a[k] = compute(op, a[k], b[k]);
}

LaneEvaluator::LaneEvaluator(const Evaluator<double>& scalar)
    : kernel_(lufac::simd::dispatch([](auto isa) { return lane_kernel<isa()>(); })) {
  const Program& program = scalar.program();
  registers_ = across_lanes(scalar.registers(), kernel_.width);
  swaps_ = across_lanes(scalar.swaps(), kernel_.width);
  job_ = {code_of(program, program.setup, program.code.size()),
          program.time,
          program.states.data(),
          program.states.size(),
          program.results.data(),
          program.results.size(),
          registers_.data(),
          swaps_.data()};
}

void LaneEvaluator::set_branches(std::span<const double> branches) {
  branches_ = across_lanes(branches, kernel_.width);
}

}  // namespace odes::equations
