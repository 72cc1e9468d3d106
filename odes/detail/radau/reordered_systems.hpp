// Radau's linear systems for a sparse Jacobian that is a band matrix in another order of the variables.
#pragma once

#include <memory>

#include <odes/detail/jacobian/narrow_order.hpp>
#include <odes/detail/radau/systems.hpp>

namespace odes::detail::radau {

/// As System.
template <Real T, lufac::Scalar Number>
class ReorderedSystem {
 public:
  explicit ReorderedSystem(const Linearization<T>& J)
      : J_(J), order_(order_of(J)), LU_(J.size(), order_.band), p_(J.size()), x_(J.size()) {}

  bool factor(const Number& shift) {
    LU_ = lufac::BandMatrix<Number>(J_.size(), order_.band);
    for (std::size_t j = 0; j < J_.size(); ++j) {
      const std::size_t col = order_.columns[j];
      J_.for_column(j, [&](std::size_t i, const T& entry) {
        // Only the zeros that the pattern adds on its diagonal can lie outside.
        const std::size_t row = order_.rows[i];
        if (row <= col + order_.band.lower && col <= row + order_.band.upper)
          LU_.column(col)[row] = Number(T(-entry));
      });
    }
    for (const auto& [i, j, value] : J_.mass())
      LU_.column(order_.columns[j])[order_.rows[i]] += shift * Number(value);
    bool regular = lufac::LUfac(LU_, p_).ok();
    for (std::size_t j = 0; j < J_.size(); ++j) regular = regular && LU_.column(j)[j] != Number(T(0));
    return regular;
  }

  bool solve(std::vector<Number>& b) {
    for (std::size_t i = 0; i < b.size(); ++i) x_[order_.rows[i]] = b[i];
    const bool solved = lufac::Lsolve(LU_, p_, x_).ok() && lufac::Usolve(LU_, x_).ok();
    for (std::size_t i = 0; i < b.size(); ++i) b[i] = x_[order_.columns[i]];
    return solved;
  }

 private:
  static NarrowOrder order_of(const Linearization<T>& J) {
    std::vector<Place> places = J.given_places();
    for (const auto& entry : J.mass()) places.emplace_back(entry.row, entry.col);
    return narrow_order(J.size(), places);
  }

  const Linearization<T>& J_;
  NarrowOrder order_;
  lufac::BandMatrix<Number> LU_;
  std::vector<std::size_t> p_;
  std::vector<Number> x_;
};

/// For Sparsity::make_systems.
template <Real T>
std::unique_ptr<Systems<T>> make_reordered_systems(const Linearization<T>& J, std::size_t most_stages) {
  return std::make_unique<SeparateSystems<T, ReorderedSystem<T, T>, ReorderedSystem<T, std::complex<T>>>>(
      J, most_stages);
}

}  // namespace odes::detail::radau
