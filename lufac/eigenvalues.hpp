#pragma once

#include <complex>
#include <vector>

#include <lufac/matrix.hpp>

namespace lufac {

/// The eigenvalues of a real matrix, by falling real part, with each conjugate pair together and the upper
/// one first. All are NaN if A is not finite, or if the iteration does not converge. Throws
/// std::invalid_argument if A is not square.
[[nodiscard]] std::vector<std::complex<double>> eigenvalues(Matrix<double> A);

}  // namespace lufac
