// What the residuals and their slopes say of a fit.
#pragma once

#include <odes/analysis/measurements.hpp>

namespace odes::analysis {

/// Of one column's residuals.
struct Scatter {
  /// Their root mean square, as a part of the column's spread.
  double part = 0;
  /// Whether neighbours in time are far more alike than noise would make them.
  bool has_pattern = false;
};

[[nodiscard]] std::vector<Scatter> scatters_of(const Measurements& data, const Vector& r);

/// Fills in the standard errors, the correlations and what is undetermined.
void add_uncertainty(const Minimum& minimum, const Vector& guess, Fit& fit);
/// Says whether the model fits.
void add_verdict(const Measurements& data, const FitRequest& request, const Vector& r, Fit& fit);

}  // namespace odes::analysis
