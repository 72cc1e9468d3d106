#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <vector>

#include <odes/equations/collocation/machine_code.hpp>
#include <odes/equations/compiled_model.hpp>

namespace odes::equations {

/// A model laid out for the collocation kernel, with the registers of one run. The model must outlive it.
///
/// An equation x' = factor * v is integrated together with that of v, by the method's coefficients twice
/// over. That takes half the sweeps, and f need not be asked for it.
class ModelStages {
 public:
  ModelStages(const CompiledModel& model, std::span<const double> symbols, bool may_assemble = true);
  ModelStages(const ModelStages&) = delete;
  ModelStages& operator=(const ModelStages&) = delete;

  [[nodiscard]] const std::vector<StageRow>& rows() const { return rows_; }

  /// Returns the number of sweeps, or 0 if they did not converge.
  int solve(const CollocationStep& step) { return kernel_.solve(job_, step); }

  [[nodiscard]] bool has_features() const { return !model_.system.features.empty(); }
  /// Whether it is sure that the step just solved holds no pulse, barrier or pole. `speeds` bounds h y'.
  [[nodiscard]] bool is_tame(double t, double h, std::span<const double> speeds);

 private:
  void find_rows(std::span<const double> symbols);
  void lay_out_features(std::span<const double> symbols, const std::vector<Slot>& stage_of);

  const CompiledModel& model_;
  CollocationKernel kernel_;
  std::vector<StageRow> rows_;
  Program rates_;
  MachineCode machine_code_;
  std::unique_ptr<SweepTerms> terms_ = std::make_unique<SweepTerms>();
  std::vector<InputTerms> input_terms_;
  detail::AlignedVector<double> registers_, swaps_, work_, feature_registers_;
  std::vector<StageInput> inputs_;
  std::vector<FeatureJob::Input> feature_inputs_;
  std::vector<double> ranges_;
  CollocationJob job_{};
  FeatureJob feature_job_{};
};

}  // namespace odes::equations
