// The steppers for double are compiled here and in stiff.cpp, once, which keeps their users' builds short.
#include <odes/method_list.hpp>

namespace odes::detail {

template std::unique_ptr<Stepper<double>> make_stepper(Task<double>&, const Euler&);
template std::unique_ptr<Stepper<double>> make_stepper(Task<double>&, const Heun&);
template std::unique_ptr<Stepper<double>> make_stepper(Task<double>&, const RK4&);
template std::unique_ptr<Stepper<double>> make_stepper(Task<double>&, const DormandPrince5&);
template std::unique_ptr<Stepper<double>> make_stepper(Task<double>&, const DormandPrince8&);
template std::unique_ptr<Stepper<double>> make_stepper(Task<double>&, const GaussLegendre&);
template std::unique_ptr<Stepper<double>> make_stepper(Task<double>&, const Taylor&);

}  // namespace odes::detail
