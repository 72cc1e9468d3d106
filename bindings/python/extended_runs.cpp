// The solvers for long double, which take long to compile.
#include <odes/simulation/run_in.hpp>
#include <odes/simulation/text_model.hpp>

namespace odes::simulation {

template Result run_in(const Model&, const Request&, const Plan&, const SystemMaker<long double>&);

}  // namespace odes::simulation
