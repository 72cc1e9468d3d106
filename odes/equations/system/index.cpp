// The index of a DAE, from which variables occur in which equations. Pantelides' algorithm (SIAM J. Sci.
// Stat. Comput. 9, 1988) finds how often each equation must be differentiated. A variable's index is one more
// than the order of a perturbation's derivatives that reach it (Hairer and Wanner, Solving ODEs II, VII.1).
#include <odes/equations/system/matching.hpp>
#include <odes/equations/system/system.hpp>

namespace odes::equations {
namespace {

constexpr int most_differentiations = 2;

class IndexAnalysis {
 public:
  explicit IndexAnalysis(System& system)
      : system_(system),
        n_(system.states.size()),
        unknowns_(n_),
        orders_(n_),
        differentiations_(n_),
        highest_(n_) {
    for (const System::MassEntry& entry : system.mass) add(entry.row, entry.col, 1);
    for (std::size_t i = 0; i < n_; ++i) {
      for (const Id id : system.graph.reachable({&system.states[i].f, 1})) {
        if (system.graph.op(id) == Op::state) add(i, static_cast<std::size_t>(system.graph.data(id)), 0);
      }
    }
  }

  std::optional<std::size_t> run() {
    Matching matching(unknowns_, n_);
    const auto is_highest = [&](std::size_t e, std::size_t k) {
      return orders_[e][k] + differentiations_[e] == highest_[unknowns_[e][k]];
    };
    for (std::size_t e = 0; e < n_; ++e) {
      while (!matching.assign(e, is_highest)) {
        bool too_high = ++differentiations_[e] > most_differentiations;
        for (const std::size_t j : matching.visited()) {
          ++highest_[j];
          too_high = ++differentiations_[matching.equation_of(j)] > most_differentiations || too_high;
        }
        if (too_high) return e;
      }
    }
    spread_perturbations(matching);
    return std::nullopt;
  }

 private:
  void add(std::size_t equation, std::size_t unknown, int order) {
    unknowns_[equation].push_back(unknown);
    orders_[equation].push_back(order);
    highest_[unknown] = std::max(highest_[unknown], order);
  }

  /// reach[j] is the order of the perturbation's derivative in the highest derivative of variable j.
  void spread_perturbations(const Matching& matching) {
    std::vector<int> reach(n_);
    // Of each variable: those whose equations use it, and by how many orders below its highest derivative.
    std::vector<std::vector<std::pair<std::size_t, int>>> users(n_);
    std::vector<std::size_t> changed;
    for (std::size_t j = 0; j < n_; ++j) {
      const std::size_t e = matching.equation_of(j);
      reach[j] = differentiations_[e];
      changed.push_back(j);
      for (std::size_t k = 0; k < unknowns_[e].size(); ++k) {
        users[unknowns_[e][k]].emplace_back(j,
                                            highest_[unknowns_[e][k]] - orders_[e][k] - differentiations_[e]);
      }
    }
    while (!changed.empty()) {
      const std::size_t j = changed.back();
      changed.pop_back();
      for (const auto& [user, lower] : users[j]) {
        if (reach[j] - lower <= reach[user]) continue;
        reach[user] = reach[j] - lower;
        changed.push_back(user);
      }
    }
    for (std::size_t j = 0; j < n_; ++j) system_.states[j].index = std::max(1, reach[j] - highest_[j] + 1);
  }

  System& system_;
  std::size_t n_;
  std::vector<std::vector<std::size_t>> unknowns_;
  std::vector<std::vector<int>> orders_;
  std::vector<int> differentiations_;  // of each equation
  std::vector<int> highest_;           // derivative of each variable
};

/// A square block too large to test is taken to be regular, which makes the system implicit but not a DAE.
bool is_singular(const System::Block& block) {
  return !block.is_solved &&
         (block.f.size() != block.unknowns.size() || block.f.size() <= largest_constant_block);
}

}  // namespace

std::optional<std::size_t> find_indices(System& system) {
  if (system.is_explicit) return std::nullopt;
  if (const std::optional<std::size_t> row = IndexAnalysis(system).run()) return row;
  if (std::none_of(system.blocks.begin(), system.blocks.end(), is_singular)) return std::nullopt;
  for (const System::State& state : system.states) system.index = std::max(system.index, state.index);
  return std::nullopt;
}

}  // namespace odes::equations
