// Hundreds of digits, through MPFR. Link pendula::wide.
#pragma once

#include <odes/simulation/text_model.hpp>
#include <odes/wide/number.hpp>

namespace odes {

extern template Problem<Wide> equations::make_problem(const Instance<Wide>&);
extern template simulation::System<Wide> simulation::system_of(const Equations&);

}  // namespace odes
