#pragma once

#include <string>
#include <vector>

#include <odes/simulation/request.hpp>

namespace odes::simulation {

struct Lyapunov {
  /// Per unit of time.
  double exponent = 0;
  /// The estimate against the time elapsed.
  std::vector<double> t{}, estimate{};
  /// Why there is no exponent, unless this is empty; and the status of the run, if that has failed.
  std::string failure{};
  Status status = Status::success;
};

/// The largest Lyapunov exponent of a model up to t_end: the mean rate at which a neighbouring orbit
/// departs, when it is pulled back close at short intervals (Benettin, Galgani and Strelcyn, Physical Review
/// A 14, 1976). It describes the motion as a whole, so double precision is enough.
[[nodiscard]] Lyapunov find_lyapunov_exponent(const Model& model, double t_end,
                                              const ProgressMaker& progress = {});

}  // namespace odes::simulation
