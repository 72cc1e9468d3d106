#include <lufac/flag.hpp>

namespace lufac {

std::string Flag::message() const {
  switch (kind_) {
    case Kind::ok:
      break;
    case Kind::not_square:
      return "the matrix is not square";
    case Kind::size_mismatch:
      return "the sizes of the matrix, the pivots and the right-hand side do not match";
    case Kind::bad_pivots:
      return "p is not a swap record: step k must swap row k with itself or with a later row";
    case Kind::zero_pivot: {
      const std::string j = std::to_string(zero_row_ + 1);
      return "U(" + j + ", " + j + ") is exactly zero, so the matrix is singular";
    }
    case Kind::non_finite:
      return "a value is NaN or infinite, as given or by overflow";
  }
  return "done";
}

}  // namespace lufac
