// The solvers for Wide are compiled here, once.
#include <odes/simulation/run_in.hpp>
#include <odes/wide.hpp>

namespace odes {

template Problem<Wide> equations::make_problem(const Instance<Wide>&);
template simulation::System<Wide> simulation::system_of(const Equations&);
template simulation::Result simulation::run_in(const Model&, const Request&, const Plan&,
                                               const SystemMaker<Wide>&);

}  // namespace odes
