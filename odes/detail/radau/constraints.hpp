// Finds the constraints of M y' = f, hidden ones included, by Luenberger's shuffle algorithm (Automatica 14,
// 1978): a combination of equations in which y' cancels is a constraint, and its derivative is a new
// equation. The rounds that it takes until the equations determine y' are the index.
#pragma once

#include <array>
#include <cstddef>
#include <map>
#include <vector>

#include <odes/detail/radau/echelon.hpp>
#include <odes/detail/radau/linearization.hpp>

namespace odes::detail::radau {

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
};

template <Real T>
struct Constraints {
  Constraints(const Linearization<T>& J, bool exact_jacobian) : rows(J.size()) {
    const T exact = pow(epsilon<T>(), T(0.75));
    std::vector<Row> M(J.size());
    std::vector<Row> jacobian(J.size());
    for (const auto& [row, col, value] : J.mass()) M[row].push_back({col, T(-value), T(abs(value) * exact)});
    const T doubt = exact_jacobian ? exact : T(8 * sqrt(epsilon<T>()));
    for (std::size_t j = 0; j < J.size(); ++j) {
      for (std::size_t i = J.first_row(j); i < J.end_row(j); ++i) {
        const T& value = J.column(j)[i];
        if (value != 0) jacobian[i].push_back({j, value, T(abs(value) * doubt)});
      }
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
      if (vanishing) add(*vanishing, index, all[k].equation, jacobian);
    }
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
      for (std::size_t k = 1; k < highest_index; ++k) {
        for (const auto& [i, inner] : all[row - n].weights[k - 1]) found.weights[k][i] += weight * inner;
      }
    }
    all.push_back(std::move(found));
  }
};

}  // namespace odes::detail::radau
