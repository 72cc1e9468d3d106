#pragma once

#include <cstddef>
#include <memory>
#include <new>
#include <vector>

namespace lufac::detail {

/// Starts arrays of `least` entries or more on a cache line. That makes the allocation itself slower.
template <class T, std::size_t least>
struct LineAllocator {
  using value_type = T;
  template <class Other>
  struct rebind {
    using other = LineAllocator<Other, least>;
  };

  LineAllocator() = default;
  template <class Other>
  LineAllocator(const LineAllocator<Other, least>& /*other*/) {}

  T* allocate(std::size_t count) {
    if (count < least) return std::allocator<T>().allocate(count);
    return static_cast<T*>(::operator new(count * sizeof(T), line));
  }
  void deallocate(T* entries, std::size_t count) {
    count < least ? std::allocator<T>().deallocate(entries, count) : ::operator delete(entries, line);
  }
  bool operator==(const LineAllocator&) const = default;

 private:
  static constexpr std::align_val_t line{alignof(T) > 64 ? alignof(T) : 64};
};

/// For arrays that SIMD code works on: a load or store that straddles two cache lines is slow.
template <class T, std::size_t least = 1>
using AlignedVector = std::vector<T, LineAllocator<T, least>>;

}  // namespace lufac::detail
