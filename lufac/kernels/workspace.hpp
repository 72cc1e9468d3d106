// The only memory that the kernels use beside their arguments. Not public.
#pragma once

#include <cstddef>

namespace lufac::kernels {

inline constexpr std::size_t workspace_bytes = std::size_t{480} * 1024;

/// The calling thread's own, aligned for any vector. It is allocated at the first call and kept until the
/// thread ends. Null if there is no memory, and the kernels then do without.
void* workspace() noexcept;

}  // namespace lufac::kernels
