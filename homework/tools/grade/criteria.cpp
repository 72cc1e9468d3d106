#include "homework/tools/grade/criteria.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <span>
#include <tuple>

#include <lufac/textbook.hpp>

#include "homework/tools/grade/test_matrices.hpp"

namespace homework::grading {
namespace {

using Matrices = std::vector<Matrix>;

/// Small, so that a submission which prints in its inner loop still ends in time.
constexpr std::array<std::size_t, 4> random_sizes{2, 3, 5, 10};
constexpr std::size_t largest_size = 16;

Matrices operator+(Matrices first, const Matrices& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

/// Its positive diagonal dominates each column, and still does after each step. So no step swaps, and with
/// its rows shuffled each pivot is the largest entry with or without abs.
Matrix dominant(std::size_t n, std::uint64_t seed) {
  Matrix A = random_matrix<double>(n, n, seed);
  for (std::size_t k = 0; k < n; ++k) A(k, k) += static_cast<double>(n + 1);
  return A;
}

Matrix with_rows(const Matrix& A, const std::vector<std::size_t>& order) {
  Matrix B = A;
  for (std::size_t j = 0; j < A.cols(); ++j) {
    for (std::size_t i = 0; i < A.rows(); ++i) B(i, j) = A(order[i], j);
  }
  return B;
}

Matrix scaled(Matrix A, double factor) {
  for (double& entry : std::span(A.data(), A.rows() * A.cols())) entry *= factor;
  return A;
}

// Their factors have few digits, so that a student can follow them by hand.
Matrix plain_2() { return {{4, 2}, {1, 3}}; }
Matrix plain_3() { return {{8, 4, 2}, {4, 6, 3}, {2, -1, 4.5}}; }

Matrices without_swaps(std::uint64_t seed) {
  Matrices all{plain_2(), plain_3(), {{2, 0, 1}, {0, 4, 0}, {1, 0, 3}}};
  for (const std::size_t n : random_sizes) all.push_back(dominant(n, seed));
  return all;
}

Matrices with_swaps(std::uint64_t seed) {
  Matrices all{{{1, 3}, {4, 2}}, {{0, 1}, {1, 0}}, {{1e-20, 1}, {1, 1}}};
  for (std::vector<std::size_t> order{0, 1, 2}; std::next_permutation(order.begin(), order.end());)
    all.push_back(with_rows(plain_3(), order));
  Random random(seed);
  for (const std::size_t n : {std::size_t{4}, std::size_t{7}, largest_size}) {
    std::vector<std::size_t> order(n);
    std::iota(order.begin(), order.end(), 0);
    for (std::size_t k = n - 1; k > 0; --k)
      std::swap(order[k],
                order[static_cast<std::size_t>((random.next<double>() + 1) / 2 * static_cast<double>(k))]);
    all.push_back(with_rows(dominant(n, seed), order));
  }
  return all;
}

Matrices of_types(std::initializer_list<MatrixType> types, std::uint64_t seed) {
  Matrices all;
  for (const MatrixType type : types) {
    for (const std::size_t n : random_sizes) all.push_back(test_matrix<double>(type, n, seed));
  }
  return all;
}

/// The third and fourth offer two pivots of one size.
Matrices with_signs(std::uint64_t seed) {
  using enum MatrixType;
  return Matrices{{{1, 3}, {-4, 2}},
                  {{-4, 2}, {1, 3}},
                  {{1, 2}, {-1, 1}},
                  {{1, 1, 0}, {2, 1, 1}, {2, 3, 5}},
                  {{1, 2, 0}, {-4, 4, 2}, {2, 1, 5}}} +
         of_types({diagonal, upper_triangular, lower_triangular, random}, seed);
}

Matrices singular(std::uint64_t seed) {
  using enum MatrixType;
  return Matrices{{{0, 1}, {0, 2}},
                  {{2, 4}, {1, 2}},
                  {{4, 8, 1}, {2, 4, 3}, {1, 2, 5}},
                  {{0, 1, 2}, {0, 4, 2}, {0, 1, 3}}} +
         of_types({first_column_zero, last_column_zero, last_half_zero}, seed);
}

Matrices badly_scaled(std::uint64_t seed) {
  using enum MatrixType;
  return Matrices{scaled(plain_2(), 1e-20),     {{1, 0}, {0, 1e-20}},
                  {{1e-200, 0}, {0, 1e-200}},   scaled(plain_2(), 1e20),
                  {{4e200, 1e200}, {0, 2e200}}, {{1, 0, 0}, {0, 2e-20, 1}, {0, 1e-20, 1}}} +
         of_types({ill_conditioned, very_ill_conditioned, near_underflow, near_overflow}, seed);
}

bool needs_pivoting(Routine routine, const Matrix& A) {
  const auto [LU, p] = factored(A);
  for (std::size_t k = 0; k < p.size() && routine != Routine::Usolve; ++k) {
    if (p[k] != k || (routine == Routine::LUfac && LU(k, k) < 0)) return true;
  }
  return false;
}

std::vector<Case> cases_of(Routine routine, Topic topic, const Matrices& matrices) {
  std::vector<Case> cases;
  for (const Matrix& A : matrices) {
    Case next = routine == Routine::LUfac ? Case{routine, topic, {A, {}}} : solve_case(routine, A);
    next.topic = topic;
    next.needs_pivoting = needs_pivoting(routine, A);
    cases.push_back(next);
  }
  return cases;
}

/// The criterion to which a flag's case belongs.
std::string key_for(const FlagCase& given) {
  if (given.topic != Topic::valid)
    return given.topic == Topic::zero ? "zero" : given.topic == Topic::tiny ? "scale" : "flags";
  constexpr std::array by_routine{"elimination", "swaps", "substitution"};
  return by_routine.at(static_cast<std::size_t>(given.routine));
}

/// The first case that fails is shown to the student, so plain numbers come before a small size.
std::tuple<bool, bool, std::size_t> difficulty(const Case& test) {
  constexpr std::size_t letters_per_entry = 7;
  const Matrix& A = test.input.LU;
  const auto is_extreme = [](double x) { return x != 0 && std::abs(std::log10(std::abs(x))) > 100; };
  return {std::ranges::any_of(Array{A}.values(), is_extreme),
          literal(A).size() > letters_per_entry * A.rows() * A.cols() + 2, A.rows()};
}

/// A call without p or P is not asked to swap rows. The points for that go to its basic criterion.
void fit_to(const Course& course, std::vector<Criterion>& criteria) {
  std::vector<Criterion> kept;
  std::size_t basic = 0;
  for (Criterion& criterion : criteria) {
    const Signature& call = course[criterion.routine];
    if (call.absent()) continue;
    if (criterion.role == Criterion::Role::basic) basic = kept.size();
    std::erase_if(criterion.cases, [&](const Case& test) {
      if (call.has_swaps()) return false;
      return test.routine == Routine::LUfac ? test.iflag == 0 && factored(test.input.LU).swaps_rows()
                                            : test.input.p.size() > test.input.LU.rows();
    });
    if (criterion.role == Criterion::Role::swaps && !call.has_swaps()) {
      kept[basic].points += criterion.points;
      kept[basic].cases.insert(kept[basic].cases.end(), criterion.cases.begin(), criterion.cases.end());
    } else {
      kept.push_back(criterion);
    }
  }
  criteria = kept;
}

}  // namespace

std::vector<double> Case::solution() const {
  std::vector<double> x = b;
  if (routine == Routine::Lsolve) lufac::textbook::Lsolve(input.LU, input.p, std::span(x));
  if (routine == Routine::Usolve) lufac::textbook::Usolve(input.LU, std::span(x));
  return x;
}

Factors factored(Matrix A) {
  Swaps p(A.rows());
  lufac::textbook::LUfac(A, p);
  return {A, p};
}

Case solve_case(Routine routine, const Matrix& A) {
  std::vector<double> x(A.rows());
  std::iota(x.begin(), x.end(), 1);
  Case made{routine, Topic::valid, factored(A), Array{product(A, column(x))}.values()};
  if (routine == Routine::Usolve) lufac::textbook::Lsolve(made.input.LU, made.input.p, std::span(made.b));
  return made;
}

std::vector<Matrix> telling_matrices() {
  return {plain_3(), with_rows(plain_3(), {2, 0, 1}), with_rows(dominant(5, 1), {3, 4, 0, 1, 2})};
}

std::vector<Criterion> make_criteria(const Course& course, std::uint64_t seed, bool strict) {
  using enum Routine;
  using enum Topic;
  using Role = Criterion::Role;
  const Matrices single{Matrix{{4}}};
  std::vector<Criterion> criteria{
      {LUfac, "elimination", "Factors matrices that need no swap", 6, Role::basic,
       cases_of(LUfac, valid, without_swaps(seed))},
      {LUfac, "swaps", "Swaps rows, and records it in p", 3, Role::swaps,
       cases_of(LUfac, valid, with_swaps(seed))},
      {LUfac, "signs", "Takes the pivot of largest size, whatever its sign", 3, Role::swaps,
       cases_of(LUfac, valid, with_signs(seed))},
      {LUfac, "zero", "Copes with a zero column", 2, Role::other, cases_of(LUfac, zero, singular(seed))},
      {LUfac, "scale", "Factors tiny, huge and ill-conditioned matrices", 2, Role::other,
       cases_of(LUfac, tiny, badly_scaled(seed))},
      {LUfac, "flags", "Flags a matrix that is not square", 3},
      {LUfac, "scalar", "Takes a 1 x 1 matrix", 1, Role::other, cases_of(LUfac, valid, single)},

      {Lsolve, "substitution", "Solves Lc = b", 4, Role::basic, cases_of(Lsolve, valid, without_swaps(seed))},
      {Lsolve, "swaps", "Applies the swaps to b", 3, Role::swaps,
       cases_of(Lsolve, valid, with_swaps(seed) + with_signs(seed) + badly_scaled(seed))},
      {Lsolve, "flags", "Flags sizes that differ", 2},
      {Lsolve, "scalar", "Takes a 1 x 1 matrix", 1, Role::other, cases_of(Lsolve, valid, single)},

      {Usolve, "substitution", "Solves Ux = c", 4, Role::basic,
       cases_of(Usolve, valid, without_swaps(seed) + with_swaps(seed) + with_signs(seed))},
      {Usolve, "zero", "Flags a zero on the diagonal", 2},
      {Usolve, "scale", "Takes a tiny pivot for what it is", 1, Role::other,
       cases_of(Usolve, tiny, badly_scaled(seed))},
      {Usolve, "flags", "Flags sizes that differ", 2},
      {Usolve, "scalar", "Takes a 1 x 1 matrix", 1, Role::other, cases_of(Usolve, valid, single)}};

  for (Criterion& criterion : criteria) {
    for (const FlagCase& given : flag_cases()) {
      if (given.routine != criterion.routine || key_for(given) != criterion.key) continue;
      if (given.scope > (strict ? Scope::strict : Scope::assignment)) continue;
      criterion.cases.push_back({given.routine, given.topic, {given.A, given.swaps()}, given.b, given.iflag});
    }
  }
  fit_to(course, criteria);
  for (Criterion& criterion : criteria) std::ranges::stable_sort(criterion.cases, {}, difficulty);
  return criteria;
}

}  // namespace homework::grading
