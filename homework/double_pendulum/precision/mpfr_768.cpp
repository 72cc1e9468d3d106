#include "homework/double_pendulum/precision/mpfr.hpp"
#include "homework/double_pendulum/run_in.hpp"

namespace homework::double_pendulum {

Result run_in_768_bits(Request& request, const Plan& plan) { return run_in<Mpfr<230>>(request, plan); }

}  // namespace homework::double_pendulum
