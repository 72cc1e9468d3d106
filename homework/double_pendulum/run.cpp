#include "homework/double_pendulum/run.hpp"

#include "homework/double_pendulum/run_in.hpp"

namespace homework::double_pendulum {

void check(const Request& request) { static_cast<void>(Plan::of(request)); }

Result run(Request request) {
  const Plan plan = Plan::of(request);
  if (request.digits <= double_digits) return run_in<double>(request, plan);
  if (request.digits <= quad_digits) return run_in_quad(request, plan);
  return request.digits <= 76 ? run_in_256_bits(request, plan) : run_in_768_bits(request, plan);
}

}  // namespace homework::double_pendulum
