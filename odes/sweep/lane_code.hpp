#pragma once

#include <cstddef>
#include <memory>

#include <odes/sweep/lane_step.hpp>

namespace odes::equations {

/// Gives the job machine code for its series, with the kernel's bits, if the build has Xbyak, a pack's
/// `width` is 4 or more and the model is small. All terms lie in one array, from `terms`. The result keeps
/// the code alive.
[[nodiscard]] std::shared_ptr<void> assemble(LaneStepJob& job, const double* terms, std::size_t width);

}  // namespace odes::equations
