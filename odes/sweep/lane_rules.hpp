// A model's recurrences and the memory for their terms, arranged for speed across lanes.
#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include <odes/sweep/lane_step.hpp>

namespace odes::equations {

/// At the low orders of double precision, storing a term and finding the next rule cost as much as the
/// convolutions. So a tree of sums and products becomes one rule, and so does a sine with its cosine.
class LaneRules {
 public:
  /// Points the job at the rules and their terms. It must have its size and order already.
  LaneRules(const Recurrences& recurrences, std::size_t lanes, LaneStepJob& job);
  LaneRules(const LaneRules&) = delete;
  LaneRules& operator=(const LaneRules&) = delete;
  ~LaneRules() = default;

  /// The variables' coefficients, laid out as in an Expansion, with all lanes of each together.
  [[nodiscard]] const double* coefficients() const { return memory_.data(); }

 private:
  void lay_out(const LaneStepJob& job);
  /// Room for so many terms.
  double* allot(std::size_t count);

  void find_inner_rules();
  void gather(const Recurrence& rule, double sign, Slot scale);
  void gather(Slot series, double sign, Slot scale);
  void add_part(Slot a, Slot b, double sign, Slot scale);
  void add_sum(Slot to, std::size_t first_part);
  void add_system(const Recurrence& rule);
  bool add_twin_chains(std::size_t rate, std::vector<bool>& is_done);

  const Recurrences& given_;
  std::size_t lanes_;
  std::size_t series_count_;
  detail::AlignedVector<double> memory_;
  std::size_t allotted_ = 0;
  std::vector<double*> terms_;
  std::vector<Slot> seeds_;
  /// The rule of each series that only one sum reads, and which that sum can take in.
  std::vector<const Recurrence*> inner_;

  std::vector<LaneRule> rules_;
  std::vector<LanePart> parts_;
  double* signs_ = nullptr;
  std::vector<LaneFactor> factors_;
  std::vector<LaneSystem> systems_;
  std::shared_ptr<void> machine_code_;
  Slot next_side_;  // the series for the next entry of a right-hand side
};

}  // namespace odes::equations
