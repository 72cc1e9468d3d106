// The report's formulas are written much as they read, since MathML itself would bury the template:
//
//   <math>θ₁″ = {f₁ / m l²}</math>   subscripts and superscripts as they are, and a fraction in braces
//   <math>[a, b; c, d]</math>        a matrix
#pragma once

#include <span>
#include <string>
#include <string_view>

#include <lufac/concepts.hpp>
#include <lufac/matrix_view.hpp>

#include "homework/io/output/html.hpp"

namespace homework::assignment {

/// Turns the content of each <math> element into MathML.
[[nodiscard]] std::string with_mathml(std::string_view html);

template <lufac::DenseMatrix M>
[[nodiscard]] std::string matrix_formula(const M& A) {
  std::string text = "[";
  for (std::size_t i = 0; i < A.rows(); ++i) {
    for (std::size_t j = 0; j < A.cols(); ++j) text += (j > 0 ? "," : i > 0 ? ";" : "") + typeset(A(i, j), 6);
  }
  return text + "]";
}

[[nodiscard]] inline std::string column_formula(std::span<const double> v) {
  return matrix_formula(lufac::MatrixView(v.data(), v.size(), 1));
}

}  // namespace homework::assignment
