#ifdef PENDULA_QUADMATH
#include <boost/multiprecision/float128.hpp>
#else
#include "homework/double_pendulum/precision/mpfr.hpp"
#endif

#include "homework/double_pendulum/run_in.hpp"

#ifdef PENDULA_QUADMATH
using Quad = boost::multiprecision::float128;

template <>
struct odes::detail::SinCos<Quad> {
  static SinAndCos<Quad> of(const Quad& x) {
    SinAndCos<Quad> result;
    sincosq(x.backend().value(), &result.sin.backend().value(), &result.cos.backend().value());
    return result;
  }
};
#else
using Quad = homework::Mpfr<34>;  // a bit or two wider
#endif

namespace homework::double_pendulum {

Result run_in_quad(Request& request, const Plan& plan) { return run_in<Quad>(request, plan); }

}  // namespace homework::double_pendulum
