#include <condition_variable>
#include <mutex>

#ifdef _OPENMP
#include <omp.h>
#include <unistd.h>
#endif

#include <lufac/kernels/threads.hpp>

namespace lufac::kernels {

#ifdef _OPENMP
// A forked child would wait for ever for the OpenMP threads of its parent, which it does not inherit.
static const pid_t first_process = getpid();
#endif

std::size_t available_threads() {
#ifdef _OPENMP
  if (omp_in_parallel() == 0 && getpid() == first_process)
    return static_cast<std::size_t>(omp_get_max_threads());
#endif
  return 1;
}

// A stage waits for the tasks before it, asleep. An OpenMP barrier would spin until every thread arrives,
// even an idle one that has lost its core, and on a busy machine that costs a time slice per stage.
void run_stages(const std::vector<Stage>& stages, [[maybe_unused]] std::size_t threads) {
  std::mutex mutex;
  std::condition_variable stage_ended;
  std::size_t taken = 0;
  std::size_t finished = 0;
#ifdef _OPENMP
#pragma omp parallel num_threads(threads)
#endif
  {
    std::unique_lock lock(mutex);
    std::size_t earlier = 0;  // the tasks of all earlier stages
    for (const Stage& stage : stages) {
      stage_ended.wait(lock, [&] { return finished >= earlier; });
      while (taken < earlier + stage.size()) {
        const std::function<void()>& task = stage[taken++ - earlier];
        lock.unlock();
        task();
        lock.lock();
        if (++finished == earlier + stage.size()) stage_ended.notify_all();
      }
      earlier += stage.size();
    }
  }
}

}  // namespace lufac::kernels
