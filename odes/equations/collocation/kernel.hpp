// One step of Gauss's method on a model's program, with the stages side by side in SIMD lanes. Everything is
// a bare pointer; see lufac/simd/isa.hpp.
#pragma once

#include <cstddef>
#include <cstdint>

#include <lufac/simd/isa.hpp>
#include <odes/equations/evaluation/interpreter.hpp>

namespace odes::equations {

inline constexpr std::size_t collocation_stages = 16;

/// An equation v' = f that the program evaluates, and with it perhaps x' = factor * v, which it does not.
struct StageRow {
  /// Places in y. The position may be `none`.
  std::uint32_t variable, position;
  double factor;
  /// The register of f.
  Slot rate;
};

/// A variable that the program reads, and whose stages come from a row's f.
struct StageInput {
  std::uint32_t variable, row;
  /// The registers of its stages and of that f.
  Slot stage, rate;
};

/// Coefficients as sums of two doubles. Their products with h then have rounding errors that differ from step
/// to step, where those of the coefficients alone would make the energy drift.
struct SplitNumbers {
  const double *high, *low;
};

/// With F_j = f(Y_j), stage k of a variable is y + h (a F)_k, and of a position x + h c_k v + h^2 (a a F)_k.
///
/// A matrix is stored by diagonals, so that F stays in its registers: diagonal j multiplies pack j % packs of
/// F, turned by j / packs lanes.
struct StageTableau {
  SplitNumbers c, b, a, a_twice;
  /// b_j (1 - c_j), the weights for a position at the step's end.
  SplitNumbers b_twice;
  /// As in GaussTableau.
  const double* modes;
};

/// So many sums of a product with a matrix overlap in the processor, for all packs together.
inline constexpr std::size_t overlapping_sums = 8;

/// What all sweeps of a step share.
struct alignas(64) SweepTerms {
  /// h a and h a a.
  double once[collocation_stages * collocation_stages], twice[collocation_stages * collocation_stages];
  /// By how many goals the last sweep has moved the stages at most, in each lane; NaN stays NaN.
  double way[8];
  /// A way of up to this is near the end.
  double near;
};

/// An input's stages are y + offset + scale A f, where the scale is 1 but for a position.
struct alignas(64) InputTerms {
  double offset[collocation_stages];
  double scale, y, per_goal;
};

/// Moves the stages until their way is near, and `most` times at most, and leaves f evaluated there. Returns
/// how often, or 0 if it has met an angle that is too large for it.
using Sweeps = int (*)(int most);

/// Each register of a program, and each row of `modes` and `work`, has a number for each stage.
struct CollocationJob {
  /// What depends on the time alone, and the rest.
  Code timed, code;
  Slot time;
  double *registers, *swaps;
  const StageRow* rows;
  std::size_t row_count;
  /// First those that are a row's variable, and then those that are its position.
  const StageInput* inputs;
  std::size_t first_position, input_count;
  StageTableau tableau;
  SweepTerms* terms;
  InputTerms* input_terms;
  /// One row for each row.
  double* work;
  /// May be null.
  Sweeps machine_code;
};

struct CollocationStep {
  double t, h;
  const double *y, *carry;
  /// Positive. The iteration ends when a variable's stages are about so near their limit, or only rounding
  /// moves them.
  const double* goal;
  /// f is first guessed from the Legendre modes of h f along an earlier step, in which this one begins at the
  /// fraction `start`, and of which it is `length` times as long.
  const double* earlier_modes;
  double start, length;
  /// The results: this step's modes, row by row, and the change of each variable.
  double *modes, *change;
};

/// The operands of a model's features, as a program on ranges.
struct FeatureJob {
  struct Input {
    Slot slot;
    /// The register that holds its stages in the CollocationJob, and its place in y.
    Slot stage;
    std::uint32_t variable;
  };

  Code code;
  Slot time;
  double* registers;
  const Input* inputs;
  std::size_t input_count;
  const Slot* results;
  std::size_t result_count;
};

struct CollocationKernel {
  /// Returns how often f was evaluated, or 0 if the stages did not converge.
  int (*solve)(const CollocationJob&, const CollocationStep&);
  /// Writes the least and the greatest value of each operand over the step just solved. `speeds` bounds h y'.
  void (*bound)(const CollocationJob&, const FeatureJob&, double t, double h, const double* speeds,
                double* ranges);
  /// Runs the instructions from `begin` to before `end`.
  void (*interpret)(const CollocationJob&, const Instruction* begin, const Instruction* end);
  std::size_t width;
};

template <lufac::simd::Isa isa>
CollocationKernel collocation_kernel();

}  // namespace odes::equations
