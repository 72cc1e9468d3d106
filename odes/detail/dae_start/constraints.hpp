// Finds the constraints of M y' = f, hidden ones included, by Luenberger's shuffle algorithm (Automatica 14,
// 1978): a combination of equations in which y' cancels is a constraint, and its derivative is a new
// equation. The rounds that it takes until the equations determine y' are the index.
#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include <odes/detail/dae_start/echelon.hpp>
#include <odes/detail/jacobian/linearization.hpp>

namespace odes::detail::dae {

inline constexpr int highest_index = 3;

template <Real T>
struct Constraint {
  using Weights = typename Echelon<T>::Combination;

  /// It is the sum of weights[k][i] times the kth time derivative of f_i - (M y')_i.
  std::array<Weights, highest_index> weights{};
  /// How many differentiations it took to show; 0 if it is one of the problem's own.
  int depth = 0;
  /// An equation from which it stems.
  std::size_t equation = 0;
  typename Echelon<T>::Row gradient{};
  /// Whether it determines variables that M y does not, so that changing those can satisfy it.
  bool algebraic = false;
  /// If not: the constraint that stems from its derivative.
  std::size_t derivative = 0;
  /// The constraints of whose derivatives it is the weighted sum.
  std::vector<std::pair<std::size_t, T>> parents{};
};

template <Real T>
struct Constraints {
  Constraints(const Linearization<T>& J, bool exact_jacobian) : rows(J.size()) {
    const T exact = pow(epsilon<T>(), T(0.75));
    std::vector<Row> M(J.size());
    std::vector<Row> jacobian(J.size());
    for (const auto& [row, col, value] : J.mass()) M[row].push_back({col, T(-value), T(abs(value) * exact)});
    const T uncertainty = exact_jacobian ? exact : T(8 * sqrt(epsilon<T>()));
    for (std::size_t j = 0; j < J.size(); ++j) {
      J.for_column(j, [&](std::size_t i, const T& value) {
        if (value != 0) jacobian[i].push_back({j, value, T(abs(value) * uncertainty)});
      });
    }

    for (std::size_t i = 0; i < J.size(); ++i) {
      if (const auto vanishing = rows.add(std::move(M[i]))) add(*vanishing, 0, i, jacobian);
    }
    for (std::size_t k = 0; k < all.size(); ++k) {
      index = all[k].depth + 1;
      const auto vanishing = rows.add(all[k].gradient);
      all[k].algebraic = !vanishing;
      if (vanishing && (index == highest_index || all[k].gradient.empty())) {
        undetermined = k;
        return;
      }
      if (!vanishing) continue;
      all[k].derivative = all.size();
      add(*vanishing, index, all[k].equation, jacobian);
    }
  }

  /// A y' that solves M y' = f where that can be solved.
  [[nodiscard]] std::vector<T> slope(std::span<const T> f) const {
    std::vector<T> negated(f.begin(), f.end());
    for (T& value : negated) value = -value;
    return rows.solve(std::move(negated));
  }

  /// The change of the algebraic variables that, to first order, removes the algebraic constraints' misses.
  [[nodiscard]] std::vector<T> algebraic_change(const std::vector<T>& misses) const {
    std::vector<T> demands(rows.columns(), T(0));
    for (const T& miss : misses) demands.push_back(-miss);
    return rows.solve(std::move(demands));
  }

  /// The change that removes the misses of the constraints which are so many integrations above the algebraic
  /// ones: in a mechanism, 1 for the velocities and 2 for the positions. It has the direction in which the
  /// constraint forces act, so it depends on no choice of units.
  [[nodiscard]] std::vector<T> forced_change(const Jacobian<T>& J, std::vector<T> misses,
                                             int integrations) const {
    for (std::size_t k = 0; k < all.size(); ++k) {
      if (all[k].algebraic) misses[k] = 0;
    }
    for (int round = 0; round < integrations; ++round) {
      for (std::size_t k = all.size(); k-- > 0;) {  // parents come first, and still hold the last round's
        misses[k] = 0;
        for (const auto& [parent, weight] : all[k].parents) misses[k] += weight * misses[parent];
      }
    }
    std::vector<T> change = algebraic_change(misses);
    std::vector<T> force(change.size());
    for (int round = 0; round < integrations; ++round) {
      J.multiply(change, force);
      change = slope(force);
    }
    return change;
  }

  /// The n rows of -M, and then the gradients of the constraints.
  Echelon<T> rows;
  std::vector<Constraint<T>> all;
  int index = 0;
  /// A constraint that no differentiation up to the highest index could turn into an equation for y'.
  std::optional<std::size_t> undetermined;

 private:
  using Row = typename Echelon<T>::Row;

  void add(const typename Echelon<T>::Combination& vanishing, int depth, std::size_t equation,
           const std::vector<Row>& jacobian) {
    const std::size_t n = jacobian.size();
    Constraint<T> found{.depth = depth, .equation = equation};
    for (const auto& [row, weight] : vanishing) {
      if (row < n) {
        found.weights[0][row] = weight;
        found.gradient = Echelon<T>::subtract(found.gradient, T(-weight), jacobian[row]);
        continue;
      }
      found.parents.emplace_back(row - n, weight);
      for (std::size_t k = 1; k < highest_index; ++k) {
        for (const auto& [i, inner] : all[row - n].weights[k - 1]) found.weights[k][i] += weight * inner;
      }
    }
    all.push_back(std::move(found));
  }
};

}  // namespace odes::detail::dae
