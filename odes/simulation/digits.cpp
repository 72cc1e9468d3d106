#include <odes/simulation/digits.hpp>

namespace odes::simulation {
namespace {

/// Fitted to the double pendulum. Each order takes some single operations, and convolutions of growing
/// length.
double work_of_a_step(double digits) {
  const double convolution = digits * (digits + 70);
  return digits * (1 + digits / 200) + convolution * convolution / 8e6;
}

}  // namespace

double Digits::work_until(double done) const {
  // Simpson's rule.
  return done * (work_of_a_step(at(0)) + 4 * work_of_a_step(at(done / 2)) + work_of_a_step(at(done))) / 6;
}

}  // namespace odes::simulation
