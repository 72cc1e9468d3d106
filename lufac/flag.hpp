#pragma once

#include <cstddef>
#include <string>

namespace lufac {

/// The outcome of LUfac, Lsolve or Usolve.
class [[nodiscard]] Flag {
 public:
  enum class Kind { ok, not_square, size_mismatch, bad_pivots, zero_pivot, non_finite };

  constexpr Flag() = default;
  /// `zero_row`, counted from 0, says where a zero_pivot is.
  constexpr explicit Flag(Kind kind, std::size_t zero_row = 0) : kind_(kind), zero_row_(zero_row) {}

  [[nodiscard]] constexpr bool ok() const { return kind_ == Kind::ok; }
  [[nodiscard]] constexpr Kind kind() const { return kind_; }

  /// The course's integer: 0 done, 1 a wrong shape, j + 1 a zero at U(j, j) with j from 1, -1 not finite.
  [[nodiscard]] constexpr int iflag() const {
    if (kind_ == Kind::ok) return 0;
    if (kind_ == Kind::non_finite) return -1;
    return kind_ == Kind::zero_pivot ? static_cast<int>(zero_row_) + 2 : 1;
  }

  /// What the flag means, in a sentence that counts rows from 1.
  [[nodiscard]] std::string message() const;

 private:
  Kind kind_ = Kind::ok;
  std::size_t zero_row_ = 0;
};

}  // namespace lufac
