// Gauss-Legendre collocation with 16 stages, for a smooth model at rounding accuracy. Its steps are five to
// ten times as long as those of Taylor's method, and one sweep of the iteration evaluates all stages at once.
#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <utility>
#include <vector>

#include <odes/detail/gauss/error.hpp>
#include <odes/detail/legendre.hpp>
#include <odes/detail/loop/variable_sizes.hpp>
#include <odes/equations/bounds/bounder.hpp>
#include <odes/equations/collocation/stages.hpp>
#include <odes/equations/collocation/stepper.hpp>
#include <odes/equations/evaluation/lane_evaluator.hpp>

namespace odes::equations {
namespace {

using detail::Attempt, detail::Point, detail::Stride;

class CollocationStepper final : public detail::Stepper<double> {
 public:
  CollocationStepper(detail::Task<double>& task, const CompiledModel& model, std::span<const double> symbols,
                     double last_step)
      : task_(task),
        stages_(model, symbols),
        rows_(stages_.rows()),
        modes_(rows_.size() * s),
        new_modes_(modes_),
        spare_modes_(modes_),
        velocities_(rows_.size()),
        tolerances_(task.size()),
        goals_(task.size()),
        last_change_(task.size()),
        speeds_(task.size()),
        h_(last_step) {}

  /// As if the last step had been taken along the slope.
  detail::Outcome start(Point<double>& point, const detail::Start<double>& /*start*/) override {
    detail::Outcome outcome = task_.first_slope(point, last_change_);
    std::fill(modes_.begin(), modes_.end(), 0);

    for (double& change : last_change_) change *= h_;
    for (std::size_t k = 0; k < rows_.size(); ++k) modes_[k * s] = last_change_[rows_[k].variable];
    has_tried_ = false;
    return outcome;
  }

  Attempt attempt(const Point<double>& from, const Stride<double>& stride,
                  std::span<double> change) override {
    const int sweeps = iterate(from, stride.h, change);
    trouble_ += 1;  // until it is accepted
    if (sweeps == 0)
      return {detail::all_finite<double>(change) ? Status::no_convergence : Status::non_finite};
    for (std::size_t i = 0; i < change.size(); ++i)
      tolerances_[i] = task_.tolerance(i, std::max(std::abs(from.y[i]), std::abs(change[i])));
    double error = strictness_ * estimate_error();
    // Noise in f, such as that of a large t, would shrink the steps without end. An audit tells it from a
    // quick term.
    if (error > harmless_error && error <= 1 && strictness_ == least_strictness && has_flat_tail()) {
      error = harmless_error;
      if (!std::exchange(is_noisy_, true)) steps_to_audit_ = 0;
    } else if (steps_to_audit_ <= 0) {
      is_noisy_ = false;
    }
    error = std::max(error, error_of_fall(from, change));
    if (error <= 1 && (steps_to_audit_ <= 0 || std::abs(stride.h) > unaudited_growth * longest_audited_))
      error = audit(from, change, error, sweeps);
    if (error <= 1) {
      start_ = from.t;
      for (std::size_t k = 0; k < rows_.size(); ++k) velocities_[k] = from.y[rows_[k].variable];
      std::ranges::copy(change, last_change_.begin());
    }
    is_slow_ = sweeps > slow_sweeps;
    return {.error = error,
            .error_order = 2 * s + 1,
            .caution = error <= 1 ? caution - weight_of_lean * lean() : caution,
            .greatest_growth = std::min(greatest_growth, 0.5 + 0.5 * most_profitable_sweeps / sweeps),
            .knows_trend = true};
  }

  void accept() override {
    h_ = new_h_;
    std::swap(modes_, new_modes_);
    has_tried_ = false;
    --steps_to_audit_;
    trouble_ = std::max(trouble_ - (is_slow_ ? 0.5 : 2), 0.0);
  }

  [[nodiscard]] bool is_known_tame() override {
    for (std::size_t k = 0; k < rows_.size(); ++k) {
      // Neither a Legendre polynomial nor (2m + 1) times its integral passes 1.
      const StageRow& row = rows_[k];
      const double* const mode = &modes_[k * s];
      double speed = std::abs(mode[0]), swing = 0;
      for (std::size_t m = 1; m < s; ++m) {
        speed += static_cast<double>(2 * m + 1) * std::abs(mode[m]);
        swing += std::abs(mode[m]);
      }
      speeds_[row.variable] = speed;
      if (row.position == none) continue;
      const double velocity = std::max(std::abs(velocities_[k]), std::abs(velocities_[k] + mode[0])) + swing;
      speeds_[row.position] = std::abs(row.factor * h_) * velocity;
    }
    return stages_.is_tame(start_, h_, speeds_);
  }

  void polynomial(const double& theta, std::span<double> change) override {
    // The modes' polynomials, integrated once and twice.
    std::array<double, s + 1> once{};
    std::array<double, s> twice{theta * theta / 2};
    detail::LegendreRecurrence<double> recurrence(theta);
#pragma GCC unroll 17
    for (double& integral : once) integral = recurrence.next_integral();
#pragma GCC unroll 16
    for (std::size_t m = 1; m < s; ++m) {
      const auto odd = static_cast<double>(2 * m + 1);
      twice[m] = once[m + 1] * (0.5 / (odd + 2)) - once[m - 1] * (0.5 / (odd - 2));
    }
    for (std::size_t k = 0; k < rows_.size(); ++k) {
      const StageRow& row = rows_[k];
      double gain = 0, way = theta * velocities_[k];
      for (std::size_t m = 0; m < s; ++m) {
        gain += once[m] * modes_[k * s + m];
        way += twice[m] * modes_[k * s + m];
      }
      change[row.variable] = gain;
      if (row.position != none) change[row.position] = row.factor * h_ * way;
    }
  }

  /// Between the step's ends the polynomial has only half the digits, so it is the guess for a shorter step.
  bool side_step(const Point<double>& from, const Stride<double>& part, std::span<double> change) override {
    return solve(from, part.h, {modes_, 0, part.h / h_}, spare_modes_, change) > 0;
  }

  [[nodiscard]] std::size_t degree() const override { return 2 * s; }
  [[nodiscard]] bool needs_noise() const override { return false; }
  /// Above 1 after many steps that failed or converged slowly, or when audits have found the estimate blind.
  [[nodiscard]] double stiffness() const override {
    return std::max(trouble_ / most_trouble, strictness_ / most_strictness);
  }

 private:
  static constexpr std::size_t s = collocation_stages;
  /// What is left of the iteration and of the truncation keeps its sign from step to step, unlike a rounding
  /// error. So both are held well below the tolerance.
  static constexpr double goal_in_tolerances = 0.7, least_strictness = 2, caution = 0.75;
  /// These gave the least work on a dozen models. Past so many sweeps, the iteration magnifies its own
  /// rounding.
  static constexpr double weight_of_lean = 0.25, greatest_growth = 1.7, most_profitable_sweeps = 24;
  /// With this, the next step is a quarter longer.
  static constexpr double harmless_error = 1e-9;
  static constexpr double farthest_guess = 4;
  static constexpr int slow_sweeps = 2 * s;
  static constexpr double most_trouble = 16, most_strictness = 1e7;
  static constexpr int steps_per_audit = 64;
  static constexpr double unaudited_growth = 1.2;

  /// A part of a step that has been solved, or of the time after it.
  struct Guess {
    const detail::AlignedVector<double>& modes;
    double start, length;
  };

  int solve(const Point<double>& from, double h, Guess guess, detail::AlignedVector<double>& modes,
            std::span<double> change) {
    const int sweeps =
        stages_.solve({from.t, h, from.y.data(), from.carry.data(), goals_.data(), guess.modes.data(),
                       guess.start, guess.length, modes.data(), change.data()});
    task_.stats.f_calls += s * static_cast<std::size_t>(sweeps);
    return sweeps;
  }

  int iterate(const Point<double>& from, double h, std::span<double> change) {
    const double ratio = h / h_, part = h / std::exchange(new_h_, h);
    for (std::size_t i = 0; i < goals_.size(); ++i) {
      const double tolerance =
          task_.tolerance(i, std::max(std::abs(from.y[i]), std::abs(ratio * last_change_[i])));
      goals_[i] = std::max(goal_in_tolerances * tolerance, std::numeric_limits<double>::min());
    }
    // After a short step, as onto a target, the higher modes are mostly rounding errors.
    for (std::size_t m = 0; ratio > farthest_guess && m < modes_.size(); ++m)
      modes_[m] = m % s < 2 ? modes_[m] : 0;
    // A step that was too long is the best guess for a shorter one.
    const int sweeps =
        solve(from, h, has_tried_ && part <= 1 ? Guess{new_modes_, 0, part} : Guess{modes_, 1, ratio},
              new_modes_, change);
    has_tried_ = sweeps > 0;
    return sweeps;
  }

  [[nodiscard]] double estimate_error() {
    double worst = 0;
    for (std::size_t k = 0; k < rows_.size(); ++k) {
      const StageRow& row = rows_[k];
      const double mode = detail::unseen_mode<double>({&new_modes_[k * s], s});
      if (mode == 0) continue;
      double error = mode / tolerances_[row.variable];
      if (row.position != none)
        error = std::max(error, mode * std::abs(row.factor * new_h_) / (4 * tolerances_[row.position]));
      if (error > worst) worst_row_ = k;
      worst = std::max(worst, error);
    }
    return worst;
  }

  /// Whether the last modes fall far too slowly for an error as small as theirs.
  [[nodiscard]] bool has_flat_tail() const {
    const double* const mode = &new_modes_[worst_row_ * s];
    const auto pair_before = [&](std::size_t m) { return std::abs(mode[m - 2]) + std::abs(mode[m - 1]); };
    return 16 * pair_before(s) > pair_before(s - 4) && pair_before(s) < 1e-9 * pair_before(2);
  }

  /// From -1 to 1, as the nearest singularity of f lies behind the last attempt, beside it or ahead. A pole
  /// makes the modes fall as rho^-m cos(m theta + phi), and this fits cos(theta) to the last four (Trefethen,
  /// Approximation Theory and Approximation Practice, chapter 8).
  [[nodiscard]] double lean() const {
    constexpr double rho = 3.4;  // at which mode 2s is rounding
    const double* const mode = &new_modes_[worst_row_ * s + s - 4];
    const double a = mode[0] / rho, b = mode[1], c = mode[2] * rho, d = mode[3] * (rho * rho);
    const double cosine = 2 * (b * (a + c) + c * (b + d)) / (a * a + 3 * (b * b + c * c) + d * d);
    return std::isfinite(cosine) ? cosine : 0;
  }

  /// A step's errors are a part of a variable's largest size in it. So it may not take one far down, from
  /// where it might grow again. One that only passes through 0 still has its slope.
  [[nodiscard]] double error_of_fall(const Point<double>& from, std::span<const double> change) const {
    constexpr double deepest_fall = 24, harmless_fall = 4;
    double fall = 0;
    const auto look_at = [&](std::size_t i, double last_slope) {
      const double size = std::max(std::abs(from.y[i] + change[i]), std::abs(last_slope) / 2);
      fall = std::max(fall, std::abs(from.y[i]) / (size + detail::least_size<double>()));
    };
    for (std::size_t k = 0; k < rows_.size(); ++k) {
      const StageRow& row = rows_[k];
      if (row.position != none)
        look_at(row.position, row.factor * new_h_ * (from.y[row.variable] + change[row.variable]));
      if (std::abs(from.y[row.variable]) <=
          harmless_fall * std::abs(from.y[row.variable] + change[row.variable]))
        continue;
      double slope = 0;
      for (std::size_t m = 0; m < s; ++m) slope += static_cast<double>(2 * m + 1) * new_modes_[k * s + m];
      look_at(row.variable, slope);
    }
    // Its logarithm grows as h.
    return fall <= harmless_fall ? 0 : std::pow(std::log(fall) / std::log(deepest_fall), 2 * s + 1);
  }

  /// The estimate cannot see a weak and quick term of f under a strong and slow one. Two half steps do.
  double audit(const Point<double>& from, std::span<double> change, double estimate, int sweeps) {
    constexpr double rounding = 16;  // tolerances
    const double half = new_h_ / 2;
    std::vector<double> first(change.size()), second(change.size());
    bool has_converged = solve(from, half, {new_modes_, 0, 0.5}, spare_modes_, first) > 0;
    Point<double> middle(from.t + half, from.y);
    for (std::size_t i = 0; i < change.size(); ++i) {
      middle.y[i] += first[i];
      middle.carry[i] = (from.y[i] - middle.y[i]) + first[i] + from.carry[i];
    }
    has_converged = solve(middle, half, {new_modes_, 0.5, 0.5}, spare_modes_, second) > 0 && has_converged;
    const auto worst_miss = [&] {
      double worst = 0;
      for (std::size_t i = 0; i < change.size(); ++i)
        worst = std::max(worst, std::abs(first[i] + second[i] - change[i]) / tolerances_[i]);
      return worst;
    };
    if (worst_miss() > rounding) {
      allow_for_noise(from, change);
      allow_for_noise(middle, change);
    }
    if (const double error = worst_miss(); error > rounding || !has_converged) {
      steps_to_audit_ = 0;
      // After many sweeps the miss may be the iteration's, which a shorter step mends.
      if (sweeps <= most_profitable_sweeps)
        strictness_ = std::min(strictness_ * std::max(2 * error / std::max(estimate, 1e-3), 2.0), 1e100);
      return std::max(error, 2.0);
    }
    steps_to_audit_ = steps_per_audit;
    longest_audited_ = std::max(longest_audited_, std::abs(new_h_));
    strictness_ = std::max(0.98 * strictness_, least_strictness);
    // The kernel's registers must hold this step's stages again, for is_known_tame.
    if (stages_.has_features()) solve(from, new_h_, {new_modes_, 0, 1}, spare_modes_, first);
    return estimate;
  }

  /// Each stage has a rounding error of its own, such as that of a large t.
  void allow_for_noise(const Point<double>& point, std::span<const double> change) {
    std::vector<double> sizes(change.size());
    for (std::size_t i = 0; i < sizes.size(); ++i) sizes[i] = std::abs(point.y[i]) + std::abs(change[i]);
    const std::vector<double> terms = task_.terms_of_f(point.t, point.y, sizes);
    for (const StageRow& row : rows_) {
      const double noise = rounding_unit * std::abs(new_h_) * terms[row.variable] / 4;
      tolerances_[row.variable] = std::max(tolerances_[row.variable], noise);
      if (row.position != none)
        tolerances_[row.position] =
            std::max(tolerances_[row.position], std::abs(row.factor * new_h_) * noise);
    }
  }

  detail::Task<double>& task_;
  ModelStages stages_;
  const std::vector<StageRow>& rows_;
  /// The Legendre modes of h f, row by row: along the accepted step, the last attempt, and any other.
  detail::AlignedVector<double> modes_, new_modes_, spare_modes_;
  /// Each row's variable at the accepted step's start.
  std::vector<double> velocities_;
  std::vector<double> tolerances_, goals_, last_change_, speeds_;
  double start_ = 0, h_, new_h_ = 0;
  /// By which the estimate of the error is multiplied.
  double strictness_ = least_strictness;
  double longest_audited_ = 0, trouble_ = 0;
  std::size_t worst_row_ = 0;
  int steps_to_audit_ = 0;
  bool is_slow_ = false;
  /// Whether a flat tail has been audited, and may pass for noise.
  bool is_noisy_ = false;
  /// Whether new_modes_ are those of an attempt from the present point.
  bool has_tried_ = false;
};

}  // namespace

std::unique_ptr<detail::Stepper<double>> make_collocation(detail::Task<double>& task,
                                                          const CompiledModel& model,
                                                          std::span<const double> symbols, double last_step) {
  if (!model.system.switches.empty() || !task.options.events.empty() || !task.problem.events.empty() ||
      model.f.largest_matrix > LaneEvaluator::largest_matrix)
    return nullptr;
  return std::make_unique<CollocationStepper>(task, model, symbols, last_step);
}

}  // namespace odes::equations
