// The steps of an elimination, and the flags of the three routines.
#pragma once

#include <string>
#include <vector>

#include <lufac/lu.hpp>

#include "homework/assignment/elimination.hpp"
#include "homework/assignment/solution.hpp"
#include "homework/io/reading/formats.hpp"
#include "values.hpp"

namespace bindings::web {

inline lufac::Matrix<double> typed_matrix(const Json& job, const std::string& name,
                                          std::optional<std::size_t> length = {}) {
  constexpr std::size_t most_rows_shown = 30;
  std::string text = job.at(name);
  // In brackets, the entries may be arithmetic such as 1/3, and semicolons may end the rows.
  if (text.find('[') == std::string::npos) text = "[" + text + "\n]";
  homework::matrix_files::Reading reading = homework::matrix_files::read_bytes(
      text, name, {.max_size = most_rows_shown, .argument = name, .length = length});
  add_notes(reading.notes);
  return std::move(reading.matrix);
}

inline Json eliminate(const Json& job) {
  namespace lu = homework::lu;
  using Matrix = lufac::Matrix<double>;
  const Matrix A = typed_matrix(job, "A");
  Matrix b = typed_matrix(job, "b", A.rows());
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
