#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

#include <odes/detail/jacobian/jacobian.hpp>

namespace odes::detail {

/// Follows the size of J's largest eigenvalue by the power method, a few rounds at each call.
template <Real T>
class SpectralRadius {
 public:
  T of(const Jacobian<T>& J) {
    x_.resize(J.size(), T(0));
    // Stirring in a fixed rough vector lets a new direction take over.
    for (std::size_t i = 0; i < x_.size(); ++i)
      x_[i] += T((i * 7 + 3) % 11 + 1) / (i % 2 == 0 ? 1000 : -1000);
    multiply(J);
    multiply(J);
    const T first = multiply(J);
    return sqrt(first * multiply(J));  // a complex pair stretches unevenly
  }

 private:
  /// x <- J x, normalised. Returns the norm.
  T multiply(const Jacobian<T>& J) {
    product_.resize(x_.size());
    J.multiply(x_, product_);
    T norm = 0;
    for (const T& value : product_) norm = std::max<T>(norm, abs(value));
    for (std::size_t i = 0; i < x_.size(); ++i)
      x_[i] = norm > 0 && isfinite(norm) ? T(product_[i] / norm) : T(0);
    return norm;
  }

  std::vector<T> x_, product_;
};

}  // namespace odes::detail
