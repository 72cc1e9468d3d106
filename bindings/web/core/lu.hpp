// The steps of an elimination, and the flags of the three routines.
#pragma once

#include <cctype>
#include <string>
#include <vector>

#include <lufac/lu.hpp>

#include "homework/assignment/elimination.hpp"
#include "homework/assignment/solution.hpp"
#include "homework/io/reading/formats.hpp"
#include "values.hpp"

namespace bindings::web {

/// Whether it is the inside of brackets, where entries may be arithmetic such as 1/3 and semicolons end the
/// rows. What a spreadsheet or a console has printed is not: its commas may be decimal marks.
inline bool wants_brackets(const std::string& text, bool is_square) {
  if (text.find_first_of("[=") != std::string::npos) return false;
  if (is_square && text.find('\n') == std::string::npos) return true;
  for (std::size_t k = 1; k + 1 < text.size(); ++k) {
    const bool is_in_a_number =
        text[k] == ',' && std::isdigit(text[k - 1] & 0xff) != 0 && std::isdigit(text[k + 1] & 0xff) != 0;
    if (is_in_a_number || (text[k] == '*' && text[k + 1] == '\n')) return false;
  }
  return true;
}

inline homework::matrix_files::Reading typed_matrix(const Json& job,
                                                    homework::matrix_files::ReadOptions options) {
  constexpr std::size_t most_rows_shown = 30;
  std::string text = job.at(options.argument);
  if (wants_brackets(text, !options.length)) text = "[" + text + "\n]";
  options.max_size = most_rows_shown;
  options.words = {.decimal_point = "brackets, as in [1, 5]", .decimal_comma = "a point, as in 1.5,"};
  homework::matrix_files::Reading reading =
      homework::matrix_files::read_bytes(text, options.argument, options);
  add_notes(reading.notes);
  return reading;
}

inline Json eliminate(const Json& job) {
  namespace lu = homework::lu;
  using Matrix = lufac::Matrix<double>;
  const homework::matrix_files::Reading given = typed_matrix(job, {.argument = "A"});
  const Matrix& A = given.matrix;
  Matrix b =
      typed_matrix(job, {.argument = "b", .length = A.rows(), .companion_decimal = given.locale_decimal})
          .matrix;
  if (b.rows() == 1 && A.rows() != 1) b = homework::matrix_files::transposed(b);
  const bool pivoting = job.at("pivoting");

  Json answer{{"steps", Json::array({rows_of(A)})}, {"flags", Json::array()}};
  const auto passes = [&](const char* routine, lufac::Flag flag, const std::string& message = "") {
    answer["flags"].push_back({{"routine", routine},
                               {"iflag", flag.iflag()},
                               {"message", message.empty() ? flag.message() : message}});
    return flag.ok();
  };
  Matrix LU = A;
  std::vector<std::size_t> p;
  const lufac::Flag flag = lu::eliminate(LU, p, {.pivot = pivoting, .after_step = [&](const Matrix& now) {
                                                   answer["steps"].push_back(rows_of(now));
                                                 }});
  answer["swaps"] = p;
  if (!passes("LUfac", flag, flag.kind() == lufac::Flag::Kind::zero_pivot ? lu::needs_a_swap(flag) : ""))
    return answer;
  const lu::Factors factors(LU, p);
  answer["factors"] = {{"P", rows_of(factors.P)}, {"L", rows_of(factors.L)}, {"U", rows_of(factors.U)}};

  Matrix c = b;
  if (!passes("Lsolve", lufac::Lsolve(LU, p, c))) return answer;
  answer["c"] = rows_of(c);
  if (!passes("Usolve", lufac::Usolve(LU, c))) return answer;
  // The tuned LUfac rounds otherwise, so it may meet an exact zero that the textbook's steps have missed.
  const lu::Solution solution = lu::solve(A, b, pivoting, pivoting);
  if (solution.flag.ok()) answer["x"] = rows_of(solution.x);
  answer["diagnostics"] = lu::diagnostics_text(solution);
  add_notes(solution.flag.ok() ? lu::warnings_about(solution)
                               : std::vector{"there is no x: " + solution.flag.message()});
  return answer;
}

}  // namespace bindings::web
