#pragma once

#include <cmath>

#include <odes/simulation/request.hpp>

namespace odes::simulation {

/// The stretch of time that a run covers, forwards or backwards.
struct Course {
  Course(const Model& model, const Request& request)
      : t0(model.t0), span(span_of(model, request)), direction(end_of(model, request) < t0 ? -1 : 1) {}

  [[nodiscard]] double elapsed(double t) const { return direction * (t - t0); }
  [[nodiscard]] double after(double t, double time) const { return t + direction * time; }
  [[nodiscard]] bool is_before(double a, double b) const { return direction * a < direction * b; }
  /// The fraction of the span up to t.
  template <Real T>
  [[nodiscard]] double done(const T& t) const {
    return span > 0 ? elapsed(static_cast<double>(t)) / span : 0;
  }

  double t0;
  double span;
  double direction;
};

}  // namespace odes::simulation
