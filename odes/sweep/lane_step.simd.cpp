#include <odes/detail/expansion.hpp>
#include <odes/equations/evaluation/ranges_lanes.hpp>
#include <odes/sweep/lane_series.hpp>

namespace odes::equations {
namespace {

using lufac::simd::LaneMask;
using Bits = lufac::simd::Vector<std::uint64_t>;
constexpr std::size_t width = lufac::simd::LanePacks::width;
constexpr double epsilon = 0x1p-52;

std::uint32_t bits_of(LaneMask mask) {
  std::uint32_t bits = 0;
  if (!lufac::simd::any(mask)) return bits;
  for (std::size_t k = 0; k < width; ++k) bits |= mask[k] != 0 ? 1U << k : 0U;
  return bits;
}

/// A double's bits, read as an integer, are its logarithm to within 0.09 (Mitchell, IRE Transactions on
/// Electronic Computers 11, 1962). That is good enough for the length of a step.
Lanes rough_log2(Lanes x) {
  const Bits fixed_point = reinterpret_cast<Bits>(x.v) >> 20 | reinterpret_cast<Bits>(Lanes(0x1p52).v);
  return (Lanes(reinterpret_cast<decltype(x.v)>(fixed_point)) - 0x1p52) * 0x1p-32 - 1023;
}

Lanes rough_exp2(Lanes x) {
  const Lanes fixed_point = (x + (1023 - 0.0861)) * 0x1p32 + 0x1p52;
  return Lanes(reinterpret_cast<decltype(x.v)>(reinterpret_cast<Bits>(fixed_point.v) << 20));
}

/// As for one run; see tameness.hpp.
LaneMask is_tame(Feature::Kind kind, const LaneRange& x) {
  if (kind >= Feature::Kind::denominator) return x.radius.v <= (0.94 * abs(x.middle)).v;
  const LaneMask is_far = kind == Feature::Kind::transition ? (abs(x.middle) - x.radius).v > transition_range
                                                            : x.high().v < -exponent_range;
  return is_far || x.radius.v < widest_swing / 2;
}

/// One number in every lane of both packs.
struct Term {
  static_assert(lane_packs == 2);

  friend Term operator+(const Term& a, const Term& b) {
    return {a.pack[0] + b.pack[0], a.pack[1] + b.pack[1]};
  }
  friend Term operator-(const Term& a, const Term& b) {
    return {a.pack[0] - b.pack[0], a.pack[1] - b.pack[1]};
  }
  friend Term operator*(const Term& a, const Term& b) {
    return {a.pack[0] * b.pack[0], a.pack[1] * b.pack[1]};
  }
  friend Term operator/(const Term& a, const Term& b) {
    return {a.pack[0] / b.pack[0], a.pack[1] / b.pack[1]};
  }
  friend Term operator*(const Term& a, Lanes b) { return {a.pack[0] * b, a.pack[1] * b}; }
  friend Term operator-(const Term& a) { return {Lanes(-a.pack[0].v), Lanes(-a.pack[1].v)}; }
  friend Term multiply_add(const Term& a, const Term& b, const Term& c) {
    return {multiply_add(a.pack[0], b.pack[0], c.pack[0]), multiply_add(a.pack[1], b.pack[1], c.pack[1])};
  }

  friend void add_product(Term& sum, const Term& a, const Term& b) { sum = multiply_add(a, b, sum); }

  // Pack by pack, or GCC would copy through memory.
  Term() = default;
  Term(Lanes low, Lanes high) : pack{low, high} {}
  Term(const Term& other) : pack{other.pack[0], other.pack[1]} {}
  // NOLINTNEXTLINE(bugprone-unhandled-self-assignment): it only copies numbers
  Term& operator=(const Term& other) {
    pack[0].v = other.pack[0].v;
    pack[1].v = other.pack[1].v;
    return *this;
  }
  ~Term() = default;

  Lanes pack[lane_packs];
};

struct TermMemory {
  using Term = equations::Term;

  static constexpr std::size_t lanes() { return lane_packs * width; }
  static Term zero() { return {0.0, 0.0}; }
  static Term load(const double* place) { return *reinterpret_cast<const Term*>(place); }
  static void store(double* place, const Term& value) { *reinterpret_cast<Term*>(place) = value; }
  static Term select(const Term& condition, const Term& a, const Term& b) {
    return {where(condition.pack[0].v == 0, b.pack[0], a.pack[0]),
            where(condition.pack[1].v == 0, b.pack[1], a.pack[1])};
  }

  /// GCC would rather load a term again than keep it in registers, and loads are what limits a convolution.
  [[gnu::always_inline]] static Term held(const Term& term) {
    auto low = term.pack[0].v, high = term.pack[1].v;
#if defined(__x86_64__) && !defined(__clang__)
    asm("" : "+v"(low), "+v"(high));
#endif
    return {Lanes(low), Lanes(high)};
  }
};

Term* series_of(const LaneStepJob& job, std::size_t series) {
  return reinterpret_cast<Term*>(job.terms[series]);
}

/// One pack's part in a step, but for the expansion.
class Pack {
 public:
  Pack(const LaneStepJob& job, std::size_t number)
      : job_(job),
        rows_(job.rows),
        number_(number),
        row_(reinterpret_cast<Lanes*>(job.memory) + number * job.rows.all) {}

  /// Finds the constant terms, among which is f, where the lanes stand.
  void evaluate() const {
    const LaneProgram& program = job_.constant_terms;
    Lanes* const r = row_ + rows_.registers;
    if (program.time != none) r[program.time] = row_[LaneRows::t];
    for (std::size_t k = 0; k < program.state_count; ++k)
      r[program.states[k].slot] = row_[rows_.y + program.states[k].from];
    interpret<LaneMath>(program.code, r, row_ + rows_.swaps, row_ + rows_.branches);
  }

  /// Starts each series. Every order solves with the same matrices, so their factors give their inverses.
  [[gnu::flatten]] void seed() const {
    for (std::size_t k = 0; k < job_.seed_count; ++k) term(job_.seeds[k], 0) = constant_term(job_.seeds[k]);
    if (job_.time != none) term(job_.time, 1) = scale();
    for (std::size_t k = 0; k < job_.factor_count; ++k) {
      const auto& [place, sign, series] = job_.factors[k];
      reinterpret_cast<Term*>(place)->pack[number_] = sign * constant_term(series);
    }
    constexpr std::size_t largest = LaneEvaluator::largest_matrix;
    Slot unit_vectors[2 * largest]{};
    unit_vectors[largest] = 1;
    const Lanes zero_and_one[] = {0.0, 1.0};
    for (std::size_t s = 0; s < job_.system_count; ++s) {
      const Instruction& matrix = *job_.systems[s].factoring;
      auto* const inverse = reinterpret_cast<Term*>(job_.systems[s].inverse);
      for (std::size_t j = 0; j < matrix.b; ++j) {
        Lanes column[largest];
        LaneMath::solve(matrix.b, row_ + rows_.registers + matrix.to, row_ + rows_.swaps + matrix.c,
                        zero_and_one, unit_vectors + largest - j, column);
        for (std::size_t i = 0; i < matrix.b; ++i) inverse[i + j * matrix.b].pack[number_] = column[i];
      }
    }
  }

  [[nodiscard]] Lanes scale() const { return row_[LaneRows::scale]; }

  /// A lane whose terms have overflowed stays where it is, and tries again with a smaller scale.
  void choose_step() {
    const std::size_t order = job_.order;
    Lanes last = 0.0, last_but_one = 0.0, zero = 0.0;
    for (std::size_t i = 0; i < job_.n; ++i) {
      const Lanes peak = row_[rows_.peaks + i] = larger(abs(term(i, 0)), row_[rows_.peaks + i]);
      Lanes& first = row_[rows_.first_sizes + i];
      first = where(peak.v >= first.v, 0.0, first);
      if (job_.families[i] < job_.n) size_row(i) = larger(larger(peak, first), size_row(i));
    }
    for (std::size_t i = 0; i < job_.n; ++i) {
      const Lanes size = larger(abs(term(i, 0)), larger(abs(term(i, 1)), abs(term(i, 2))));
      const Lanes weight = 1 / (row_[rows_.allowed + i] = tolerance(i, size) + 1e-300);
      last = larger(last, abs(term(i, order)) * weight);
      last_but_one = larger(last_but_one, abs(term(i, order - 1)) * weight);
      zero = multiply_add(term(i, order), 0.0, zero);
    }
    moves_ = zero.v == 0;
    // As detail::log2_longest_step. A longer stretch might rest on terms that have underflowed.
    const Lanes stretch = smaller(rough_log2(last) * (-1.0 / static_cast<double>(order)),
                                  rough_log2(last_but_one) * (-1.0 / static_cast<double>(order - 1)));
    const Lanes natural =
        smaller(scale() * where(moves_, rough_exp2(smaller(stretch, 8.0)), 0x1p-24), row_[LaneRows::ceiling]);
    const Lanes t = row_[LaneRows::t_before] = row_[LaneRows::t];
    const Lanes t_next = smaller(t + smaller(natural, row_[LaneRows::longest]), row_[LaneRows::t_end]);
    row_[LaneRows::t] = where(moves_, t_next, t);
    s_ = (row_[LaneRows::t] - t) / scale();
    has_stalled_ = !(natural.v > (64 * epsilon * abs(t) + 1e-200).v) || (moves_ && t_next.v == t.v);
    row_[LaneRows::last_scale] = scale();
    row_[LaneRows::scale] = natural;
    row_[LaneRows::longest] = row_[LaneRows::ceiling];
  }

  /// Where the bounds on the path over the step do not rule out every event, switch and narrow feature.
  [[nodiscard]] LaneMask is_eventful() const {
    const LaneProgram& screen = job_.screen;
    if (screen.result_count == 0) return LaneMask{};
    auto* const r = reinterpret_cast<LaneRange*>(row_ + rows_.ranges);
    const auto widened = [](LaneRange x) {
      return LaneRange(x.middle, 1.001 * x.radius + where(x.radius.v == 0, 0.0, 8 * epsilon * abs(x.middle)));
    };
    if (screen.time != none)
      r[screen.time] = widened(LaneRange::between(row_[LaneRows::t_before], row_[LaneRows::t]));
    for (std::size_t k = 0; k < screen.state_count; ++k) {
      const auto& [slot, i] = screen.states[k];
      // The path keeps near its chord: no power of theta from 0 to 1 is further than 1 from theta, nor the
      // square than 1/4.
      Lanes rest = 0.0, bend = 0.0;
      for (std::size_t j = job_.order; j >= 3; --j) {
        rest = multiply_add(rest, s_, term(i, j));
        bend = multiply_add(bend, s_, abs(term(i, j)));
      }
      const Lanes half_rise = 0.5 * s_ * (term(i, 1) + s_ * (term(i, 2) + s_ * rest));
      r[slot] = widened({term(i, 0) + row_[rows_.turns + i] * two_pi + half_rise,
                         abs(half_rise) + s_ * s_ * (0.25 * abs(term(i, 2)) + s_ * bend)});
    }
    interpret<RangeMath, LaneRange>(screen.code, r, row_, nullptr);
    LaneMask is_clear = ~LaneMask{};
    const std::size_t watches = screen.result_count - job_.feature_count;
    for (std::size_t k = 0; k < watches; ++k) {
      const LaneRange& x = r[screen.results[k]];
      is_clear &= k < job_.margin_count ? abs(x.middle).v > x.radius.v || (x.radius.v == 0 && x.middle.v == 0)
                                        : x.radius.v == 0;
    }
    for (std::size_t k = 0; k < job_.feature_count; ++k)
      is_clear &= is_tame(job_.features[k].kind, r[screen.results[watches + k]]);
    return moves_ && !is_clear;
  }

  /// The step, in units of the scale.
  [[nodiscard]] Lanes length() const { return s_; }

  /// Adds the sum of variable i's series, as detail::CompensatedSum does. Both arguments lack a factor of the
  /// length.
  void advance(std::size_t i, Lanes value, Lanes slope) const {
    row_[rows_.slope + i] = slope * s_;
    const Lanes y = row_[rows_.y_before + i] = row_[rows_.y + i];
    const Lanes change =
        where(moves_, value * s_, 0.0) + (row_[rows_.carry_before + i] = row_[rows_.carry + i]);
    Lanes sum = y + change;
    const Lanes added = sum - y;
    Lanes carry = (y - (sum - added)) + (change - added);
    row_[rows_.turns_before + i] = row_[rows_.turns + i];
    if (job_.is_angle[i] != 0) {
      const Lanes turns = (sum * (1 / two_pi) + 0x1.8p52) - 0x1.8p52;
      sum = multiply_add(turns, -two_pi, sum);
      carry = multiply_add(turns, -two_pi_rest, carry);
      row_[rows_.turns + i] = row_[rows_.turns + i] + turns;
    }
    row_[rows_.y + i] = sum;
    row_[rows_.carry + i] = carry;
  }

  /// The test of TaylorStepper::defect: the polynomial must meet the equations at the end of the step.
  [[nodiscard]] LaneMask is_in_trouble() const {
    const Lanes h = row_[LaneRows::t] - row_[LaneRows::t_before];
    const double tolerances = detail::truncation_margin * static_cast<double>(job_.order);
    LaneMask fits = ~LaneMask{};
    for (std::size_t i = 0; i < job_.n; ++i) {
      const Lanes size = abs(row_[rows_.y + i]);
      const Lanes slope = row_[rows_.slope + i];
      const Lanes explained = tolerances * larger(row_[rows_.allowed + i], tolerance(i, size)) +
                              detail::rounding_margin * epsilon * (size + abs(slope));
      fits &= abs(h * constant_term(job_.f[i]) - slope).v <= explained.v && size.v < 1e300;
    }
    return has_stalled_ || (moves_ && !fits);
  }

  [[nodiscard]] LaneMask is_at_end() const { return row_[LaneRows::t].v == row_[LaneRows::t_end].v; }

 private:
  static constexpr double two_pi = 2 * std::numbers::pi;
  static constexpr double two_pi_rest = 2.4492935982947064e-16;

  [[nodiscard]] Lanes& term(std::size_t series, std::size_t k) const {
    return series_of(job_, series)[k].pack[number_];
  }
  [[nodiscard]] Lanes constant_term(Slot series) const {
    return row_[rows_.registers + job_.constant_terms.results[series]];
  }
  [[nodiscard]] Lanes& size_row(std::size_t i) const {
    return row_[rows_.sizes + (job_.families[i] < i ? job_.families[i] : i)];
  }
  [[nodiscard]] Lanes tolerance(std::size_t i, Lanes size) const {
    const Lanes own = row_[LaneRows::own_atol] * larger(row_[rows_.first_sizes + i], size_row(i));
    return multiply_add(size, row_[LaneRows::rtol], smaller(own, row_[LaneRows::atol]));
  }

  const LaneStepJob& job_;
  const LaneRows& rows_;
  std::size_t number_;
  Lanes* row_;
  Lanes s_ = 0.0;
  LaneMask moves_{}, has_stalled_{};
};

[[gnu::noinline]] void expand(const LaneStepJob& job) {
  TermMemory memory;
  for (std::size_t k = 1; k <= job.order; ++k) LaneSeries(job, memory, k).find_order(k);
}

LaneNews step(const LaneStepJob& job, std::uint32_t changed) {
  Pack packs[] = {{job, 0}, {job, 1}};
  for (std::size_t p = 0; p < lane_packs; ++p) {
    if ((changed >> p * width & ((1U << width) - 1)) != 0) packs[p].evaluate();
    packs[p].seed();
  }
  TermMemory::store(job.scale, {packs[0].scale(), packs[1].scale()});
  job.machine_code != nullptr ? job.machine_code() : expand(job);
  LaneNews news{0, 0, 0};
  for (Pack& pack : packs) pack.choose_step();
  for (std::size_t p = 0; p < lane_packs; ++p) {
    news.eventful |= bits_of(packs[p].is_eventful()) << p * width;
  }
  const Term s{packs[0].length(), packs[1].length()};
  for (std::size_t i = 0; i < job.n; ++i) {
    const Term* const terms = series_of(job, i);
    Term value{0.0, 0.0};
    Term slope = value;
    for (std::size_t k = job.order; k > 0; --k) {  // Horner's rule
      value = multiply_add(value, s, terms[k]);
      slope = multiply_add(slope, s, value);
    }
    packs[0].advance(i, value.pack[0], slope.pack[0]);
    packs[1].advance(i, value.pack[1], slope.pack[1]);
  }
  for (const Pack& pack : packs) pack.evaluate();
  for (std::size_t p = 0; p < lane_packs; ++p) {
    news.in_trouble |= bits_of(packs[p].is_in_trouble()) << p * width;
    news.at_end |= bits_of(packs[p].is_at_end()) << p * width;
  }
  return news;
}

}  // namespace

template <lufac::simd::Isa isa>
LaneStepKernel lane_step_kernel() {
  return {width, &step};
}

template LaneStepKernel lane_step_kernel<lufac::simd::compiled_isa>();

}  // namespace odes::equations
