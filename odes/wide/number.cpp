#include <algorithm>
#include <cmath>

#include <odes/wide/number.hpp>

namespace odes {
namespace {

static_assert(GMP_NUMB_BITS == 64);

thread_local int thread_bits = 128;

/// MPFR keeps constants such as pi for each thread, and does not free them when the thread ends.
struct CacheGuard {
  ~CacheGuard() { mpfr_free_cache2(MPFR_FREE_LOCAL_CACHE); }
};

std::size_t words_for(mpfr_prec_t bits) { return static_cast<std::size_t>(bits + 63) / 64; }
mp_limb_t* words_of(mpfr_srcptr x) { return static_cast<mp_limb_t*>(mpfr_custom_get_significand(x)); }

/// x without its trailing zero words, and those more than 16 bits past the thread's precision. It shares x's
/// memory.
__mpfr_struct leading_words(mpfr_srcptr x) {
  __mpfr_struct view = *x;
  if (mpfr_regular_p(x) == 0) return view;
  const std::size_t words = words_for(mpfr_get_prec(x));
  std::size_t dropped = words - std::min(words, words_for(thread_bits + 16));
  while (words_of(x)[dropped] == 0) ++dropped;
  if (dropped == 0) return view;
  mpfr_custom_init_set(&view, mpfr_custom_get_kind(x), mpfr_get_exp(x),
                       static_cast<mpfr_prec_t>(64 * (words - dropped)), words_of(x) + dropped);
  return view;
}

}  // namespace

int Wide::bits() { return thread_bits; }

void Wide::set_bits(int bits) {
  thread_local const CacheGuard guard;
  thread_bits = bits;
}

inline void Wide::make_room(mpfr_prec_t bits) {
  const std::size_t words = words_for(bits);
  if (words > near_.size() && words > far_size_) far_ = std::make_unique<mp_limb_t[]>(far_size_ = words);
  mpfr_custom_init_set(value_, MPFR_NAN_KIND, 0, bits, words > near_.size() ? far_.get() : near_.data());
}

Wide::Wide(Blank blank) { make_room(blank.bits); }

Wide::Wide(double x) : Wide(Blank{64}) { mpfr_set_d(value_, x, MPFR_RNDN); }

Wide::Wide(const std::string& decimal) : Wide(Blank{thread_bits}) {
  mpfr_strtofr(value_, decimal.c_str(), nullptr, 10, MPFR_RNDN);
}

Wide::Wide(const odes::Binary& digits) : Wide(Blank{thread_bits}) {
  if (!digits.is_finite) return;
  const auto size = static_cast<mp_size_t>(digits.words.size());
  const mpz_t integer =
      MPZ_ROINIT_N(const_cast<mp_limb_t*>(reinterpret_cast<const mp_limb_t*>(digits.words.data())),
                   static_cast<int>(digits.is_negative ? -size : size));
  mpfr_set_z_2exp(value_, integer, digits.exponent, MPFR_RNDN);
}

Wide::Wide(const Wide& other) { *this = other; }

Wide& Wide::operator=(const Wide& other) {
  if (this == &other) return *this;
  make_room(mpfr_get_prec(other.value_));
  mp_limb_t* const words = words_of(value_);
  *value_ = *other.value_;
  mpfr_custom_move(value_, words);
  if (words != near_.data()) {
    std::copy_n(other.far_.get(), words_for(mpfr_get_prec(value_)), words);
  } else {
    near_ = other.near_;  // a copy of known size is quicker than a shorter one
  }
  return *this;
}

Binary Wide::binary() const {
  if (mpfr_regular_p(value_) == 0) return {.is_finite = mpfr_zero_p(value_) != 0};
  const std::size_t words = words_for(mpfr_get_prec(value_));
  return {{reinterpret_cast<const std::uint64_t*>(words_of(value_)), words},
          mpfr_get_exp(value_) - 64 * static_cast<std::int64_t>(words),
          mpfr_signbit(value_) != 0};
}

std::string Wide::str(int digits) const {
  std::string text(static_cast<std::size_t>(digits) + 32, '\0');
  text.resize(static_cast<std::size_t>(mpfr_snprintf(text.data(), text.size(), "%.*Rg", digits, value_)));
  return text;
}

Wide Wide::of(Unary function, const Wide& x) {
  Wide result(Blank{thread_bits});
  function(result.value_, x.value_, MPFR_RNDN);
  return result;
}

Wide Wide::of(Binary function, const Wide& a, const Wide& b) {
  Wide result(Blank{thread_bits});
  function(result.value_, a.value_, b.value_, MPFR_RNDN);
  return result;
}

Wide Wide::of_leading_words(Binary function, const Wide& a, const Wide& b) {
  Wide result(Blank{thread_bits});
  const std::array operands{leading_words(a.value_), leading_words(b.value_)};
  function(result.value_, operands.data(), &operands[1], MPFR_RNDN);
  return result;
}

Wide Wide::exactly(Unary function, const Wide& x) {
  Wide result(Blank{mpfr_get_prec(x.value_)});
  function(result.value_, x.value_, MPFR_RNDN);
  return result;
}

std::partial_ordering Wide::compared_with(const Wide& other) const {
  if (mpfr_nan_p(value_) != 0 || mpfr_nan_p(other.value_) != 0) return std::partial_ordering::unordered;
  return mpfr_cmp(value_, other.value_) <=> 0;
}

int Wide::exponent() const {
  return mpfr_regular_p(value_) != 0 ? static_cast<int>(mpfr_get_exp(value_)) : 0;
}

Wide Wide::shifted(int places) const {
  Wide result(Blank{mpfr_get_prec(value_)});
  mpfr_mul_2si(result.value_, value_, places, MPFR_RNDN);
  return result;
}

}  // namespace odes

odes::detail::SinAndCos<odes::Wide> odes::detail::SinCos<odes::Wide>::of(const odes::Wide& x) {
  SinAndCos<Wide> result{Wide(Wide::Blank{Wide::bits()}), Wide(Wide::Blank{Wide::bits()})};
  mpfr_sin_cos(result.sin.value_, result.cos.value_, x.value_, MPFR_RNDN);
  return result;
}
