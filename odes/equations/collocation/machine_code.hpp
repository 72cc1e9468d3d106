#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include <odes/equations/collocation/kernel.hpp>

namespace odes::equations {

/// A program on Gauss's stages, in pieces. Its stretches of plain arithmetic become machine code, which gives
/// the interpreter's bits, if the build has Xbyak and the registers have a `width` of 4 or 8 on x86-64.
struct ProgramPieces {
  ProgramPieces(const Code& code, std::size_t width);

  std::vector<CodePiece> pieces;
  /// Holds the machine code, if there is any.
  std::shared_ptr<void> memory;
};

}  // namespace odes::equations
