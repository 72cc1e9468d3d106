// What is asked of a simulation, and what comes back.
#pragma once

#include <cmath>
#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

#include <odes/method_list.hpp>
#include <odes/simulation/model.hpp>
#include <odes/simulation/number.hpp>

namespace odes::simulation {

inline constexpr int double_digits = 16;
inline constexpr int quad_digits = 34;
inline constexpr int most_digits = 10000;
/// It keeps a slip of the finger from running for days.
inline constexpr double most_steps = 1e9;
/// For a run whose steps are not held to rounding.
inline constexpr double default_tolerance = 1e-10;
/// Seconds, for the search for digits.
inline constexpr double default_budget = 600;

using State = std::span<const double>;
/// Is shown each step in the model's own state, rounded to double.
using Observer = std::function<void(const Step<double>&)>;
/// Starts to show a piece of work, and returns what is then told the fraction done, after every step.
using ProgressMaker = std::function<std::function<void(double done)>(const std::string& work)>;

/// A time, and the model's columns or its state there.
struct Cells {
  double t = 0;
  std::vector<double> y{};
  /// Only beyond double precision: t and then y as decimals, with all their digits.
  std::vector<std::string> digits{};
};

/// One firing of an event, with the state before its action.
struct Hit : Cells {
  std::size_t which = 0;
  /// In the model's text, or 0.
  std::size_t line = 0;
};

struct Request {
  /// By default the last time of `at`, or else the model's own.
  std::optional<Number> t_end{};
  /// The rows: evenly spaced, or at these times, or with neither one after every step.
  std::optional<Number> sample{};
  std::vector<Number> at{};

  /// Whatever of these is left out, the Plan chooses.
  std::optional<AnyMethod> method{};
  std::optional<Number> step{};
  std::optional<double> rtol{};
  /// One value for all variables, or one each.
  std::vector<double> atol{};
  std::optional<double> first_step{};
  std::optional<double> max_step{};
  std::optional<std::uint64_t> max_steps{};
  /// What stand for tolerances that are needed and not given.
  double default_rtol = default_tolerance;
  double default_atol = default_tolerance;

  int digits = double_digits;
  /// Whether to search for the digits that make the whole run true, and the seconds that this may take.
  bool find_digits = false;
  double budget = default_budget;
  /// If set, Taylor's method lets the digits fall to these by the end, and the rows have those of a double.
  std::optional<int> last_digits{};
  /// Of Gauss-Legendre, which otherwise follow the digits.
  std::optional<int> stages{};

  bool find_horizon = true;
  /// Whether the run is cut short, as by `interrupt`, soon after its horizon.
  bool stop_at_horizon = false;

  Terms terms{.fixed_step = "step",
              .save_interval = "sample",
              .save_at = "at",
              .digits = "digits",
              .budget = "budget"};
  /// The advice for every refusal and failure, from a caller whose users can set none of the above.
  std::string advice{};

  std::function<void(Cells row)> on_row{};
  /// A run that is heading for more rows is refused, unless they were asked for by `sample` or `at`.
  double most_rows = INFINITY;
  std::vector<Observer> observers{};
  /// Asked after every step. The run is cut short, with the status `stopped`, when it says yes.
  std::function<bool(const Step<double>&)> interrupt{};
  ProgressMaker progress{};

  [[nodiscard]] bool has_tolerance() const { return rtol || !atol.empty(); }
};

[[nodiscard]] inline double end_of(const Model& model, const Request& request) {
  return request.t_end        ? request.t_end->value()
         : request.at.empty() ? model.t_end
                              : request.at.back().value();
}

/// The length of the run, in either direction.
[[nodiscard]] inline double span_of(const Model& model, const Request& request) {
  return std::abs(end_of(model, request) - model.t0);
}

/// A request that cannot be honoured.
class Refusal : public std::invalid_argument {
 public:
  explicit Refusal(const detail::Outcome& why) : std::invalid_argument(why.message()), outcome(why) {}
  Refusal(const Request& request, std::string cause, const std::string& advice = "")
      : Refusal(detail::refusal(std::move(cause), request.advice.empty() ? advice : request.advice)) {}

  detail::Outcome outcome;
};

/// How far an invariant strayed over every step.
struct Drift {
  double initial = 0;
  double largest = 0;
  /// In a bounded number of points, each the step that erred most in its stretch of time.
  std::vector<double> t{}, error{};
  /// The last time before it strayed by more than an error of 0.001 in the variables explains, if it did.
  std::optional<double> right_until{};
};

struct Result {
  [[nodiscard]] bool ok() const { return status == Status::success || status == Status::stopped; }
  /// Whether the run went on past its horizon. False if that was not asked for.
  [[nodiscard]] bool passed_horizon() const { return !std::isnan(horizon) && horizon != t_final; }
  /// A warning of that, or else nothing.
  [[nodiscard]] std::string doubt() const;

  Status status = Status::success;
  std::string message{};
  /// Of a failure: the kind of change that may cure it, and if known the variable and the line it concerns.
  Remedy remedy = Remedy::none;
  std::string variable{};
  std::size_t line = 0;
  /// Whether it reached t_end, or an event of the model that ends it.
  bool complete = true;
  double t_final = 0;
  Stats stats{};
  /// The method, its step and the precision, in words; and what the caller should know of that choice.
  std::string method{};
  std::string note{};

  /// An estimate of the time up to which the judged variables are right to 0.001. NaN if not asked for.
  double horizon = NAN;
  /// What would take the horizon further. Empty if the caller has no such setting.
  std::string horizon_advice{};
  /// Whether it is a conserved quantity that sets the horizon.
  bool has_drifted = false;
  /// One for each of the system's invariants.
  std::vector<Drift> drifts{};
  std::vector<Hit> events{};
  /// The columns at t_final.
  Cells last{};
  /// The state there as the sum of two doubles, which holds about 32 digits.
  std::vector<double> final_state{}, final_remainder{};
};

/// Lets the model run in T when more digits than a double's are asked for.
template <Real T>
void allow_more_digits(Model& model, SystemMaker<T> make) {
  model.in_more_digits = [make = std::move(make)](const Model& self, const Request& request,
                                                  const Plan& plan) {
    return run_in(self, request, plan, make);
  };
}

/// One run in the request's digits. Throws Refusal before any row is delivered, or when the rows turn out to
/// be too many.
[[nodiscard]] Result run(const Model& model, const Request& request);

/// A remark on the variables that an absolute tolerance leaves uncontrolled, as their largest `sizes` lie
/// below it; or else nothing. A size of 0 stands for a variable that is exact.
[[nodiscard]] std::string note_on_atol(State sizes, State atol, const Terms& terms,
                                       const std::function<std::string(std::size_t)>& name);
[[nodiscard]] std::string note_on_atol(const Model& model, const Request& request, std::vector<double> sizes);

/// Puts how a run has ended into its result.
void record_outcome(const Model& model, const Request& request, detail::Outcome outcome, Result& result);

}  // namespace odes::simulation
