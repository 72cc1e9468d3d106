#pragma once

#include <cstddef>
#include <vector>

namespace odes::equations {

/// Gives each equation an unknown of its own, by augmenting paths (Duff, ACM TOMS 7, 1981).
class Matching {
 public:
  static constexpr std::size_t unmatched = ~std::size_t{0};

  /// unknowns[e] lists those that occur in equation e.
  Matching(const std::vector<std::vector<std::size_t>>& unknowns, std::size_t count)
      : unknowns_(unknowns), equation_of_(count, unmatched), seen_(count, 0) {}

  [[nodiscard]] std::size_t equation_of(std::size_t unknown) const { return equation_of_[unknown]; }
  /// The unknowns that a failed search has met. All belong to other equations.
  [[nodiscard]] const std::vector<std::size_t>& visited() const { return visited_; }

  /// Finds an unknown for the equation. Equation e may take entry k of its list only if usable(e, k).
  template <class Usable>
  bool assign(std::size_t equation, Usable usable) {
    ++search_;
    visited_.clear();
    for (path_ = {{equation, 0}}; !path_.empty();) {
      auto& [e, next] = path_.back();
      const std::vector<std::size_t>& list = unknowns_[e];
      for (std::size_t k = 0; next == 0 && k < list.size(); ++k) {
        if (equation_of_[list[k]] != unmatched || !usable(e, k)) continue;
        next = k + 1;
        for (const auto& [owner, after] : path_) equation_of_[unknowns_[owner][after - 1]] = owner;
        return true;
      }
      while (next < list.size() && (seen_[list[next]] == search_ || !usable(e, next))) ++next;
      if (next == list.size()) {
        path_.pop_back();
        continue;
      }
      const std::size_t unknown = list[next++];
      seen_[unknown] = search_;
      visited_.push_back(unknown);
      path_.emplace_back(equation_of_[unknown], 0);
    }
    return false;
  }

  bool assign(std::size_t equation) {
    return assign(equation, [](std::size_t /*e*/, std::size_t /*k*/) { return true; });
  }

 private:
  const std::vector<std::vector<std::size_t>>& unknowns_;
  std::vector<std::size_t> equation_of_;
  std::vector<std::size_t> seen_;
  std::vector<std::size_t> visited_;
  std::vector<std::pair<std::size_t, std::size_t>> path_;  // an equation, and the next of its unknowns to try
  std::size_t search_ = 0;
};

}  // namespace odes::equations
