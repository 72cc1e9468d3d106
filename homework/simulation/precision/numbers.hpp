// The number types that are wider than double. Boost.Multiprecision is slow to compile, so few files include
// this.
#pragma once

#include <boost/multiprecision/mpfr.hpp>
#ifdef PENDULA_QUADMATH
#include <boost/multiprecision/float128.hpp>
#endif

#include <odes/detail/sin_cos.hpp>

#include "homework/simulation/model.hpp"

namespace homework {

/// An MPFR number that never allocates.
template <unsigned digits>
using Mpfr = boost::multiprecision::number<
    boost::multiprecision::mpfr_float_backend<digits, boost::multiprecision::allocate_stack>,
    boost::multiprecision::et_off>;

#ifdef PENDULA_QUADMATH
using Quad = boost::multiprecision::float128;
#else
using Quad = Mpfr<34>;  // a bit or two wider
#endif

struct WideSystems {
  SystemMaker<Quad> in_quad;
  SystemMaker<Mpfr<76>> in_256_bits;
  SystemMaker<Mpfr<230>> in_768_bits;
};

template <class Equations>
std::shared_ptr<const WideSystems> wide_systems(const Equations& equations) {
  return std::make_shared<const WideSystems>(
      WideSystems{[equations](Form form) { return equations.template system<Quad>(form); },
                  [equations](Form form) { return equations.template system<Mpfr<76>>(form); },
                  [equations](Form form) { return equations.template system<Mpfr<230>>(form); }});
}

/// MPFR keeps constants such as pi for each thread, and does not free them when the thread ends.
struct MpfrCacheGuard {
  ~MpfrCacheGuard() { mpfr_free_cache2(MPFR_FREE_LOCAL_CACHE); }
};

}  // namespace homework

template <unsigned digits>
struct odes::detail::SinCos<homework::Mpfr<digits>> {
  static SinAndCos<homework::Mpfr<digits>> of(const homework::Mpfr<digits>& x) {
    thread_local const homework::MpfrCacheGuard guard;
    SinAndCos<homework::Mpfr<digits>> result;
    mpfr_sin_cos(result.sin.backend().data(), result.cos.backend().data(), x.backend().data(), MPFR_RNDN);
    return result;
  }
};

#ifdef PENDULA_QUADMATH
template <>
struct odes::detail::SinCos<homework::Quad> {
  static SinAndCos<homework::Quad> of(const homework::Quad& x) {
    SinAndCos<homework::Quad> result;
    sincosq(x.backend().value(), &result.sin.backend().value(), &result.cos.backend().value());
    return result;
  }
};
#endif
