#include <odes/detail/legendre.hpp>
#include <odes/equations/collocation/kernel.hpp>
#include <odes/equations/collocation/stage_lanes.hpp>
#include <odes/equations/evaluation/ranges_lanes.hpp>

namespace odes::equations {
namespace collocation {
namespace {

using lufac::simd::LanePacks;
constexpr std::size_t s = collocation_stages;

/// Rounding may keep the stages moving by so many goals. Twice in a row within that is as good as they get.
constexpr double rounding_goals = 8;
/// From here on the goal doubles with each sweep, as only larger errors of f can be what is left.
constexpr int patient_sweeps = 4 * s - 4;
constexpr int most_sweeps = patient_sweeps + 6;
/// Beyond the step, mode m grows as 5.8^m, so the higher ones would spoil a guess.
constexpr std::size_t modes_beyond_a_step = 11;

const Stages* as_stages(const double* numbers) { return reinterpret_cast<const Stages*>(numbers); }
Stages* as_stages(double* numbers) { return reinterpret_cast<Stages*>(numbers); }

/// Row or column j of the coefficients, times x.
Stages scaled(SplitNumbers numbers, double x, std::size_t j = 0) {
  return multiply_add(as_stages(numbers.high)[j], x, as_stages(numbers.low)[j] * x);
}

double sum_of(const Stages& x) {
  Lanes sum = x.pack[0];
  for (std::size_t p = 1; p < Stages::packs; ++p) sum = sum + x.pack[p];
  for (std::size_t distance = LanePacks::width / 2; distance > 0; distance /= 2) {
    Lanes partner = sum;
    for (std::size_t k = 0; k < LanePacks::width; ++k) partner.v[k] = sum.v[k ^ distance];
    sum = sum + partner;
  }
  return sum.v[0];
}

/// Multiplies `count` vectors by the matrix, from vector `first` on. They share the loads of its columns.
template <std::size_t count, class Source, class Sink>
[[gnu::always_inline]] inline void multiply_block(const Stages* A, std::size_t first, Source source,
                                                  Sink sink) {
  // Several chains of additions overlap in the processor.
  constexpr std::size_t chains = count * Stages::packs <= 2 ? 4 : count * Stages::packs <= 6 ? 2 : 1;
  const double* x[count];
  Stages sums[count][chains];
  for (std::size_t i = 0; i < count; ++i) {
    x[i] = reinterpret_cast<const double*>(source(first + i));
    for (std::size_t chain = 0; chain < chains; ++chain) sums[i][chain] = A[chain] * x[i][chain];
  }
#pragma GCC unroll 16
  for (std::size_t j = chains; j < s; ++j) {
    Stages column = A[j];
#if defined(__x86_64__)
    // Or the compiler would load it again for each vector.
    for (std::size_t p = 0; p < Stages::packs && count > 1; ++p) asm("" : "+v"(column.pack[p].v));
#endif
    for (std::size_t i = 0; i < count; ++i)
      sums[i][j % chains] = multiply_add(column, x[i][j], sums[i][j % chains]);
  }
  for (std::size_t i = 0; i < count; ++i) {
    if constexpr (chains == 4) sink(first + i, (sums[i][0] + sums[i][1]) + (sums[i][2] + sums[i][3]));
    if constexpr (chains == 2) sink(first + i, sums[i][0] + sums[i][1]);
    if constexpr (chains == 1) sink(first + i, sums[i][0]);
  }
}

/// sink(k, A source(k)) for k from `first` to `end` - 1.
template <class Source, class Sink>
[[gnu::always_inline]] inline void multiply(const Stages* A, std::size_t first, std::size_t end,
                                            Source source, Sink sink) {
  constexpr std::size_t most = Stages::packs <= 2 ? 3 : Stages::packs <= 4 ? 2 : 1;
  for (; end - first >= most; first += most) {
    // Or the compiler would copy the matrix to the stack, as if that were registers.
    asm("" : "+r"(A));
    multiply_block<most>(A, first, source, sink);
  }
  if (most > 2 && end - first == 2) multiply_block<2>(A, first, source, sink);
  if (most > 1 && end - first == 1) multiply_block<1>(A, first, source, sink);
}

class Iteration {
 public:
  Iteration(const CollocationJob& job, const CollocationStep& step)
      : job_(job),
        step_(step),
        r_(as_stages(job.registers)),
        rows_(as_stages(job.work)),
        inputs_(reinterpret_cast<Input*>(rows_ + job.row_count)) {
    const StageTableau& tableau = job.tableau;
    const Stages c = *as_stages(tableau.c.high);
    for (std::size_t j = 0; j < s && job.first_position > 0; ++j) once_[j] = scaled(tableau.a, step.h, j);
    for (std::size_t j = 0; j < s && job.first_position < job.input_count; ++j)
      twice_[j] = scaled(tableau.a_twice, step.h, j);
    if (job.time != none) {
      r_[job.time] = multiply_add(c, step.h, step.t);
      run(job.timed);
    }
    for (std::size_t k = 0; k < job.input_count; ++k) {
      const auto [i, row, stage, rate] = job.inputs[k];
      Input& input = inputs_[k] = {step.carry[i], 1, step.y[i], 1 / step.goal[i], r_ + stage, rows_ + row};
      if (k < job.first_position) continue;
      const std::uint32_t v = job.rows[row].variable;
      input.scale = job.rows[row].factor * step.h;
      input.offset = multiply_add(
          multiply_add(c, step.y[v], multiply_add(*as_stages(tableau.c.low), step.y[v], c * step.carry[v])),
          input.scale, input.offset);
    }
  }

  /// Makes the first stages from the earlier step's polynomial.
  void guess() {
    Stages values[s];
    const Stages u = multiply_add(*as_stages(job_.tableau.c.high), 2 * step_.length, 2 * step_.start - 1);
    Stages previous = 0.0, value = step_.length / step_.h;
#pragma GCC unroll 16
    for (std::size_t m = 0; m < s; ++m) {  // Bonnet's recurrence
      const auto order = static_cast<double>(m);
      values[m] = value * (step_.start == 1 && m >= modes_beyond_a_step ? 0 : 2 * order + 1);
      const Stages next =
          multiply_add(u * ((2 * order + 1) / (order + 1)), value, previous * (-order / (order + 1)));
      previous = value;
      value = next;
    }
    multiply(
        values, 0, job_.row_count, [&](std::size_t k) { return as_stages(step_.earlier_modes) + k; },
        [&](std::size_t k, const Stages& f) { rows_[k] = f; });
    sweep();
    for (std::size_t k = 0; k < job_.input_count; ++k) inputs_[k].rate = r_ + job_.inputs[k].rate;
  }

  int solve() {
    bool was_near = false;
    for (int sweeps = 1; sweeps <= most_sweeps; ++sweeps) {
      evaluate();
      const Lanes way = sweep();
      const bool is_near = !lufac::simd::any(~(way.v <= rounding_goals));
      if (is_near && (was_near || !lufac::simd::any(way.v > 1))) return sweeps;
      was_near = is_near;
      for (std::size_t k = 0; k < job_.input_count && sweeps >= patient_sweeps; ++k) inputs_[k].per_goal /= 2;
    }
    return 0;
  }

  void finish() {
    const Stages hb = scaled(job_.tableau.b, step_.h), hb_twice = scaled(job_.tableau.b_twice, step_.h);
    for (std::size_t k = 0; k < job_.row_count; ++k) rows_[k] = hb * r_[job_.rows[k].rate];
    multiply(
        as_stages(job_.tableau.modes), 0, job_.row_count, [&](std::size_t k) { return rows_ + k; },
        [&](std::size_t k, const Stages& modes) { as_stages(step_.modes)[k] = modes; });
    for (std::size_t k = 0; k < job_.row_count; ++k) {
      const StageRow& row = job_.rows[k];
      step_.change[row.variable] = sum_of(rows_[k]);
      if (row.position == none) continue;
      const double mean =
          step_.y[row.variable] + (step_.carry[row.variable] + sum_of(hb_twice * r_[row.rate]));
      step_.change[row.position] = row.factor * step_.h * mean;
    }
  }

 private:
  /// Its stages are y + offset + scale A f.
  struct Input {
    Stages offset;
    double scale, y, per_goal;
    Stages* stage;
    const Stages* rate;
  };
  static_assert(sizeof(Input) <= 2 * sizeof(Stages));

  void run(const Code& code) {
    interpret<StageMath>(code, r_, as_stages(job_.swaps), static_cast<const Stages*>(nullptr));
  }

  void evaluate() {
    for (const CodePiece* piece = job_.pieces; piece != job_.pieces + job_.piece_count; ++piece) {
      if (piece->machine_code != nullptr) {
        piece->machine_code(job_.registers);
      } else {
        run(piece->code);
      }
    }
  }

  /// Makes the stages from f. Returns how many goals they have moved at most, in each lane; NaN stays NaN.
  [[gnu::noinline]] Lanes sweep() {
    Lanes farthest = 0.0;
    const Input* const inputs = inputs_;
    const auto rate = [&](std::size_t k) { return inputs[k].rate; };
    const auto move = [&](std::size_t k, const Stages& sum) {
      const Input& input = inputs[k];
      const Stages stage = multiply_add(sum, input.scale, input.offset) + input.y;
      Lanes way = 0.0;
      for (std::size_t p = 0; p < Stages::packs; ++p)
        way = LanePacks::larger(way, abs(stage.pack[p] - input.stage->pack[p]));
      farthest = LanePacks::larger(farthest, way * input.per_goal);
      *input.stage = stage;
    };
    multiply(twice_, job_.first_position, job_.input_count, rate, move);
    multiply(once_, 0, job_.first_position, rate, move);
    return farthest;
  }

  const CollocationJob& job_;
  const CollocationStep& step_;
  Stages* r_;
  /// For each row: the guess of f, and in the end h b f.
  Stages* rows_;
  Input* inputs_;
  Stages once_[s], twice_[s];
};

int solve(const CollocationJob& job, const CollocationStep& step) {
  Iteration iteration(job, step);
  iteration.guess();
  const int sweeps = iteration.solve();
  iteration.finish();
  return sweeps;
}

/// Each lane bounds the part of the step that is nearest to its stage.
void bound(const CollocationJob& job, const FeatureJob& features, double t, double h, const double* speeds,
           double* ranges) {
  constexpr double reach = 0.8 / s;  // over half of the widest gap between nodes
  auto* const r = reinterpret_cast<LaneRange*>(features.registers);
  for (std::size_t p = 0; p < Stages::packs; ++p) {
    if (features.time != none)
      r[features.time] = {t + h * as_stages(job.tableau.c.high)->pack[p], abs(Lanes(reach * h))};
    for (std::size_t k = 0; k < features.input_count; ++k) {
      const FeatureJob::Input& input = features.inputs[k];
      r[input.slot] = {as_stages(job.registers)[input.stage].pack[p], reach * speeds[input.variable]};
    }
    interpret<RangeMath>(features.code, r, nullptr, static_cast<const LaneRange*>(nullptr));
    for (std::size_t k = 0; k < features.result_count; ++k) {
      const LaneRange& range = r[features.results[k]];
      const double centre = p == 0 ? range.middle.v[0] : (ranges[2 * k] + ranges[2 * k + 1]) / 2;
      // As magnitudes about one point, which keep a NaN.
      const Lanes zero = range.radius * 0.0 + range.middle * 0.0;
      const double below = LanePacks::largest(abs(larger(centre - range.low(), 0.0) + zero));
      const double above = LanePacks::largest(abs(larger(range.high() - centre, 0.0) + zero));
      const double half = p == 0 ? 0 : ranges[2 * k + 1] - centre;
      ranges[2 * k] = centre - (half > below || half != half ? half : below);
      ranges[2 * k + 1] = centre + (half > above ? half : above);
    }
  }
}

}  // namespace
}  // namespace collocation

template <lufac::simd::Isa isa>
CollocationKernel collocation_kernel() {
  return {&collocation::solve, &collocation::bound, lufac::simd::LanePacks::width};
}

template CollocationKernel collocation_kernel<lufac::simd::compiled_isa>();

}  // namespace odes::equations
