// The decoupled linear systems of Newton's iteration: (z M / h - J) w = r for each eigenvalue z of inv(A).
#pragma once

#include <complex>
#include <concepts>
#include <cstddef>
#include <vector>

#include <lufac/lu.hpp>
#include <odes/detail/jacobian/linearization.hpp>
#include <odes/detail/radau/tableau.hpp>

namespace odes::detail::radau {

template <Real T>
class Systems {
 public:
  virtual ~Systems() = default;
  /// Returns false if a matrix is singular or not finite.
  virtual bool factor(const Tableau<T>& tableau, const T& h) = 0;
  /// Solves the first `count` systems in place; see `slots` for the layout. Trouble shows as NaN or infinity.
  virtual void solve(T* W, std::size_t count) = 0;
};

/// One system, dense or banded. A Number is T or its complex.
template <Real T, lufac::Scalar Number>
class System {
 public:
  explicit System(const Linearization<T>& J)
      : J_(J),
        dense_(J.is_banded() ? 0 : J.size(), J.is_banded() ? 0 : J.size()),
        banded_(J.is_banded() ? J.size() : 0, J.band()),
        p_(J.size()) {}

  bool factor(const Number& shift) {
    std::fill_n(dense_.data(), dense_.rows() * dense_.cols(), Number(T(0)));
    for (std::size_t j = 0; j < J_.size(); ++j) {
      Number* const a = column(j);
      J_.for_column(j, [a](std::size_t i, const T& entry) { a[i] = Number(T(-entry)); });
    }
    for (const auto& [row, col, value] : J_.mass()) column(col)[row] += shift * Number(value);
    bool regular = (J_.is_banded() ? lufac::LUfac(banded_, p_) : lufac::LUfac(dense_, p_)).ok();
    for (std::size_t j = 0; j < J_.size(); ++j) regular = regular && column(j)[j] != Number(T(0));
    return regular;
  }

  bool solve(std::vector<Number>& b) {
    return J_.is_banded() ? substitute(banded_, b) : substitute(dense_, b);
  }

 private:
  Number* column(std::size_t j) { return J_.is_banded() ? banded_.column(j) : &dense_(0, j); }

  template <lufac::AnyMatrix M>
  bool substitute(const M& LU, std::vector<Number>& b) {
    return lufac::Lsolve(LU, p_, b).ok() && lufac::Usolve(LU, b).ok();
  }

  const Linearization<T>& J_;
  lufac::Matrix<Number> dense_;
  lufac::BandMatrix<Number> banded_;
  std::vector<std::size_t> p_;
};

/// The systems one after another: for any number type, and the faster way for wide matrices. The two kinds of
/// system are called as System is.
template <Real T, std::copy_constructible RealSystem = System<T, T>,
          std::copy_constructible ComplexSystem = System<T, std::complex<T>>>
class SeparateSystems final : public Systems<T> {
 public:
  SeparateSystems(const Linearization<T>& J, std::size_t most_stages)
      : real_(J), real_b_(J.size()), complex_b_(J.size()) {
    complex_.reserve(most_stages / 2);
    if (most_stages > 1) complex_.emplace_back(J);
    while (complex_.size() < most_stages / 2) complex_.push_back(complex_.front());
  }

  bool factor(const Tableau<T>& tableau, const T& h) override {
    bool regular = real_.factor(tableau.eigenvalues[0] / h);
    for (std::size_t m = 1; regular && m <= tableau.s / 2; ++m) {
      regular =
          complex_[m - 1].factor({tableau.eigenvalues[m] / h, tableau.eigenvalues[m + most_systems] / h});
    }
    return regular;
  }

  void solve(T* W, std::size_t count) override {
    const std::size_t n = real_b_.size();
    for (std::size_t i = 0; i < n; ++i) real_b_[i] = W[i * slots];
    bool solved = real_.solve(real_b_);
    for (std::size_t i = 0; i < n; ++i) W[i * slots] = real_b_[i];
    for (std::size_t m = 1; m < count; ++m) {
      T* const w = W + m;
      for (std::size_t i = 0; i < n; ++i)
        complex_b_[i] = std::complex<T>(w[i * slots], w[i * slots + most_systems]);
      solved = complex_[m - 1].solve(complex_b_) && solved;
      for (std::size_t i = 0; i < n; ++i) {
        w[i * slots] = complex_b_[i].real();
        w[i * slots + most_systems] = complex_b_[i].imag();
      }
    }
    if (!solved) W[0] = not_a_number<T>();
  }

 private:
  RealSystem real_;
  std::vector<ComplexSystem> complex_;
  std::vector<T> real_b_;
  std::vector<std::complex<T>> complex_b_;
};

}  // namespace odes::detail::radau
