#ifdef _OPENMP
#include <omp.h>
#endif

#include <lufac/kernels/threads.hpp>

namespace lufac::kernels {

std::size_t available_threads() {
#ifdef _OPENMP
  if (omp_in_parallel() == 0) return static_cast<std::size_t>(omp_get_max_threads());
#endif
  return 1;
}

void run_tasks(std::size_t count, [[maybe_unused]] std::size_t threads,
               const std::function<void(std::size_t)>& task) {
#ifdef _OPENMP
#pragma omp parallel for schedule(dynamic) num_threads(threads)
#endif
  for (std::size_t i = 0; i < count; ++i) task(i);
}

}  // namespace lufac::kernels
