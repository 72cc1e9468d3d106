// Chooses the code that does the arithmetic once the arguments are known to fit. Each function returns
// whether its result is finite. A NaN or infinity in the input always survives into the result.
#pragma once

#include <cstddef>
#include <span>

#include <lufac/detail/checks.hpp>
#include <lufac/textbook.hpp>
#include <lufac/textbook_band.hpp>

namespace lufac::detail {

template <AnyMatrix M>
bool factor(M& A, std::span<std::size_t> p) {
  textbook::LUfac(A, p);
  return all_finite(A);
}

template <AnyMatrix M>
bool solve_lower(const M& L, std::span<const std::size_t> p, MatrixView<ScalarOf<M>> B) {
  for (std::size_t j = 0; j < B.cols(); ++j)
    textbook::Lsolve(L, p, std::span(B.data() + j * B.ld(), B.rows()));
  return all_finite(B);
}

template <AnyMatrix M>
bool solve_upper(const M& U, MatrixView<ScalarOf<M>> C) {
  for (std::size_t j = 0; j < C.cols(); ++j) textbook::Usolve(U, std::span(C.data() + j * C.ld(), C.rows()));
  return all_finite(C);
}

}  // namespace lufac::detail
