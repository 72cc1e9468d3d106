// Nonlinear least squares within bounds, by Levenberg and Marquardt's method with a trust region.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <vector>

#include <lufac/matrix.hpp>
#include <lufac/qr.hpp>

namespace odes::analysis {

struct Residuals {
  std::vector<double> r{};
  /// dr/dx.
  lufac::Matrix<double> J{};
  /// The length of the error in r.
  double noise = 0;
  /// Columns of J, each of length 1, that come this close to each other count as dependent.
  double rank_tolerance = 1e-10;
};

/// Nothing where it cannot be found, which rejects the step.
using ResidualFunction = std::function<std::optional<Residuals>(std::span<const double> x)>;

struct Search {
  /// These have an entry for each unknown, or none at all. A size of 0 is not known.
  std::vector<double> lower{}, upper{}, sizes{};
  /// It ends when a Gauss-Newton step would remove no more than this part of r.
  double tolerance = 1e-8;
  int most_trials = 500;
};

struct Minimum {
  enum class End {
    converged,
    /// No step, however short, gains what the slopes promise, as at a corner.
    stalled,
    /// The same, as the function fails just beyond.
    blocked,
    exhausted,
  };

  std::vector<double> x;
  Residuals at;
  End end = End::converged;
  /// The length of what a Gauss-Newton step would remove from r.
  double promise = 0;
};

/// `from` has the first x and its residuals.
[[nodiscard]] Minimum minimise(const ResidualFunction& function, Minimum from, const Search& search);

/// J with each column of length 1 or 0, factored.
struct ScaledJacobian {
  explicit ScaledJacobian(lufac::Matrix<double> J);

  std::vector<double> lengths;
  lufac::QR qr;
};

}  // namespace odes::analysis
