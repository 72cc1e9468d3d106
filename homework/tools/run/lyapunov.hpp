#pragma once

#include <vector>

#include "homework/io/output/plot/figure.hpp"
#include "homework/simulation/model.hpp"

namespace homework {

struct Lyapunov {
  /// Per second.
  double exponent = 0;
  /// The estimate as the run went on.
  std::vector<double> t, estimate;
};

/// The largest Lyapunov exponent of a model over the span: the mean rate at which a neighbouring orbit
/// departs, when it is pulled back close at short intervals (Benettin, Galgani and Strelcyn, Physical Review
/// A 14, 1976). It describes the motion as a whole, so double precision is enough. Throws NumericalFailure.
[[nodiscard]] Lyapunov find_lyapunov_exponent(const Model& model, double t_end);
[[nodiscard]] Figure lyapunov_figure(const Model& model, const Lyapunov& lyapunov);

}  // namespace homework
