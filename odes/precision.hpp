// Number types whose precision is chosen at run time.
#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <map>
#include <mutex>
#include <span>
#include <utility>

namespace odes {

/// The number whose magnitude is the integer in `words`, least significant first, times 2^exponent.
struct Binary {
  std::span<const std::uint64_t> words{};
  std::int64_t exponent = 0;
  bool is_negative = false;
  bool is_finite = true;
};

/// A type whose operations round to as many bits as the thread has last set, and which shows its digits.
/// Taylor then spends on each order only the bits that it needs, and multiplies series across SIMD lanes.
template <class T>
concept Elastic = requires(const T& x, const Binary& digits) {
  { T::bits() } -> std::same_as<int>;
  T::set_bits(64);
  { x.binary() } -> std::same_as<Binary>;
  T(digits);
};

template <class T>
int working_bits() {
  if constexpr (Elastic<T>) {
    return T::bits();
  } else {
    return std::numeric_limits<T>::digits;
  }
}

/// Sets the thread's precision for as long as it lives. It does nothing for a type of fixed precision.
template <class T>
class Precision {
 public:
  explicit Precision(int bits) : before_(working_bits<T>()) { set(bits); }
  Precision(const Precision&) = delete;
  Precision& operator=(const Precision&) = delete;
  ~Precision() { set(before_); }

  void set([[maybe_unused]] int bits) {
    if constexpr (Elastic<T>) T::set_bits(bits);
  }

 private:
  int before_;
};

namespace detail {

/// Value(arguments...), made once for each key and precision of T.
template <class T, class Value, class... Arguments>
const Value& made_once(std::size_t key, const Arguments&... arguments) {
  static std::mutex mutex;
  static std::map<std::pair<int, std::size_t>, Value> known;
  const std::lock_guard lock(mutex);
  return known.try_emplace({working_bits<T>(), key}, arguments...).first->second;
}

}  // namespace detail
}  // namespace odes
