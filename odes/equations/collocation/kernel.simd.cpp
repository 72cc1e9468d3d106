#include <bit>
#include <utility>

#include <odes/equations/collocation/kernel.hpp>
#include <odes/equations/collocation/stage_lanes.hpp>
#include <odes/equations/evaluation/ranges_lanes.hpp>

namespace odes::equations {
namespace collocation {
namespace {

using lufac::simd::LanePacks;
constexpr std::size_t s = collocation_stages;

/// After a move of so many goals, about one is left. Positions alone converge more quickly.
constexpr double near_way = 8, near_way_of_positions = 24;
/// From here on, what counts as near doubles after each sweep that gets no further, if only rounding can be
/// the cause.
constexpr int sweeps_to_stall = 24, most_doublings = 6;
constexpr int most_sweeps = 4 * s;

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

/// Lane k gets lane k + by.
template <std::size_t by>
Lanes turned(Lanes x) {
  return [x]<std::size_t... k>(std::index_sequence<k...>) {
    return Lanes(lufac::simd::Vector<double>{x.v[(k + by) % LanePacks::width]...});
  }
  (std::make_index_sequence<LanePacks::width>());
}

/// A x, for a matrix that is stored by diagonals.
[[gnu::always_inline]] inline Stages product(const double* A, const Stages& x) {
  constexpr std::size_t chains = overlapping_sums / Stages::packs;
  Stages sums[chains];
  [&]<std::size_t... j>(std::index_sequence<j...>) __attribute__((always_inline)) {
    const auto add = [&](std::size_t k, Lanes part) __attribute__((always_inline)) {
      sums[k % chains] = k < chains
                             ? Stages::of([part](Lanes a) { return a * part; }, as_stages(A)[k])
                             : Stages::of([part](Lanes a, Lanes sum) { return multiply_add(a, part, sum); },
                                          as_stages(A)[k], sums[k % chains]);
    };
    (add(j, turned<j / Stages::packs>(x.pack[j % Stages::packs])), ...);
  }
  (std::make_index_sequence<s>());
#pragma GCC unroll 4
  for (std::size_t k = chains; k-- > 1;) sums[k - std::bit_floor(k)] = sums[k - std::bit_floor(k)] + sums[k];
  return sums[0];
}

void run(const CollocationJob& job, const Instruction* begin, const Instruction* end) {
  interpret<StageMath>({job.code.all, begin, end, job.code.lists}, as_stages(job.registers),
                       as_stages(job.swaps), static_cast<const Stages*>(nullptr));
}

class Iteration {
 public:
  Iteration(const CollocationJob& job, const CollocationStep& step)
      : job_(job), step_(step), r_(as_stages(job.registers)), rows_(as_stages(job.work)) {
    const StageTableau& tableau = job.tableau;
    const Stages c = *as_stages(tableau.c.high);
    if (job.first_position > 0) scale_matrix(tableau.a, job.terms->once);
    if (job.first_position < job.input_count) scale_matrix(tableau.a_twice, job.terms->twice);
    job.terms->near = job.first_position > 0 ? near_way : near_way_of_positions;
    if (job.time != none) {
      r_[job.time] = multiply_add(c, step.h, step.t);
      run(job, job.timed.begin, job.timed.end);
    }
    for (std::size_t k = 0; k < job.input_count; ++k) {
      const auto [i, row, stage, rate] = job.inputs[k];
      InputTerms& input = job.input_terms[k];
      Stages offset = step.carry[i];
      if (k >= job.first_position) {
        const std::uint32_t v = job.rows[row].variable;
        input.scale = job.rows[row].factor * step.h;
        offset = multiply_add(
            multiply_add(c, step.y[v], multiply_add(*as_stages(tableau.c.low), step.y[v], c * step.carry[v])),
            input.scale, offset);
      }
      *as_stages(input.offset) = offset;
      input.y = step.y[i];
      input.per_goal = 1 / step.goal[i];
    }
  }

  /// Makes the first stages from the earlier step's polynomial.
  void guess() {
    guess_rates();
    for (std::size_t k = 0; k < job_.input_count; ++k)
      r_[job_.inputs[k].stage] = stages_from(k, rows_[job_.inputs[k].row]);
  }

  int solve() {
    double least_way = __builtin_inf();
    for (int sweeps = 0, doublings = 0; sweeps < most_sweeps && doublings <= most_doublings;) {
      const int most = sweeps == 0 ? sweeps_to_stall : 1;
      const int count = job_.machine_code != nullptr ? job_.machine_code(most) : 0;
      sweeps += count > 0 ? count : sweep_until_near(most);
      const Lanes ways = LanePacks::load(job_.terms->way);
      if (is_near(ways)) return sweeps + 1;
      const double way = LanePacks::largest(ways);
      if (way >= least_way && way < near_way * (1 << most_doublings)) {
        job_.terms->near *= 2;
        ++doublings;
      }
      least_way = way < least_way ? way : least_way;
    }
    return 0;
  }

  void finish() {
    const Stages hb = scaled(job_.tableau.b, step_.h), hb_twice = scaled(job_.tableau.b_twice, step_.h);
    for (std::size_t k = 0; k < job_.row_count; ++k) {
      const StageRow& row = job_.rows[k];
      const Stages parts = hb * r_[row.rate];
      as_stages(step_.modes)[k] = product(job_.tableau.modes, parts);
      step_.change[row.variable] = sum_of(parts);
      if (row.position == none) continue;
      const double mean =
          step_.y[row.variable] + (step_.carry[row.variable] + sum_of(hb_twice * r_[row.rate]));
      step_.change[row.position] = row.factor * step_.h * mean;
    }
  }

 private:
  [[nodiscard]] bool is_near(Lanes way) const { return !lufac::simd::any(~(way.v <= job_.terms->near)); }

  void scale_matrix(SplitNumbers matrix, double* to) const {
    const double h = step_.h;
#pragma GCC unroll 16
    for (std::size_t j = 0; j < s; ++j) as_stages(to)[j] = scaled(matrix, h, j);
  }

  void guess_rates() {
    Stages values[s];
    const Stages u = multiply_add(*as_stages(job_.tableau.c.high), 2 * step_.length, 2 * step_.start - 1);
    Stages previous = 0.0, value = 1.0;
#pragma GCC unroll 16
    for (std::size_t m = 0; m < s; ++m) {  // Bonnet's recurrence, for (2m + 1) P_m
      const auto n = static_cast<double>(m);
      values[m] = value;
      value = multiply_add(u * ((2 * n + 3) / (n + 1)), value,
                           previous * (-n * (2 * n + 3) / ((n + 1) * (2 * n - 1))));
      previous = values[m];
    }
    const double per_length = step_.length / step_.h;
    for (std::size_t k = 0; k < job_.row_count; ++k) {
      const double* const mode = step_.earlier_modes + k * s;
      Stages sums[2] = {mode[0], values[1] * mode[1]};
#pragma GCC unroll 16
      for (std::size_t m = 2; m < s; ++m) sums[m % 2] = multiply_add(values[m], mode[m], sums[m % 2]);
      rows_[k] = (sums[0] + sums[1]) * per_length;
    }
  }

  [[nodiscard, gnu::always_inline]] Stages stages_from(std::size_t k, const Stages& f) const {
    const InputTerms& input = job_.input_terms[k];
    const Stages& offset = *as_stages(input.offset);
    const bool is_position = k >= job_.first_position;
    const Stages sum = product(is_position ? job_.terms->twice : job_.terms->once, f);
    return (is_position ? multiply_add(sum, input.scale, offset) : sum + offset) + input.y;
  }

  /// The machine code does the same, to the bit.
  int sweep_until_near(int most) {
    for (int count = 0;; ++count) {
      run(job_, job_.code.begin, job_.code.end);
      if (count == most) return count;
      Lanes way = 0.0;
      for (std::size_t k = 0; k < job_.input_count; ++k) {
        const Stages stages = stages_from(k, r_[job_.inputs[k].rate]);
        Stages& old = r_[job_.inputs[k].stage];
        for (std::size_t p = 0; p < Stages::packs; ++p)
          way = LanePacks::larger(way, abs((stages.pack[p] - old.pack[p]) * job_.input_terms[k].per_goal));
        old = stages;
      }
      LanePacks::store(job_.terms->way, way);
      if (is_near(way)) most = count + 1;
    }
  }

  const CollocationJob& job_;
  const CollocationStep& step_;
  Stages* r_;
  /// The guess of each row's f.
  Stages* rows_;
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
  return {&collocation::solve, &collocation::bound, &collocation::run, lufac::simd::LanePacks::width};
}

template CollocationKernel collocation_kernel<lufac::simd::compiled_isa>();

}  // namespace odes::equations
