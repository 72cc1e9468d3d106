#include <odes/methods/radau_iia.hpp>

namespace odes {

template Solution<double> solve(const Problem<double>&, const RadauIIA&, const Options<double>&);

}  // namespace odes
