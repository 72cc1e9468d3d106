#pragma once

#include <memory>

#include <odes/equations/collocation/kernel.hpp>

namespace odes::equations {

/// A job's sweeps as machine code, which gives the interpreter's bits. There is none unless the build has
/// Xbyak, the processor has AVX2, and the system allows it.
struct MachineCode {
  Sweeps sweeps = nullptr;
  std::shared_ptr<void> memory{};
};

/// The code holds the addresses of the job and of its arrays.
[[nodiscard]] MachineCode assemble(const CollocationJob& job, const CollocationKernel& kernel);

}  // namespace odes::equations
