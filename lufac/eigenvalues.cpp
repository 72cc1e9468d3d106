// The QR algorithm with Francis's double shift (Golub and Van Loan, Matrix Computations, 7.4 and 7.5).
#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <limits>
#include <numeric>
#include <span>
#include <stdexcept>
#include <tuple>
#include <utility>

#include <lufac/detail/reflector.hpp>
#include <lufac/eigenvalues.hpp>

namespace lufac {
namespace {

using Eigenvalues = std::vector<std::complex<double>>;

/// A row or a column that is 0 off the diagonal shows an eigenvalue. Returns the matrix without those, as
/// they cannot be balanced.
Matrix<double> without_isolated(const Matrix<double>& A, Eigenvalues& found) {
  std::vector<std::size_t> kept(A.rows());
  std::iota(kept.begin(), kept.end(), std::size_t{0});
  for (std::size_t k = 0; k < kept.size();) {
    const std::size_t i = kept[k++];
    if (std::ranges::any_of(kept, [&](std::size_t j) { return j != i && A(i, j) != 0; }) &&
        std::ranges::any_of(kept, [&](std::size_t j) { return j != i && A(j, i) != 0; }))
      continue;
    found.emplace_back(A(i, i));
    std::erase(kept, i);
    k = 0;
  }
  Matrix<double> rest(kept.size(), kept.size());
  for (std::size_t j = 0; j < kept.size(); ++j) {
    for (std::size_t i = 0; i < kept.size(); ++i) rest(i, j) = A(kept[i], kept[j]);
  }
  return rest;
}

/// Makes each row about as large as its column, by powers of 2, so that the variables' units do not matter.
void balance(Matrix<double>& A) {
  for (bool has_changed = true; std::exchange(has_changed, false);) {
    for (std::size_t i = 0; i < A.rows(); ++i) {
      double row = 0, column = 0;
      for (std::size_t j = 0; j < A.rows(); ++j) {
        row += j == i ? 0 : std::abs(A(i, j));
        column += j == i ? 0 : std::abs(A(j, i));
      }
      if (row == 0 || column == 0 || std::isinf(row + column)) continue;
      const int power = (std::ilogb(row) - std::ilogb(column)) / 2;
      if (std::ldexp(row, -power) + std::ldexp(column, power) >= 0.95 * (row + column)) continue;
      for (std::size_t j = 0; j < A.rows(); ++j) {
        if (j == i) continue;
        A(i, j) = std::ldexp(A(i, j), -power);
        A(j, i) = std::ldexp(A(j, i), power);
      }
      has_changed = true;
    }
  }
}

/// Reflects the rows and the columns from k on so that x becomes a multiple of the first unit vector. It
/// works inside the block [first, end). If k > first, x is what lies in column k - 1.
void transform(Matrix<double>& A, std::span<double> x, std::size_t k, std::size_t first, std::size_t end) {
  const double tau = detail::make_reflector(x);
  for (std::size_t i = 0; k > first && i < x.size(); ++i) A(k + i, k - 1) = i == 0 ? x[0] : 0;
  for (std::size_t j = k; j < end; ++j) detail::reflect(x, tau, &A(k, j));
  for (std::size_t i = first; i < std::min(end, k + x.size() + 1); ++i)
    detail::reflect(x, tau, &A(i, k), A.ld());
}

/// Those of the 2 x 2 block that starts at (k, k).
std::array<std::complex<double>, 2> pair_at(const Matrix<double>& H, std::size_t k) {
  const double last = H(k + 1, k + 1), half = (H(k, k) - last) / 2, product = H(k, k + 1) * H(k + 1, k);
  const double square = half * half + product, root = std::sqrt(std::abs(square));
  if (square < 0) return {{{last + half, root}, {last + half, -root}}};
  const double far = half + std::copysign(root, half);
  return {last + far, far == 0 ? last : last - product / far};
}

/// One double step on a block of at least three rows, with the shifts s and its conjugate.
void francis_step(Matrix<double>& H, std::size_t first, std::size_t end, std::complex<double> s) {
  const double a = H(first, first) - s.real(), below = H(first + 1, first);
  std::array x{a * a + s.imag() * s.imag() + H(first, first + 1) * below,
               below * (a + (H(first + 1, first + 1) - s.real())), below * H(first + 2, first + 1)};
  for (std::size_t k = first; k + 1 < end; ++k) {
    const std::size_t length = std::min(x.size(), end - k);
    if (k > first) std::copy_n(&H(k, k - 1), length, x.begin());
    transform(H, std::span(x).first(length), k, first, end);
  }
}

/// H is of Hessenberg's form, with entries near 1 at most. Returns whether it has found all.
bool iterate(Matrix<double>& H, Eigenvalues& found) {
  constexpr int most_steps = 1000, steps_per_odd_shift = 10, patient_steps = 60;
  constexpr double epsilon = std::numeric_limits<double>::epsilon();
  int steps = 0;
  for (std::size_t end = H.rows(); end > 0;) {
    std::size_t first = end - 1;
    for (; first > 0; --first) {
      // Beside its neighbours at first, which keeps the digits of small eigenvalues.
      const double size = std::abs(H(first, first)) + std::abs(H(first - 1, first - 1));
      if (std::abs(H(first, first - 1)) > epsilon * (size == 0 || steps > patient_steps ? 1 + size : size))
        continue;
      H(first, first - 1) = 0;
      break;
    }
    if (end - first <= 2) {
      if (end - first == 1) found.emplace_back(H(first, first));
      for (std::size_t k = 0; end - first == 2 && k < 2; ++k) found.push_back(pair_at(H, first)[k]);
      end = first;
      steps = 0;
      continue;
    }
    if (++steps > most_steps) return false;
    // An odd shift now and then breaks the cycles into which a symmetry can lead.
    const double size = std::abs(H(end - 1, end - 2)) + std::abs(H(end - 2, end - 3));
    francis_step(H, first, end,
                 steps % steps_per_odd_shift == 0 ? H(end - 1, end - 1) + size * std::polar(1.0, 0.07 * steps)
                                                  : pair_at(H, end - 2)[1]);
  }
  return true;
}

}  // namespace

Eigenvalues eigenvalues(Matrix<double> A) {
  if (A.rows() != A.cols()) throw std::invalid_argument("eigenvalues: the matrix is not square");
  const auto unknown = [count = A.rows()] { return Eigenvalues(count, {std::nan(""), std::nan("")}); };
  const auto entries = [&] { return std::span(A.data(), A.rows() * A.cols()); };
  if (!std::ranges::all_of(entries(), [](double x) { return std::isfinite(x); })) return unknown();
  Eigenvalues found;
  A = without_isolated(A, found);
  balance(A);
  double largest = std::numeric_limits<double>::min();
  for (const double entry : entries()) largest = std::max(largest, std::abs(entry));
  const int power = std::ilogb(largest);
  for (double& entry : entries()) entry = std::ldexp(entry, -power);

  const std::size_t n = A.rows(), isolated = found.size();
  for (std::size_t k = 1; k + 1 < n; ++k) {
    std::vector<double> x(&A(k, k - 1), &A(k, k - 1) + (n - k));
    transform(A, x, k, 0, n);
  }
  if (!iterate(A, found)) return unknown();
  for (std::complex<double>& z : std::span(found).subspan(isolated)) z *= std::ldexp(1.0, power);
  std::ranges::sort(
      found, {}, [](std::complex<double> z) { return std::tuple(-z.real(), std::abs(z.imag()), -z.imag()); });
  return found;
}

}  // namespace lufac
