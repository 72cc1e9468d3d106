#include <array>
#include <memory>
#include <new>

#include <lufac/kernels/workspace.hpp>

namespace lufac::kernels {
namespace {

constexpr std::size_t alignment = 64;
using Buffer = std::array<std::byte, workspace_bytes + alignment>;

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
  void* start = buffer;
  std::size_t room = sizeof(Buffer);
  return buffer == nullptr ? nullptr : std::align(alignment, workspace_bytes, start, room);
}

}  // namespace lufac::kernels
