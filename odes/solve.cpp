// The solvers for double are compiled here, once, which keeps their users' builds short.
#include <odes/odes.hpp>

namespace odes {

template Solution<double> solve(const Problem<double>&, const Euler&, const Options<double>&);
template Solution<double> solve(const Problem<double>&, const RK4&, const Options<double>&);
template Solution<double> solve(const Problem<double>&, const DormandPrince5&, const Options<double>&);
template Solution<double> solve(const Problem<double>&, const GaussLegendre&, const Options<double>&);

}  // namespace odes
