#include <array>
#include <new>

#include <lufac/kernels/workspace.hpp>

namespace lufac::kernels {
namespace {

struct alignas(64) Buffer {
  std::array<std::byte, workspace_bytes> bytes;
};

// Apart from their owner, because the destructor of a static object may still factor a matrix after it.
thread_local Buffer* buffer = nullptr;
thread_local bool released = false;

struct Owner {
  ~Owner() {
    delete buffer;
    buffer = nullptr;
    released = true;
  }
};

}  // namespace

void* workspace() noexcept {
  if (buffer == nullptr && !released) {
    thread_local const Owner owner;
    buffer = new (std::nothrow) Buffer;
  }
  return buffer;
}

}  // namespace lufac::kernels
