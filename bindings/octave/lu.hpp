// LUfac, Lsolve and Usolve on copies of Octave's matrices.
#pragma once

#include <cmath>
#include <complex>
#include <cstddef>
#include <span>
#include <string_view>
#include <vector>

#include <lufac/lu.hpp>
#include <lufac/matrix.hpp>

#include "values.hpp"

namespace bindings::octave {

template <lufac::Scalar T>
lufac::Matrix<T> to_matrix(const mxArray* array) {
  const std::span<const double> real = numbers(array);
  lufac::Matrix<T> A(mxGetM(array), mxGetN(array));
  std::copy(real.begin(), real.end(), A.data());
  if constexpr (!lufac::Real<T>) {
    const double* const imaginary = mxIsComplex(array) ? mxGetPi(array) : nullptr;
    for (std::size_t k = 0; imaginary != nullptr && k < real.size(); ++k) A.data()[k].imag(imaginary[k]);
  }
  return A;
}

template <lufac::Scalar T>
Value from_matrix(const lufac::Matrix<T>& A) {
  Value array(mxCreateDoubleMatrix(static_cast<mwSize>(A.rows()), static_cast<mwSize>(A.cols()),
                                   lufac::Real<T> ? mxREAL : mxCOMPLEX));
  const std::span entries(A.data(), A.rows() * A.cols());
  std::transform(entries.begin(), entries.end(), mxGetPr(array.get()), [](T x) { return std::real(x); });
  if constexpr (!lufac::Real<T>) {
    std::transform(entries.begin(), entries.end(), mxGetPi(array.get()), [](T x) { return x.imag(); });
  }
  return array;
}

/// Counts from 0. An entry that is no row number becomes one that Lsolve flags.
inline std::vector<std::size_t> to_swaps(std::span<const double> p) {
  std::vector<std::size_t> swaps;
  for (const double row : p) {
    const bool is_row = row >= 1 && row <= static_cast<double>(p.size()) && row == std::floor(row);
    swaps.push_back(is_row ? static_cast<std::size_t>(row) - 1 : p.size());
  }
  return swaps;
}

/// `request` has the fields A, p and b, of which each routine reads its own.
template <lufac::Scalar T>
Value lu_routine(std::string_view name, const mxArray* request) {
  lufac::Matrix<T> A = to_matrix<T>(field(request, "A"));
  Record result;
  if (name == "LUfac") {
    std::vector<std::size_t> swaps;
    result.add("iflag", scalar(lufac::LUfac(A, swaps).iflag()));
    std::vector<double> p(swaps.size());
    for (std::size_t k = 0; k < p.size(); ++k) p[k] = static_cast<double>(swaps[k] + 1);
    return result.add("x", from_matrix(A)).add("p", matrix(p, p.size())).take();
  }
  lufac::Matrix<T> b = to_matrix<T>(field(request, "b"));
  const lufac::Flag flag =
      name == "Lsolve" ? lufac::Lsolve(A, to_swaps(numbers(field(request, "p"))), b) : lufac::Usolve(A, b);
  return result.add("iflag", scalar(flag.iflag())).add("x", from_matrix(b)).take();
}

}  // namespace bindings::octave
