// The kinds of argument that LUfac, Lsolve and Usolve take.
#pragma once

#include <concepts>
#include <cstddef>
#include <span>
#include <type_traits>

#include <lufac/band_matrix.hpp>
#include <lufac/scalar.hpp>

namespace lufac {

/// The number type of a matrix.
template <class M>
using ScalarOf = typename std::remove_cvref_t<M>::value_type;

/// Matrix, FixedMatrix or MatrixView.
template <class M>
concept DenseMatrix = Scalar<ScalarOf<M>> && requires(const std::remove_cvref_t<M>& A) {
  { A.data() } -> std::convertible_to<const ScalarOf<M>*>;
  { A.rows() + A.cols() + A.ld() } -> std::same_as<std::size_t>;
};

template <class M>
concept BandedMatrix = Scalar<ScalarOf<M>> && std::same_as<std::remove_cvref_t<M>, BandMatrix<ScalarOf<M>>>;

template <class M>
concept AnyMatrix = DenseMatrix<M> || BandedMatrix<M>;

/// A std::vector, std::array or std::span of std::size_t.
template <class P>
concept SwapRecord = std::convertible_to<P&, std::span<std::size_t>>;

/// A std::vector, std::array or std::span of T, or a dense matrix whose columns are right-hand sides.
template <class B, class T>
concept RightHandSide = std::convertible_to<B&, std::span<T>> ||
    (DenseMatrix<B>&& std::same_as<ScalarOf<B>, T>);

}  // namespace lufac
