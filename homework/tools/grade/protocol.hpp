// What the grader and a submission say to each other, one line at a time. docs/grading.md defines it.
#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <lufac/matrix.hpp>

namespace homework::grading {

using Matrix = lufac::Matrix<double>;
using Swaps = std::vector<std::size_t>;

enum class Routine { LUfac, Lsolve, Usolve };
inline constexpr std::array all_routines{Routine::LUfac, Routine::Lsolve, Routine::Usolve};
[[nodiscard]] std::string_view name_of(Routine routine);

/// An argument or a result. A flat one is a column with a single index, as in NumPy.
struct Array {
  Matrix entries{};
  bool flat = false;

  [[nodiscard]] bool is_vector() const { return entries.rows() <= 1 || entries.cols() <= 1; }
  /// Column by column.
  [[nodiscard]] std::vector<double> values() const;
};

[[nodiscard]] Matrix column(const std::vector<double>& values);

struct Call {
  Routine routine;
  std::vector<Array> arguments;
};

struct Reply {
  enum class Kind { returned, error, missing, not_started, ended, out_of_time, too_much_output, unjudged };

  Kind kind = Kind::returned;
  /// Without iflag.
  std::vector<Array> results{};
  double iflag = 0;
  /// What happened, unless it returned.
  std::string message{};

  [[nodiscard]] bool returned() const { return kind == Kind::returned; }
};

[[nodiscard]] std::string request_line(const Call& call);
/// `text` is what follows the word "returned". Nothing, if it is not a flag and so many arrays.
[[nodiscard]] std::optional<Reply> parse_results(std::size_t arrays, const std::string& text);

/// As Octave writes it, such as "[1 2; 3 4]", with the digits that read back exactly or with `digits`.
[[nodiscard]] std::string literal(const Matrix& A, std::optional<int> digits = {});

}  // namespace homework::grading
