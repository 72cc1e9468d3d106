// One step of Taylor's method for a different run in each SIMD lane. All is bare pointers; see
// lufac/simd/isa.hpp.
#pragma once

#include <cstddef>
#include <cstdint>

#include <odes/equations/evaluation/lane_evaluator.hpp>
#include <odes/equations/series/recurrences.hpp>
#include <odes/equations/system/feature.hpp>

namespace odes::equations {

/// A pack is a register's worth of lanes. Two are expanded together, which halves the cost of reading each
/// rule, and gives the processor work while one waits for a result.
inline constexpr std::size_t lane_packs = 2;

/// A pack's memory is rows of one number for each lane. These are the rows' numbers.
struct LaneRows {
  /// `longest` limits the next step alone, and `ceiling` all. `scale` is the unit of time of the next series.
  enum : std::size_t { t, t_before, t_end, longest, ceiling, scale, last_scale, rtol, atol, own_atol, count };

  /// These have a row for each variable: the three parts of a detail::Point, and then the same before the
  /// step.
  std::size_t y, carry, turns, y_before, carry_before, turns_before;
  std::size_t allowed, slope;
  /// The largest absolute value so far. The size of which the absolute tolerance is a part is the larger of
  /// the other two: the first size, until the variable has passed it; and that of its noise, or at the first
  /// of a grid its largest.
  std::size_t peaks, first_sizes, sizes;
  /// Of the constant terms' program.
  std::size_t registers, swaps, branches;
  /// The registers of the screen, each a middle and a radius.
  std::size_t ranges;
  std::size_t all;
};

/// The parts of a Program that change from call to call.
struct LaneProgram {
  Code code;
  Slot time;
  const Program::Input* states;
  std::size_t state_count;
  const Slot* results;
  std::size_t result_count;
};

struct LaneRule {
  enum class Form : std::uint8_t {
    plain,
    /// Of the parts from rule.a to before rule.b.
    sum,
    /// `rule` and `twin`, after their one rate, which is that of `source`.
    twin_chains,
  };

  Form form = Form::plain;
  Recurrence rule;
  Recurrence twin{};
  Slot source = none;
  /// Room for what each of the twins finds ahead.
  double* ahead = nullptr;
};

/// The factor times a term of a; or if b is a series, times their convolution from a's term `first`.
struct LanePart {
  Slot a, b, first;
  const double* factor;
  /// Room for what the convolution finds ahead.
  double* ahead;
};

/// A part's factor that is a series' constant term, with a sign.
struct LaneFactor {
  double* place;
  double sign;
  Slot series;
};

struct LaneSystem {
  const Instruction* factoring;
  /// The right-hand side is the series from this one on.
  Slot side;
  const Slot* u;
  /// Of M's constant term, column by column.
  double* inverse;
};

struct LaneStepJob {
  std::size_t n, order, series_count;
  LaneRows rows;
  double* memory;  // of each pack in turn
  const std::uint8_t* is_angle;
  /// For a variable on no grid, n.
  const std::size_t* families;

  LaneProgram constant_terms;
  /// The series whose constant terms the rules read.
  const Slot* seeds;
  std::size_t seed_count;
  const LaneRule* rules;
  std::size_t rule_count;
  const LanePart* parts;
  const LaneFactor* factors;
  std::size_t factor_count;
  const LaneSystem* systems;
  std::size_t system_count;
  const Slot* f;
  Slot time;
  /// Term k of series s, for all packs, is at terms[k * series_count + s].
  double* const* terms;
  /// A term with each lane's unit of time.
  double* scale;
  /// Finds the terms from their seeds; may be null.
  void (*machine_code)();

  /// Its results are the margins of the events, the switches, and the operands of the features.
  LaneProgram screen;
  std::size_t margin_count, feature_count;
  const Feature* features;
};

/// A bit for each lane.
struct LaneNews {
  std::uint32_t at_end = 0;
  /// An event, a switch or a narrow feature may lie in the step.
  std::uint32_t eventful = 0;
  /// The step is not to be trusted, or none could be made.
  std::uint32_t in_trouble = 0;
};

struct LaneStepKernel {
  std::size_t width;
  /// `changed` has the lanes that were written to since the last step.
  LaneNews (*step)(const LaneStepJob& job, std::uint32_t changed);
};

template <lufac::simd::Isa isa>
LaneStepKernel lane_step_kernel();

}  // namespace odes::equations
