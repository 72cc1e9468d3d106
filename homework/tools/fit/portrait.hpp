#pragma once

#include <odes/analysis/equilibria.hpp>

#include "homework/io/output/plot/figure.hpp"

namespace homework {

/// For a model of two variables and no constraint.
[[nodiscard]] Panel phase_portrait(const odes::Equations& model, const odes::Equilibria& equilibria);

}  // namespace homework
