#include <odes/equations/evaluation/lane_evaluator.hpp>

namespace odes::equations {
namespace {

template <class Value>
void spread(std::span<const Value> values, std::size_t width, detail::AlignedVector<double>& lanes) {
  lanes.clear();
  for (const Value& value : values) lanes.insert(lanes.end(), width, static_cast<double>(value));
}

}  // namespace

template class Evaluator<double>;

void compute_each(Op op, std::size_t count, double* a, const double* b) {
  for (std::size_t k = 0; k < count; ++k) a[k] = compute(op, a[k], b[k]);
}

LaneEvaluator::LaneEvaluator(const Evaluator<double>& scalar)
    : kernel_(lufac::simd::dispatch([](auto isa) { return lane_kernel<isa()>(); })) {
  const Program& program = scalar.program();
  spread(scalar.registers(), kernel_.width, registers_);
  spread(scalar.swaps(), kernel_.width, swaps_);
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
  spread(branches, kernel_.width, branches_);
}

}  // namespace odes::equations
