#include <algorithm>
#include <cmath>
#include <cstdint>
#include <random>
#include <utility>

#include <lufac/detail/reflector.hpp>
#include <odes/analysis/fit.hpp>
#include <odes/analysis/fit_quality.hpp>
#include <odes/analysis/sensitivities.hpp>

namespace odes {
namespace analysis {
namespace {

using View = Measurements::View;

double length_of(const Minimum& minimum) { return lufac::detail::norm2(minimum.at.r); }

/// Looks for the least of the minima.
class FitSearch {
 public:
  FitSearch(Measurements& data, const FitRequest& request) : data_(data), all_(data.points().size()) {
    for (std::size_t j = 0; j < request.free.size(); ++j) {
      search_.lower.push_back(request.free[j].lower);
      search_.upper.push_back(request.free[j].upper);
      search_.sizes.push_back(std::abs(data.guess()[j]));
      is_start_.push_back(request.free[j].name.ends_with(')'));
    }
    // A sketch would blur what is only a ripple on a large value.
    for (const Measurements::Point& point : data.points())
      is_ripple_ =
          is_ripple_ || std::abs(point.weight * point.value) > 1e3 * data.columns()[point.column].spread;
  }

  /// Nothing if no run gets through the data.
  std::optional<Minimum> run() && {
    constexpr std::size_t enough_to_judge = 100;
    consider(grown(data_.guess(), 0));
    // All the data at once may lead elsewhere, and a few residuals may look good at a false minimum.
    if (!is_good() || all_ < enough_to_judge)
      consider(descend(data_.guess(), {all_, !is_ripple_}, sketch_tolerance, sketch_trials));
    try_other_guesses();
    if (!best_) return {};
    work_limit_ = UINT64_MAX;
    const auto affordable = static_cast<int>(spare_work / (data_.work / data_.runs + 1));
    return descend(with_guessed_signs(best_->x), {all_, false}, Search().tolerance,
                   std::clamp(affordable, 2 * sketch_trials, Search().most_trials));
  }

 private:
  static constexpr double sketch_tolerance = 5e-3;
  static constexpr int sketch_trials = 60;
  /// For the other guesses, and again for the last descent. It is worth about ten seconds.
  static constexpr std::uint64_t spare_work = 60'000'000;

  std::optional<Minimum> descend(const Vector& x, const View& view, double tolerance, int trials,
                                 const Vector& anchor = {}) {
    if (data_.work > work_limit_) return {};
    if (anchor.empty() && !detail::all_finite<double>(data_.misses(x, view))) return {};
    std::optional<Residuals> first = data_.residuals(x, view);
    if (!first) return {};
    const double pull = anchor.empty() ? 0 : noise_in(*first);
    const auto function = [&](Values trial) {
      std::optional<Residuals> found = data_.work > work_limit_ ? std::nullopt : data_.residuals(trial, view);
      if (found && pull > 0) tether(trial, anchor, pull, *found);
      return found;
    };
    if (pull > 0) tether(x, anchor, pull, *first);
    search_.tolerance = tolerance;
    search_.most_trials = trials;
    return minimise(function, {x, std::move(*first)}, search_);
  }

  /// What a linear fit would leave of each residual.
  static double noise_in(const Residuals& at) {
    const ScaledJacobian J(at.J);
    const Vector c = J.qr.rotated(at.r);
    const Values rest = Values(c).subspan(J.qr.rank(at.rank_tolerance));
    return rest.empty() ? 0 : lufac::detail::norm2(rest) / std::sqrt(static_cast<double>(rest.size()));
  }

  /// The first rows alone would let what they hardly show run wild. So each guess counts as one more
  /// measurement, that is as uncertain as it is large.
  static void tether(Values x, const Vector& anchor, double noise, Residuals& at) {
    const std::size_t m = at.r.size();
    lufac::Matrix<double> J(m + x.size(), x.size());
    for (std::size_t j = 0; j < x.size(); ++j) {
      std::copy_n(&at.J(0, j), m, &J(0, j));
      J(m + j, j) = anchor[j] == 0 ? 0 : noise / std::abs(anchor[j]);
      at.r.push_back(J(m + j, j) * (x[j] - anchor[j]));
    }
    at.J = std::move(J);
  }

  /// Fits the first points, and then as many more as that fit nearly foretells, and so on. Over a long span a
  /// wrong guess falls out of step with the data, and the sum of squares has a minimum at each slip.
  std::optional<Minimum> grown(const Vector& guess, std::size_t least_count) {
    constexpr double stage_tolerance = 0.2;
    constexpr int stage_trials = 15;
    View view{std::max(least_count, 2 * guess.size() + data_.columns().size() + 1), !is_ripple_, true};
    Vector x = guess;
    while (view.count < all_) {
      std::optional<Minimum> stage = descend(x, view, stage_tolerance, stage_trials, guess);
      if (!stage) break;
      x = stage->x;
      // Chaos magnifies a sketch's error as it does a change of the unknowns.
      for (std::size_t j = 0; j < x.size(); ++j)
        view.is_sketch = view.is_sketch && std::abs(stage->at.J(view.count - 1, j) * x[j]) < 1e3;
      const std::size_t next = next_count(x, view);
      if (next == view.count) break;
      view.count = next;
    }
    return descend(x, {all_, view.is_sketch}, sketch_tolerance, sketch_trials);
  }

  std::size_t next_count(const Vector& x, View view) {
    const std::size_t count = view.count, least = count + std::max(count / 6, data_.columns().size());
    view.count = std::min(3 * count, all_);
    const Vector r = data_.misses(x, view);
    const double usual = lufac::detail::norm2(Values(r).first(count)) / std::sqrt(static_cast<double>(count));
    std::size_t next = count;
    while (next < r.size() && std::abs(r[next]) < (next < least ? HUGE_VAL : 0.7 + 4 * usual)) ++next;
    return next;
  }

  void consider(std::optional<Minimum> found) {
    if (!found) return;
    // Of equals the first stays, which is the nearest to the guesses.
    const double margin = best_ ? 1e-4 * length_of(*best_) + 10 * best_->at.noise : 0;
    if (best_ && length_of(*found) >= length_of(*best_) - margin) {
      // A plateau, on which the model explains nothing, is reached from anywhere.
      const auto explains = [](const Scatter& scatter) { return scatter.part < 0.7; };
      const bool is_same = length_of(*found) <= length_of(*best_) + margin;
      confirmations_ += is_same && std::ranges::any_of(scatters_of(data_, best_->at.r), explains) ? 1 : 0;
      return;
    }
    best_ = std::move(found);
    confirmations_ = 0;
  }

  /// Whether what is left looks like noise, or is too little for a false minimum.
  [[nodiscard]] bool is_good() const {
    return best_ && std::ranges::all_of(scatters_of(data_, best_->at.r), [](const Scatter& scatter) {
             return scatter.part < (scatter.has_pattern ? 0.02 : 0.1);
           });
  }

  /// Ever further from the model's, and the same in every fit.
  void try_other_guesses() {
    constexpr int most_tries = 24, enough_confirmations = 5;
    work_limit_ = data_.work + spare_work;
    std::mt19937 random;
    const bool has_parameter = std::ranges::count(is_start_, false) > 0;
    for (int k = 0;
         k < most_tries && !is_good() && confirmations_ < enough_confirmations && data_.work < work_limit_;
         ++k) {
      Vector guess = data_.guess();
      for (std::size_t j = 0; j < guess.size(); ++j) {
        const double power = 2 * static_cast<double>(random()) / static_cast<double>(std::mt19937::max()) - 1;
        if (is_start_[j] && has_parameter) continue;
        guess[j] =
            std::clamp(guess[j] * std::pow(3 * std::pow(1.5, k), power), search_.lower[j], search_.upper[j]);
      }
      consider(grown(guess, k % 3 == 0 ? 0 : k % 3 == 1 ? all_ / 8 : all_));
    }
  }

  /// Where a sign makes no difference, as that of w in w^2, it is the guess's.
  Vector with_guessed_signs(Vector x) {
    for (std::size_t j = 0; j < x.size(); ++j) {
      if (x[j] * data_.guess()[j] >= 0 || -x[j] < search_.lower[j] || -x[j] > search_.upper[j]) continue;
      const double before = lufac::detail::norm2(data_.misses(x, {all_}));
      x[j] = -x[j];
      if (!(lufac::detail::norm2(data_.misses(x, {all_})) <= before * (1 + 1e-9))) x[j] = -x[j];
    }
    return x;
  }

  Measurements& data_;
  std::size_t all_;
  Search search_;
  std::vector<bool> is_start_;
  bool is_ripple_ = false;
  std::optional<Minimum> best_;
  /// How often another search has ended at the best sum of squares.
  int confirmations_ = 0;
  std::uint64_t work_limit_ = UINT64_MAX;
};

Equations opened_for(const Equations& model, const FitRequest& request) {
  constexpr std::size_t most_free = 200, most_slopes = 50'000'000;
  if (request.free.empty()) refuse("a fit needs a parameter or a start that is free");
  if (request.free.size() > most_free) refuse("the limit is " + std::to_string(most_free) + " free names");
  if (request.t.size() * request.columns.size() * request.free.size() > most_slopes)
    refuse("the values times the free names pass the limit of " + std::to_string(most_slopes) +
           "; thin the rows");
  std::vector<std::string> names;
  for (const auto& [name, lower, upper] : request.free) {
    if (!(lower < upper)) refuse("the lower bound of " + name + " must lie below the upper");
    names.push_back(name);
  }
  Equations open = reopened(model, names);
  if (!open.unknowns().empty())
    refuse("a fit needs a model whose values are all given at one time; make " + open.unknowns()[0] +
           " a free name, and the conditions data");
  return open;
}

void record_end(const Minimum& minimum, const Measurements& data, Fit& fit) {
  using End = Minimum::End;
  const double length = length_of(minimum);
  // Within a tenth of a standard error, or of what a run can show, there is no more to gain. Along
  // what the data do not determine, the least sum may lie at infinity.
  const double errors = std::ranges::any_of(fit.parameters, &Fit::Parameter::undetermined) ? 2 : 0.1;
  const bool is_near =
      minimum.promise <=
      std::max(errors * length / std::sqrt(static_cast<double>(fit.count)), 1e4 * minimum.at.noise);
  if (minimum.end == End::converged || is_near) return;
  if (minimum.end == End::stalled && minimum.promise < length / 2) {
    fit.notes.emplace_back(
        "the sum of squares is not smooth at this minimum, so the standard errors are rough");
    return;
  }
  fit.status = Status::no_convergence;
  fit.message = (minimum.end == End::blocked ? "the fit ended where runs begin to fail: " + data.failure.cause
                                             : "the fit did not converge") +
                "; give better guesses or bounds, or free fewer names";
}

}  // namespace
}  // namespace analysis

Fit fit(const Equations& model, const FitRequest& request) {
  analysis::Measurements data(analysis::opened_for(model, request), request);
  Fit result{.count = data.points().size()};
  if (result.count < request.free.size()) {
    analysis::refuse(std::to_string(request.free.size()) +
                     " free names need as many values at least, but the data have " +
                     std::to_string(result.count));
  }
  for (const FitRequest::Free& free : request.free) {
    result.parameters.push_back({free.name});
    std::erase(result.parameters.back().name, ' ');
  }
  const std::optional<analysis::Minimum> minimum = analysis::FitSearch(data, request).run();
  result.runs = data.runs;
  if (!minimum) {
    static_cast<void>(data.residuals(data.guess(), {result.count}));
    result.status = data.failure.status == Status::stopped || data.failure.ok() ? Status::non_finite
                                                                                : data.failure.status;
    result.message = "no run was found that gets through the data; with the guesses, " + data.failure.cause;
    return result;
  }
  result.sum_of_squares = std::pow(analysis::length_of(*minimum), 2);
  result.exact = data.is_exact;
  for (std::size_t j = 0; j < minimum->x.size(); ++j) {
    Fit::Parameter& parameter = result.parameters[j];
    parameter.value = minimum->x[j];
    parameter.at_bound = parameter.value == request.free[j].lower || parameter.value == request.free[j].upper;
    if (parameter.at_bound)
      result.notes.push_back(parameter.name +
                             " lies on its bound, of which the standard errors know nothing");
  }
  result.residuals = result.model = data.model_at(minimum->x, request);
  for (std::size_t c = 0; c < request.columns.size(); ++c) {
    for (std::size_t k = 0; k < request.t.size(); ++k)
      result.residuals[c][k] = request.columns[c].values[k] - result.model[c][k];
    if (data.columns()[c].is_wrapped)
      result.notes.push_back(request.columns[c].name +
                             " leaps by whole turns in the data, so its residuals leave those out");
  }
  analysis::add_uncertainty(*minimum, data.guess(), result);
  analysis::record_end(*minimum, data, result);
  analysis::add_verdict(data, request, minimum->at.r, result);
  if (!result.exact) result.notes.emplace_back(note_on_differences);
  return result;
}

}  // namespace odes
