// Sizes of numbers and matrices, for the diagnostics.
#pragma once

#include <cstddef>
#include <span>
#include <utility>

#include <lufac/concepts.hpp>

namespace lufac {

/// T, or the type of a complex T's parts.
template <Scalar T>
using RealPart = decltype(detail::magnitude(std::declval<T>()));

/// One or many vectors that are only read: a std::vector, std::array or std::span of T, or a dense matrix.
template <class B, class T>
concept Columns = std::convertible_to<const B&, std::span<const T>> ||
    (DenseMatrix<B>&& std::same_as<ScalarOf<B>, T>);

namespace detail {

template <Scalar T>
RealPart<T> modulus(const T& x) {
  using std::abs;
  return abs(x);
}

/// Raises `largest` to |x|. A NaN stays.
template <Real R, Scalar T>
void keep_largest(R& largest, const T& x) {
  using std::isnan;
  const R size = modulus(x);
  if (size > largest || isnan(size)) largest = size;
}

template <DenseMatrix M>
RealPart<ScalarOf<M>> largest_entry(const M& A) {
  RealPart<ScalarOf<M>> largest = 0;
  for (std::size_t j = 0; j < A.cols(); ++j) {
    for (std::size_t i = 0; i < A.rows(); ++i) keep_largest(largest, A(i, j));
  }
  return largest;
}

}  // namespace detail
}  // namespace lufac
