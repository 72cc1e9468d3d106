// All that the kernels need of OpenMP. Built without it, there is one thread. Not public.
#pragma once

#include <cstddef>
#include <functional>
#include <vector>

namespace lufac::kernels {

/// How many threads OpenMP would give the caller: 1 inside a parallel region of the caller's own, or
/// in a forked process.
std::size_t available_threads();

/// Tasks that may run at the same time. They must not throw.
using Stage = std::vector<std::function<void()>>;

/// Runs the stages one after another. Each thread takes the next task when it is free.
void run_stages(const std::vector<Stage>& stages, std::size_t threads);

}  // namespace lufac::kernels
