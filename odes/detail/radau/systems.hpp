// The decoupled linear systems of Newton's iteration: (z M / h - J) w = r for each eigenvalue z of inv(A).
#pragma once

#include <complex>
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
        p_(J.size()),
        b_(J.size()) {}

  bool factor(const Number& shift) {
    std::fill_n(dense_.data(), dense_.rows() * dense_.cols(), Number(T(0)));
    for (std::size_t j = 0; j < J_.size(); ++j) {
      Number* const a = column(j);
      for (std::size_t i = J_.first_row(j); i < J_.end_row(j); ++i) a[i] = Number(T(-J_.column(j)[i]));
    }
    for (const auto& [row, col, value] : J_.mass()) column(col)[row] += shift * Number(value);
    bool regular = (J_.is_banded() ? lufac::LUfac(banded_, p_) : lufac::LUfac(dense_, p_)).ok();
    for (std::size_t j = 0; j < J_.size(); ++j) regular = regular && column(j)[j] != Number(T(0));
    return regular;
  }

  void solve(T* w) {
    for (std::size_t i = 0; i < b_.size(); ++i) {
      if constexpr (lufac::Real<Number>) {
        b_[i] = w[i * slots];
      } else {
        b_[i] = Number(w[i * slots], w[i * slots + most_systems]);
      }
    }
    if (!(J_.is_banded() ? substitute(banded_) : substitute(dense_))) b_[0] = Number(not_a_number<T>());
    for (std::size_t i = 0; i < b_.size(); ++i) {
      if constexpr (lufac::Real<Number>) {
        w[i * slots] = b_[i];
      } else {
        w[i * slots] = b_[i].real();
        w[i * slots + most_systems] = b_[i].imag();
      }
    }
  }

 private:
  Number* column(std::size_t j) { return J_.is_banded() ? banded_.column(j) : &dense_(0, j); }

  template <lufac::AnyMatrix M>
  bool substitute(const M& LU) {
    return lufac::Lsolve(LU, p_, b_).ok() && lufac::Usolve(LU, b_).ok();
  }

  const Linearization<T>& J_;
  lufac::Matrix<Number> dense_;
  lufac::BandMatrix<Number> banded_;
  std::vector<std::size_t> p_;
  std::vector<Number> b_;
};

/// The systems one after another: for any number type, and the faster way for wide matrices.
template <Real T>
class SeparateSystems final : public Systems<T> {
 public:
  SeparateSystems(const Linearization<T>& J, std::size_t most_stages) : real_(J) {
    complex_.reserve(most_stages / 2);
    while (complex_.size() < most_stages / 2) complex_.emplace_back(J);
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
    real_.solve(W);
    for (std::size_t m = 1; m < count; ++m) complex_[m - 1].solve(W + m);
  }

 private:
  System<T, T> real_;
  std::vector<System<T, std::complex<T>>> complex_;
};

}  // namespace odes::detail::radau
