// All that the kernels need of OpenMP. Built without it, there is one thread. Not public.
#pragma once

#include <cstddef>
#include <functional>

namespace lufac::kernels {

/// How many threads OpenMP would give the caller: 1 inside a parallel region of the caller's own.
std::size_t available_threads();

/// Calls task(0) to task(count - 1), each thread taking the next as it becomes free, and waits for all.
void run_tasks(std::size_t count, std::size_t threads, const std::function<void(std::size_t)>& task);

}  // namespace lufac::kernels
