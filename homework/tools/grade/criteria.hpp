// What earns points, and the inputs that decide it.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "homework/tools/grade/convention.hpp"
#include "homework/tools/grade/signature.hpp"

namespace homework::grading {

/// Who is held to a case: every submission, those graded strictly, or only our library.
enum class Scope { assignment, strict, library };

enum class Topic { valid, sizes, zero, tiny, not_finite };

struct FlagCase {
  Routine routine;
  Scope scope;
  Topic topic;
  std::string name;
  /// The library's flag.
  int iflag;
  Matrix A;
  std::vector<double> b{};
  /// A swap record, counted from 1.
  std::vector<double> p{};

  /// The same, counted from 0.
  [[nodiscard]] Swaps swaps() const;
};

/// Each bad input of the assignment, with the flag that it must get. `check` and `grade` both use them.
[[nodiscard]] std::vector<FlagCase> flag_cases();

/// One call. LUfac gets `input.LU` as its matrix. The solves get correct factors, and b.
struct Case {
  Routine routine;
  Topic topic;
  Factors input;
  std::vector<double> b{};
  /// The library's flag.
  int iflag = 0;
  /// Whether a fault in the pivoting would fail it: it has a swap, or a negative pivot.
  bool needs_pivoting = false;

  /// The library's answer, for Lsolve and Usolve.
  [[nodiscard]] std::vector<double> solution() const;
};

/// Its points are earned by passing all of its cases.
struct Criterion {
  /// A routine's basic criterion comes first. If it fails, later wrong answers join its finding.
  enum class Role { basic, swaps, other };

  Routine routine;
  /// In a rubric file.
  std::string key;
  std::string title;
  double points;
  Role role = Role::other;
  /// The simplest first.
  std::vector<Case> cases{};
};

/// Routine by routine. `strict` adds the cases that only our own flags answer.
[[nodiscard]] std::vector<Criterion> make_criteria(const Course& course, std::uint64_t seed, bool strict);

/// Sets the points from a JSON file such as {"LUfac": 30, "Usolve": {"zero": 5}}. Throws UsageError.
void apply_rubric(const std::filesystem::path& file, std::vector<Criterion>& criteria);

/// Matrices whose factors tell all the conventions apart.
[[nodiscard]] std::vector<Matrix> telling_matrices();
[[nodiscard]] Factors factored(Matrix A);
/// The case of Lsolve or Usolve on the factors of A, with the solution 1, 2, ..., n.
[[nodiscard]] Case solve_case(Routine routine, const Matrix& A);

}  // namespace homework::grading
