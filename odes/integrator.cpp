// The time loop for double is compiled here, once, which keeps its users' builds short.
#include <odes/integrator.hpp>

template class odes::Integrator<double>;
