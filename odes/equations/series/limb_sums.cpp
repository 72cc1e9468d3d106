#include <algorithm>
#include <bit>

#include <odes/detail/expansion.hpp>
#include <odes/equations/series/limb_sums.hpp>

namespace odes::equations {
namespace {

constexpr int bits_per_order = detail::elastic_bits_per_order;

constexpr std::int64_t word_bits = 64;
constexpr std::int64_t least_headroom = 4;

std::int64_t bits_saved_at(std::size_t k) {
  return static_cast<std::int64_t>((bits_per_order - detail::spare_bits_per_order) * static_cast<double>(k));
}

/// The 64 bits of the integer from this one upwards. The place may lie outside it.
std::uint64_t bits_from(std::span<const std::uint64_t> words, std::int64_t place) {
  const auto word = [&](std::int64_t k) {
    return static_cast<std::size_t>(k) < words.size() ? words[static_cast<std::size_t>(k)] : 0;
  };
  const std::int64_t shift = place & (word_bits - 1);
  return word(place >> 6) >> shift | word((place >> 6) + 1) << 1 << (word_bits - 1 - shift);
}

/// Booth's recoding: the limb read with a sign, plus the bit below it. It lies within 2^27 of zero.
std::int64_t balanced_limb(std::span<const std::uint64_t> words, std::int64_t place) {
  const std::uint64_t bits = bits_from(words, place - 1);
  return (static_cast<std::int64_t>(bits << (word_bits - 1 - limb_bits)) >> (word_bits - limb_bits)) +
         static_cast<std::int64_t>(bits & 1);
}

}  // namespace

void LimbSums::begin(std::size_t order, int bits) {
  order_ = order;
  bits_ = bits;
  excess_ = 0;
  stride_ =
      ((order / limbs_per_line + 2) | 1) * limbs_per_line;  // an odd count of cache lines spreads the rows
  series_.resize(roles_.size());
  for (Series& series : series_) {
    // It will likely grow as it did in the last step.
    series.headroom = least_headroom + std::min<std::int64_t>(series.top - series.size, limb_bits);
    series.is_zero = series.is_finite = true;
    series.left.clear();
    series.right.clear();
  }
}

int LimbSums::bits_for(std::size_t k) const {
  // A product can exceed by as much as both of its factors together.
  return static_cast<int>(
      std::min<std::int64_t>(std::max(bits_ - bits_saved_at(k) + 2 * excess_, word_bits - 1), bits_));
}

std::size_t LimbSums::limbs_for(std::size_t k, std::int64_t headroom) const {
  return static_cast<std::size_t>(
      std::max<std::int64_t>(headroom + bits_ - bits_saved_at(k), limb_bits) / limb_bits + 1);
}

void LimbSums::reserve(detail::AlignedVector<Limb>& rows, std::size_t limbs) const {
  if (rows.size() < limbs * stride_) rows.resize(limbs * stride_);
}

void LimbSums::raise_ceiling(Series& series) const {
  const auto shift = static_cast<std::size_t>((series.top - series.ceiling) / limb_bits + 1);
  series.ceiling += static_cast<std::int64_t>(shift) * limb_bits;
  const std::size_t limbs = limbs_for(0, series.ceiling - series.size);
  for (detail::AlignedVector<Limb>* const rows : {&series.left, &series.right}) {
    if (rows->empty()) continue;
    rows->insert(rows->begin(), std::min(shift, limbs) * stride_, 0);
    rows->resize(limbs * stride_);
  }
}

void LimbSums::record(Slot slot, std::size_t k, const Binary& value) {
  Series& series = series_[slot];
  series.is_finite = series.is_finite && value.is_finite;
  if (value.words.empty()) return;
  const std::int64_t size =
      value.exponent + word_bits * std::ssize(value.words) - std::countl_zero(value.words.back());
  const std::int64_t stretch = bits_per_order * static_cast<std::int64_t>(k);
  if (std::exchange(series.is_zero, false)) {
    series.size = size;
    series.top = size + stretch;
    series.ceiling = series.top + series.headroom;
  }
  series.size = std::max(series.size, size);
  series.top = std::max(series.top, size + stretch);
  excess_ = std::max(excess_, series.top - series.size);

  const Recurrences::Roles roles = roles_[slot];
  if (!roles.left && !roles.right) return;
  if (series.top >= series.ceiling) raise_ceiling(series);
  const std::size_t limbs = limbs_for(k, series.ceiling - series.size);
  if (roles.left) reserve(series.left, limbs);
  if (roles.right) reserve(series.right, limbs);
  std::int64_t place = series.ceiling - stretch - value.exponent;
  for (std::size_t row = 0; row < limbs; ++row) {
    const std::int64_t limb = balanced_limb(value.words, place -= limb_bits);
    const auto entry = static_cast<Limb>(value.is_negative ? -limb : limb);
    if (roles.left) series.left[row * stride_ + k] = entry;
    if (roles.right) series.right[row * stride_ + order_ - k] = entry;
  }
}

Binary LimbSums::convolve(Slot left, Slot right, std::size_t k) {
  static const auto kernel = lufac::simd::dispatch([](auto isa) { return &sum_diagonals<isa()>; });
  Series& a = series_[left];
  Series& b = series_[right];
  if (!a.is_finite || !b.is_finite) return {.is_finite = false};
  if (a.is_zero || b.is_zero) return {};
  const std::size_t limbs = limbs_for(k, a.ceiling - a.size + b.ceiling - b.size);
  reserve(a.left, limbs);
  reserve(b.right, limbs);
  sums_.resize(std::max(sums_.size(), (limbs + 1) * limbs_per_line / 2));
  kernel(a.left.data(), b.right.data() + order_ - k, stride_, k + 1, limbs, sums_.data());
  return assemble(limbs + 1, a.ceiling + b.ceiling - limb_bits * static_cast<std::int64_t>(limbs + 1) -
                                 bits_per_order * static_cast<std::int64_t>(k));
}

/// The sums as one integer, whose last limb has the weight 2^exponent.
Binary LimbSums::assemble(std::size_t limbs, std::int64_t exponent) {
  // One more limb takes up the last carry, and leaves only its sign.
  const std::size_t count = limbs + 1;
  words_.resize(count * limb_bits / word_bits + 1);
  std::uint64_t* next = words_.data();
  std::uint64_t word = 0;
  std::int64_t filled = 0;
  std::int64_t carry = 0;
  for (std::size_t k = 0; k < count; ++k, carry >>= limb_bits) {
    if (k < limbs) carry += sums_[limbs - 1 - k];
    const auto limb = static_cast<std::uint64_t>(carry & limb_mask);
    word |= limb << filled;
    if ((filled += limb_bits) < word_bits) continue;
    *next++ = word;
    filled -= word_bits;
    word = limb >> (limb_bits - filled);
  }
  *next = word | static_cast<std::uint64_t>(carry) << filled;

  const bool is_negative = carry < 0;
  bool borrow = true;
  for (std::size_t k = 0; is_negative && k < words_.size(); ++k) {
    words_[k] = ~words_[k] + (borrow ? 1 : 0);
    borrow = borrow && words_[k] == 0;
  }
  while (!words_.empty() && words_.back() == 0) words_.pop_back();
  return {words_, exponent, is_negative};
}

}  // namespace odes::equations
