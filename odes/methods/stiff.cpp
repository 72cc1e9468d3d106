#include <odes/method_list.hpp>

namespace odes::detail {

template std::unique_ptr<Stepper<double>> make_stepper(Task<double>&, const RadauIIA&);
template std::unique_ptr<Stepper<double>> make_stepper(Task<double>&, const BackwardEuler&);
template std::unique_ptr<Stepper<double>> make_stepper(Task<double>&, const Automatic&);

}  // namespace odes::detail
