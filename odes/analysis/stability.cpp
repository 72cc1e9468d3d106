#include <algorithm>
#include <cmath>
#include <complex>
#include <utility>

#include <lufac/eigenvalues.hpp>
#include <lufac/lu.hpp>
#include <odes/analysis/stability.hpp>

namespace odes::analysis {
namespace {

using Spectrum = std::vector<std::complex<double>>;

/// The A of z' = A z for the variables that move by themselves. With constraints, M z' - J_w w = J_z z is
/// solved for z' and the algebraic variables w together.
lufac::Matrix<double> motion_matrix(const Equations& model, lufac::Matrix<double> J) {
  const equations::System& system = model.compiled().system;
  const std::size_t n = J.rows();
  if (!system.is_explicit) {
    lufac::Matrix<double> B(n, n);
    const Mass<double> mass = model.problem<double>().mass;
    for (const auto& [row, col, value] : mass.entries()) B(row, col) = value;
    for (std::size_t k = 0; k < n * n; ++k) {
      if (model.is_algebraic(k / n)) B.data()[k] = -J.data()[k];
    }
    std::vector<std::size_t> p;
    if (!lufac::LUfac(B, p).ok() || !lufac::Lsolve(B, p, J).ok() || !lufac::Usolve(B, J).ok())
      std::fill_n(J.data(), n * n, NAN);
  }
  std::vector<std::size_t> moving;
  for (std::size_t i = 0; i < n; ++i) {
    if (!model.is_algebraic(i) && !model.is_discrete(i)) moving.push_back(i);
  }
  lufac::Matrix<double> A(moving.size(), moving.size());
  for (std::size_t j = 0; j < moving.size(); ++j) {
    for (std::size_t i = 0; i < moving.size(); ++i) A(i, j) = J(moving[i], moving[j]);
  }
  return A;
}

/// How far each eigenvalue moves with the rounding of the point and of the Jacobian. That also shows a
/// multiple root, a defective eigenvalue and a corner of f.
Vector doubts_of(const Equations& model, RestFinder& finder, const RestPoint& point,
                 const Spectrum& spectrum) {
  constexpr double rounding = 1e-15, margin = 4;
  Vector doubts(spectrum.size());
  for (int pattern = 0; pattern < 4; ++pattern) {
    const auto wobble = [&](std::size_t k) {
      return (pattern % 2 == 0 ? 1 : -1) * std::cos(static_cast<double>(k) * (pattern < 2 ? 2.4 : 0.9));
    };
    Vector y = point.y;
    for (std::size_t i = 0; i < y.size(); ++i) {
      if (!model.is_discrete(i))
        y[i] += wobble(i) * std::max({point.doubt[i], rounding * std::abs(y[i]), 1e-100});
    }
    lufac::Matrix<double> J = finder.jacobian(y);
    for (std::size_t k = 0; k < J.rows() * J.cols(); ++k) J.data()[k] *= 1 + rounding * wobble(k * k);
    const Spectrum moved = lufac::eigenvalues(motion_matrix(model, std::move(J)));
    for (std::size_t k = 0; k < doubts.size(); ++k) {
      double nearest = HUGE_VAL;
      for (const std::complex<double> z : moved) nearest = std::fmin(nearest, std::abs(z - spectrum[k]));
      // Outside of where f is defined there is nothing to compare with.
      if (std::isfinite(nearest)) doubts[k] = std::max(doubts[k], margin * nearest);
    }
  }
  return doubts;
}

}  // namespace

Stability stability_of(const Equations& model, RestFinder& finder, const RestPoint& point) {
  using Kind = Equilibrium::Kind;
  using Shape = Equilibrium::Shape;
  Stability result{{point.y, lufac::eigenvalues(motion_matrix(model, finder.jacobian(point.y)))}};
  Spectrum& spectrum = result.equilibrium.eigenvalues;
  const Vector doubts = doubts_of(model, finder, point, spectrum);
  double largest = 0;
  for (const std::complex<double> z : spectrum) largest = std::max(largest, std::abs(z));
  std::size_t rising = 0, falling = 0;
  for (std::size_t k = 0; k < spectrum.size(); ++k) {
    std::complex<double>& z = spectrum[k];
    const double doubt = std::max(doubts[k], 8 * equations::rounding_unit * largest);
    rising += z.real() > doubt ? 1 : 0;
    falling += z.real() < -doubt ? 1 : 0;
    result.is_degenerate = result.is_degenerate || std::abs(z) <= doubt;
    // What is only rounding is shown as 0, but not the slope on one side of a corner.
    const double noise = std::min(doubt, 1e-6 * largest);
    z = {std::abs(z.real()) <= noise ? 0 : z.real(), std::abs(z.imag()) <= noise ? 0 : z.imag()};
  }
  std::ranges::stable_sort(spectrum, {},
                           [](std::complex<double> z) { return std::pair(-z.real(), std::abs(z.imag())); });
  const Kind kind = rising > 0 ? (falling > 0 ? Kind::saddle : Kind::unstable)
                    : falling == spectrum.size() && falling > 0 ? Kind::stable
                                                                : Kind::undecided;
  result.equilibrium.kind = kind;
  if (spectrum.size() != 2 || kind == Kind::saddle || result.is_degenerate || std::isnan(spectrum[0].real()))
    return result;
  result.equilibrium.shape = spectrum[0].imag() == 0   ? Shape::node
                             : kind == Kind::undecided ? Shape::centre
                                                       : Shape::spiral;
  return result;
}

}  // namespace odes::analysis
