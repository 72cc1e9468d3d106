#pragma once

#include <boost/multiprecision/mpfr.hpp>

#include <odes/detail/sin_cos.hpp>

namespace homework {

/// An MPFR number that never allocates.
template <unsigned digits>
using Mpfr = boost::multiprecision::number<
    boost::multiprecision::mpfr_float_backend<digits, boost::multiprecision::allocate_stack>,
    boost::multiprecision::et_off>;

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
