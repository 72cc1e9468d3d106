#include "homework/simulation/enough_digits.hpp"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <numbers>

#include <fmt/format.h>

#include "homework/errors.hpp"
#include "homework/simulation/precision/digits.hpp"
#include "homework/tools/run/lyapunov.hpp"

namespace homework {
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
Request silent(const Request& request) {
  return {.t_end = request.t_end,
          .method = request.method,
          .advice = request.advice,
          .to_models_end = request.to_models_end};
}

std::string in_words(double seconds) {
  constexpr double minute = 60, hour = 60 * minute, day = 24 * hour;
  if (seconds < 10) return fmt::format("{:.2g} s", seconds);
  if (seconds < 10 * minute) return fmt::format("{:.0f} s", seconds);
  if (seconds < 3 * hour) return fmt::format("{:.0f} minutes", seconds / minute);
  return seconds < 3 * day ? fmt::format("{:.0f} hours", seconds / hour)
                           : fmt::format("{:.0f} days", seconds / day);
}

[[noreturn]] void refuse(const std::string& need, double seconds, double budget) {
  throw UsageError(
      fmt::format("{} would take about {}, past the budget of {:g} s; lower --t-end, or raise --budget", need,
                  in_words(seconds), budget));
}

/// In double precision, up to the horizon.
Result pilot(const Model& model, const Request& request, const Budget& budget) {
  constexpr double telling_seconds = 1;
  const Stopwatch clock;
  Request trial = silent(request);
  trial.stop_at_horizon = true;
  trial.interrupt = [&](const Step& step) {
    const double seconds = clock.seconds();
    const double whole = 2 * seconds * request.t_end.value() / step.t();
    if (!budget.settles_for_less && !model.dae && seconds > telling_seconds && whole > budget.seconds)
      refuse("even double precision", whole, budget.seconds);
    return false;
  };
  return run(model, trial);
}

/// The digits that chaos uses up over the span. It takes many horizons' time to show its mean rate.
double digits_lost(const Model& model, double t_end, double horizon) {
  constexpr double horizons = 100;
  const double by_horizon = digits_lost_in_double * t_end / std::max(horizon, t_end * 1e-9);
  try {
    const Lyapunov lyapunov = find_lyapunov_exponent(model, std::min(8 * t_end, horizons * horizon));
    if (lyapunov.t.empty() || lyapunov.t.back() < 2 * horizon) return by_horizon;
    return std::max(lyapunov.exponent * t_end / std::numbers::ln10, digits_lost_in_double);
  } catch (const NumericalFailure&) {
    return by_horizon;
  }
}

/// The seconds for a unit of Digits::work_until, from the start of a run.
double seconds_per_work(const Model& model, const Request& request) {
  constexpr int digits = 50;
  constexpr double long_enough = 0.1;
  Stopwatch clock;
  double first_end = 0;  // the first step also finds the recurrences and its own length
  double seconds = 0;
  Request trial = silent(request);
  trial.digits = digits;
  trial.find_horizon = false;
  trial.interrupt = [&](const Step& step) {
    if (step.t_start() == 0) {
      first_end = step.t();
      clock = {};
    }
    return (seconds = clock.seconds()) > long_enough;
  };
  const double covered = run(model, trial).t_final - first_end;
  return covered > 0 ? seconds * request.t_end.value() / covered / Digits{digits, digits}.work_until(1) : 0;
}

}  // namespace

double with_enough_digits(const Model& model, Request request, Budget budget,
                          const std::function<Result(const Request&)>& attempt) {
  const Stopwatch clock;
  const double t_end = request.t_end.value();
  check(model, request);
  const Result in_double = pilot(model, request, budget);
  const bool has_failed =
      in_double.status != odes::Status::success && in_double.status != odes::Status::stopped;
  const bool no_choice = has_failed || (budget.settles_for_less && budget.seconds == 0);
  if (in_double.horizon >= in_double.t_final || no_choice) {
    const Result result = attempt(request);
    if (result.horizon >= result.t_final || no_choice) return result.horizon;
  }

  const double pace = seconds_per_work(model, request);
  double lost = model.dae ? digits_lost_in_double : digits_lost(model, t_end, in_double.horizon);
  const auto digits = [&] {
    return Digits{static_cast<int>(std::min(lost, 1e9)) + last_digits, last_digits};
  };
  const auto is_affordable = [&] {
    return digits().first <= most_digits && pace * digits().work_until(1) <= budget.seconds - clock.seconds();
  };
  for (double reached = -1;;) {
    const bool is_enough = is_affordable();
    if (!is_enough && reached < 0 && !budget.settles_for_less) {
      const std::string need =
          fmt::format("the true path to t = {:g} needs about {} digits", t_end, digits().first);
      if (digits().first > most_digits)
        throw UsageError(fmt::format("{}, past the limit of {}; lower --t-end", need, most_digits));
      refuse(need + ", which", pace * digits().work_until(1), budget.seconds);
    }
    if (!is_enough && reached >= 0) break;
    while (lost >= 1 && !is_affordable()) lost *= 0.9;
    if (lost >= 1) {
      request.digits = digits().first;
      request.last_digits = last_digits;
    }
    const Result result = attempt(request);
    // More digits do not help a stiff method past its finest tolerance.
    if (!is_enough || !result.complete || result.horizon >= result.t_final ||
        result.horizon <= 1.01 * reached)
      break;
    reached = result.horizon;
    lost = (lost + last_digits) * std::clamp(1.2 * t_end / reached, 1.3, 4.0);
  }
  return in_double.horizon;
}

}  // namespace homework
