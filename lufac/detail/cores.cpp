#include <algorithm>
#include <array>
#include <thread>

#ifdef __linux__
#include <sched.h>
#endif

#include <lufac/detail/cores.hpp>

namespace lufac::detail {

unsigned usable_cores() {
#ifdef __linux__
  std::array<cpu_set_t, 8> allowed{};  // one set holds only 1024 cores
  if (::sched_getaffinity(0, sizeof allowed, allowed.data()) == 0)
    return static_cast<unsigned>(CPU_COUNT_S(sizeof allowed, allowed.data()));
#endif
  return std::max(1U, std::thread::hardware_concurrency());
}

}  // namespace lufac::detail
