#pragma once

#include <cstddef>
#include <new>
#include <vector>

namespace odes::detail {

template <class T>
struct CacheLineAllocator {
  using value_type = T;
  static constexpr std::align_val_t line{64};

  CacheLineAllocator() = default;
  template <class Other>
  explicit CacheLineAllocator(const CacheLineAllocator<Other>& /*other*/) {}

  T* allocate(std::size_t count) { return static_cast<T*>(::operator new(count * sizeof(T), line)); }
  void deallocate(T* memory, std::size_t /*count*/) { ::operator delete(memory, line); }
  bool operator==(const CacheLineAllocator&) const = default;
};

/// For arrays that SIMD code stores and soon loads again, which is slow across two cache lines.
template <class T>
using AlignedVector = std::vector<T, CacheLineAllocator<T>>;

}  // namespace odes::detail
