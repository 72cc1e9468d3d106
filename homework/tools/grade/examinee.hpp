// Puts a case to one routine in the course's own form, and reads the reply back into the library's.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "homework/tools/grade/criteria.hpp"
#include "homework/tools/grade/signature.hpp"

namespace homework::grading {

using Caller = std::function<Reply(const Call&)>;

/// L with its ones for Lsolve, and U for Usolve.
[[nodiscard]] Matrix triangle(Routine routine, Matrix LU);

/// The first step with a multiplier above 1, whose pivot was therefore not the largest.
[[nodiscard]] std::optional<std::size_t> step_with_small_pivot(const Matrix& LU);

/// What LUfac returned, with L and U in one matrix.
struct Packed {
  Matrix LU{};
  /// Unset if the call has none.
  std::optional<Array> p{};
  /// Why the results are not factors at all, if they are not.
  std::string flaw{};
};

struct Examinee {
  Caller caller;
  Signature signature;
  Convention convention{};
  /// Whether the library's own flags are demanded.
  bool strict = false;

  [[nodiscard]] Call call_for(const Case& test) const;
  [[nodiscard]] Reply ask(const Case& test) const { return caller(call_for(test)); }
  /// The results that the library's answer has in this form.
  [[nodiscard]] std::vector<Array> expected(const Case& test) const;

  /// By iflag; or, if the call has none, by an error or an empty result.
  [[nodiscard]] bool flags(const Reply& reply) const;

  // These two need a reply that has returned.
  [[nodiscard]] Packed packed(const Matrix& A, const Reply& reply) const;
  /// In the order of the pivots.
  [[nodiscard]] std::vector<double> solution(const Case& test, const Reply& reply) const;

  /// Nothing if the reply cannot be read in this convention.
  [[nodiscard]] std::optional<Factors> factors(const Matrix& A, const Reply& reply) const;
  /// Whether the results multiply out to A, or solve the system, whatever the pivots and the flag.
  [[nodiscard]] bool fits(const Case& test, const Reply& reply) const;
  /// By LAPACK's ratios, |L| <= 1 and the flag.
  [[nodiscard]] bool is_right(const Case& test, const Reply& reply) const;
};

}  // namespace homework::grading
