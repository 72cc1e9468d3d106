#include <algorithm>
#include <cmath>
#include <functional>

#include <odes/detail/gauss/tableau.hpp>
#include <odes/equations/bounds/tameness.hpp>
#include <odes/equations/collocation/stages.hpp>
#include <odes/equations/evaluation/lane_evaluator.hpp>

namespace odes::equations {
namespace {

class SplitTableau {
 public:
  explicit SplitTableau(std::size_t width) {
    constexpr std::size_t s = collocation_stages;
    const detail::GaussTableau<long double> gauss(s);
    const auto a = [&](std::size_t k, std::size_t j) { return gauss.mu[k + j * s] * gauss.b[j]; };
    const auto a_twice = [&](std::size_t k, std::size_t j) {
      long double sum = 0;
      for (std::size_t m = 0; m < s; ++m) sum += a(k, m) * a(m, j);
      return sum;
    };
    const auto by_diagonals = [&](auto matrix) {
      return split(s * s, [&](std::size_t entry) {
        const std::size_t k = entry % s, j = entry / s, packs = s / width;
        return matrix(k, j % packs * width + (k + j / packs) % width);
      });
    };
    pointers = {split(s, [&](std::size_t j) { return gauss.c[j]; }),
                split(s, [&](std::size_t j) { return gauss.b[j]; }),
                by_diagonals(a),
                by_diagonals(a_twice),
                split(s, [&](std::size_t j) { return gauss.b[j] * (1 - gauss.c[j]); }),
                by_diagonals([&](std::size_t m, std::size_t j) { return gauss.modes[m + j * s]; }).high};
  }

  StageTableau pointers{};

 private:
  SplitNumbers split(std::size_t count, const std::function<long double(std::size_t)>& number) {
    detail::AlignedVector<double>& parts = storage_.emplace_back(2 * count);
    for (std::size_t k = 0; k < count; ++k) {
      parts[k] = static_cast<double>(number(k));
      parts[count + k] = static_cast<double>(number(k) - parts[k]);
    }
    return {parts.data(), parts.data() + count};
  }

  std::vector<detail::AlignedVector<double>> storage_;
};

/// The state of which the expression is a constant multiple, or `none`.
std::uint32_t state_behind(const Graph& g, Id id) {
  const Op op = g.op(id);
  if (op == Op::state) return static_cast<std::uint32_t>(g.data(id));
  if (op == Op::negate || ((op == Op::multiply || op == Op::divide) && g.is_constant(g.operand(id, 1))))
    return state_behind(g, g.operand(id));
  return op == Op::multiply && g.is_constant(g.operand(id)) ? state_behind(g, g.operand(id, 1)) : none;
}

}  // namespace

ModelStages::ModelStages(const CompiledModel& model, std::span<const double> symbols, bool may_assemble)
    : model_(model), kernel_(lufac::simd::dispatch([](auto isa) { return collocation_kernel<isa()>(); })) {
  static const SplitTableau tableau(kernel_.width);
  find_rows(symbols);
  std::vector<Id> rates;
  for (const StageRow& row : rows_) rates.push_back(model.system.states[row.variable].f);
  rates_ = model.compile(rates);
  std::vector<Slot> stage_of(model.system.states.size(), none);
  for (const auto& [slot, from] : rates_.states) stage_of[from] = slot;
  const auto add_inputs = [&](std::uint32_t StageRow::*member) {
    for (std::uint32_t k = 0; k < rows_.size(); ++k) {
      const std::uint32_t i = rows_[k].*member;
      rows_[k].rate = rates_.results[k];
      if (i != none && stage_of[i] != none) inputs_.push_back({i, k, stage_of[i], rows_[k].rate});
    }
    return inputs_.size();
  };
  const std::size_t first_position = add_inputs(&StageRow::variable);
  add_inputs(&StageRow::position);
  const Evaluator<double> constants(rates_, symbols);
  registers_ = across_lanes(constants.registers(), collocation_stages);
  swaps_ = across_lanes(constants.swaps(), collocation_stages);
  work_.resize(rows_.size() * collocation_stages);
  input_terms_.resize(inputs_.size());
  job_ = {code_of(rates_, rates_.setup, rates_.timed),
          code_of(rates_, rates_.timed, rates_.code.size()),
          rates_.time,
          registers_.data(),
          swaps_.data(),
          rows_.data(),
          rows_.size(),
          inputs_.data(),
          first_position,
          inputs_.size(),
          tableau.pointers,
          terms_.get(),
          input_terms_.data(),
          work_.data(),
          nullptr};
  if (may_assemble) machine_code_ = assemble(job_, kernel_);
  job_.machine_code = machine_code_.sweeps;
  lay_out_features(symbols, stage_of);
}

void ModelStages::find_rows(std::span<const double> symbols) {
  const System& system = model_.system;
  const std::size_t n = system.states.size();
  Evaluator<double> at_ones(model_.f, symbols);
  at_ones.run(1, std::vector<double>(n, 1));
  std::vector<std::uint32_t> position_of(n, none);
  std::vector<bool> is_position(n);
  for (std::uint32_t i = 0; i < n; ++i) {
    const std::uint32_t v = state_behind(system.graph, system.states[i].f);
    if (v == none || v == i || is_position[v] || position_of[v] != none || position_of[i] != none) continue;
    position_of[v] = i;
    is_position[i] = true;
  }
  for (std::uint32_t i = 0; i < n; ++i) {
    if (is_position[i]) continue;
    rows_.push_back({i, position_of[i], position_of[i] == none ? 0 : at_ones.result(position_of[i]), none});
  }
}

void ModelStages::lay_out_features(std::span<const double> symbols, const std::vector<Slot>& stage_of) {
  const Program& operands = model_.all_operands;
  const Evaluator<double> constants(operands, symbols);
  for (const double value : constants.registers()) {
    feature_registers_.insert(feature_registers_.end(), kernel_.width, value);
    feature_registers_.insert(feature_registers_.end(), kernel_.width, 0);
  }
  for (const auto& [slot, from] : operands.states) feature_inputs_.push_back({slot, stage_of[from], from});
  ranges_.resize(2 * operands.results.size());
  feature_job_ = {code_of(operands, operands.setup, operands.code.size()),
                  operands.time,
                  feature_registers_.data(),
                  feature_inputs_.data(),
                  feature_inputs_.size(),
                  operands.results.data(),
                  operands.results.size()};
}

bool ModelStages::is_tame(double t, double h, std::span<const double> speeds) {
  kernel_.bound(job_, feature_job_, t, h, speeds.data(), ranges_.data());
  const std::vector<Feature>& features = model_.system.features;
  for (std::size_t k = 0; k < features.size(); ++k) {
    const Interval range{ranges_[2 * k], ranges_[2 * k + 1]};
    if (!std::isfinite(range.high - range.low) || !equations::is_tame(features[k].kind, range)) return false;
  }
  return true;
}

}  // namespace odes::equations
