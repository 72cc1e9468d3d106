#include <algorithm>
#include <chrono>
#include <cmath>
#include <numbers>

#include <odes/simulation/course.hpp>
#include <odes/simulation/enough_digits.hpp>
#include <odes/simulation/lyapunov.hpp>
#include <odes/simulation/plan.hpp>

namespace odes::simulation {
namespace {

/// What is left at the end. The horizon's bound and its companion's nudges take 5, and the rest are for
/// spells in which chaos outruns its mean rate.
constexpr int last_digits = 22;
/// Those that double precision has lost by its horizon.
constexpr double digits_lost_in_double = 12;

class Stopwatch {
 public:
  [[nodiscard]] double seconds() const {
    return std::chrono::duration<double>(Clock::now() - start_).count();
  }

 private:
  using Clock = std::chrono::steady_clock;
  Clock::time_point start_ = Clock::now();
};

/// The same run without its output.
Request silent(const Model& model, const Request& request) {
  return {.t_end = request.at.empty() ? request.t_end : end_of(model, request),
          .method = request.method,
          .max_step = request.max_step,
          .max_steps = request.max_steps,
          .terms = request.terms,
          .advice = request.advice,
          .progress = request.progress};
}

std::string in_words(double seconds) {
  constexpr double minute = 60, hour = 60 * minute, day = 24 * hour;
  const auto count = [&](double unit) { return detail::show(std::round(seconds / unit)); };
  if (seconds < 10) return detail::show(seconds, 2) + " s";
  if (seconds < 10 * minute) return count(1) + " s";
  if (seconds < 3 * hour) return count(minute) + " minutes";
  return seconds < 3 * day ? count(hour) + " hours" : count(day) + " days";
}

Refusal over_budget(const Request& request, const std::string& need, double seconds) {
  return {request,
          need + " would take about " + in_words(seconds) + ", past the budget of " +
              detail::show(request.budget) + " s",
          detail::either({detail::suggest("lower ", request.terms.t_end),
                          detail::suggest("raise ", request.terms.budget)})};
}

void check_search(const Model& model, const Request& request) {
  const Terms& terms = request.terms;
  const std::string search = detail::words({"the search for ", terms.digits});
  if (!model.in_more_digits) throw Refusal(request, search + " needs MPFR, which this build lacks");
  if (request.step || request.has_tolerance()) {
    throw Refusal(request, search + " chooses the steps and tolerances",
                  "drop " + detail::listed({terms.fixed_step, terms.rtol, terms.atol}, " and "));
  }
  if (request.method && !std::holds_alternative<Taylor>(*request.method))
    throw Refusal(request, search + " chooses the method",
                  detail::either({"leave it out", detail::suggest("use ", terms.series_method)}));
  if (std::isinf(end_of(model, request)))
    throw Refusal(request, detail::words({search, " needs a finite ", terms.t_end}));
  static_cast<void>(Plan::of(model, request));
}

/// In double precision, up to the horizon.
Result pilot(const Model& model, const Request& request, Search search) {
  constexpr double telling_seconds = 1;
  const Stopwatch clock;
  const Course course(model, request);
  Request trial = silent(model, request);
  trial.stop_at_horizon = true;
  trial.interrupt = [&](const Step<double>& step) {
    const double seconds = clock.seconds();
    const double whole = 2 * seconds / course.done(step.t());
    if (search == Search::whole_span && !model.dae && seconds > telling_seconds && whole > request.budget)
      throw over_budget(request, "even double precision", whole);
    return false;
  };
  return run(model, trial);
}

/// The digits that chaos uses up over the span. It takes many horizons' time to show its mean rate.
double digits_lost(const Model& model, const Request& request, double horizon) {
  constexpr double horizons = 100, most_spans = 8;
  const Course course(model, request);
  const double true_time = course.elapsed(horizon);
  const Lyapunov lyapunov = find_lyapunov_exponent(
      model, course.after(course.t0, std::min(most_spans * course.span, horizons * true_time)),
      request.progress);
  if (lyapunov.t.empty() || lyapunov.t.back() < 2 * true_time)
    return digits_lost_in_double * course.span / std::max(true_time, course.span * 1e-9);
  return std::max(lyapunov.exponent * course.span / std::numbers::ln10, digits_lost_in_double);
}

/// The seconds for a unit of Digits::work_until, from the start of a run.
double seconds_per_work(const Model& model, const Request& request) {
  constexpr int digits = 50;
  constexpr double long_enough = 0.1;
  const Course course(model, request);
  Stopwatch clock;
  double first_step = 0;  // which also finds the recurrences and its own length
  double seconds = 0;
  Request trial = silent(model, request);
  trial.digits = digits;
  trial.find_horizon = false;
  trial.interrupt = [&](const Step<double>& step) {
    if (step.t_start() == course.t0) {
      first_step = course.done(step.t());
      clock = {};
    }
    return (seconds = clock.seconds()) > long_enough;
  };
  const double covered = course.done(run(model, trial).t_final) - first_step;
  return covered > 0 ? seconds / covered / Digits{digits, digits}.work_until(1) : 0;
}

Refusal out_of_reach(const Model& model, const Request& request, Digits digits, double pace) {
  const std::string need = "the true path to t = " + detail::show(end_of(model, request), 6) +
                           " needs about " + std::to_string(digits.first) + " digits";
  if (digits.first <= most_digits) return over_budget(request, need + ", which", pace * digits.work_until(1));
  return {request, need + ", past the limit of " + std::to_string(most_digits),
          detail::suggest("lower ", request.terms.t_end)};
}

/// Repeats the attempt beyond double precision, in which chaos is first taken to use up `lost` digits.
void raise_digits(const Model& model, Request request, const Attempt& attempt, Search search, double lost,
                  const Stopwatch& clock) {
  // Each attempt aims a little past where the last fell short, within bounds that keep their number and cost
  // down.
  constexpr double margin = 1.2, least_growth = 1.3, greatest_growth = 4;
  // More digits do not help a stiff method past its finest tolerance.
  constexpr double least_gain = 1.01;
  const Course course(model, request);
  const double pace = search == Search::until_interrupted ? 0 : seconds_per_work(model, request);
  const auto digits = [&] {
    return Digits{static_cast<int>(std::min(lost, 1e9)) + last_digits, last_digits};
  };
  const auto is_affordable = [&] {
    return digits().first <= most_digits &&
           (search == Search::until_interrupted ||
            pace * digits().work_until(1) <= request.budget - clock.seconds());
  };
  for (double reached = -1;;) {
    const bool is_enough = is_affordable();
    if (!is_enough && reached >= 0) return;
    if (!is_enough && search == Search::whole_span) throw out_of_reach(model, request, digits(), pace);
    while (lost >= 1 && !is_affordable()) lost *= 0.9;
    if (lost >= 1) {
      request.digits = digits().first;
      request.last_digits = last_digits;
    }
    const Result result = attempt(request);
    if (!is_enough || !result.ok() || result.has_drifted || !result.passed_horizon() ||
        course.elapsed(result.horizon) <= least_gain * reached)
      return;
    reached = course.elapsed(result.horizon);
    lost = (lost + last_digits) *
           std::clamp(margin * course.elapsed(result.t_final) / reached, least_growth, greatest_growth);
  }
}

}  // namespace

double in_asked_digits(const Model& model, const Request& asked, const Attempt& attempt, Search search) {
  if (!asked.find_digits) return attempt(asked).horizon;
  const Stopwatch clock;
  Request request = asked;
  request.find_horizon = true;
  if (request.method && std::holds_alternative<Automatic>(*request.method)) request.method.reset();
  check_search(model, request);
  request.terms.rtol = request.terms.atol = {};  // so that no advice names them

  // A pilot spares the whole span's run in double precision where that would be of no use.
  const bool has_pilot = search != Search::until_interrupted;
  Result first = has_pilot ? pilot(model, request, search) : attempt(request);
  const bool no_choice =
      !first.ok() || first.has_drifted || (search == Search::within_budget && request.budget == 0);
  if (has_pilot && (no_choice || !first.passed_horizon())) first = attempt(request);
  if (no_choice || !first.passed_horizon()) return first.horizon;
  const double lost =
      model.dae || !has_pilot ? digits_lost_in_double : digits_lost(model, request, first.horizon);
  raise_digits(model, request, attempt, search, lost, clock);
  return first.horizon;
}

}  // namespace odes::simulation
