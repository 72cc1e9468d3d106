// The one runner: any model, with any method and in any precision.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <odes/solution.hpp>

#include "homework/io/output/csv_writer.hpp"
#include "homework/io/output/printout.hpp"
#include "homework/io/reading/number.hpp"
#include "homework/simulation/model.hpp"

namespace homework {

inline constexpr int double_digits = 16;
inline constexpr int quad_digits = 34;
inline constexpr int most_digits = 10000;
/// Limits that keep a slip of the finger from filling the disk or running for days.
inline constexpr double most_steps = 1e9;
inline constexpr double most_rows = 2e7;
inline constexpr double default_tolerance = 1e-10;

/// A step in the model's own state, rounded to double.
using Step = odes::Step<double>;
using State = std::span<const double>;
using Observer = std::function<void(const Step&)>;

struct Request {
  Number t_end;
  /// The rows: evenly spaced, or at these times, or with neither one after every step.
  std::optional<Number> sample{};
  std::vector<Number> at{};

  /// A name from odes::methods, or empty for the model's own choice.
  std::string method{};
  std::optional<Number> step{};
  std::optional<double> rtol{};
  std::optional<double> atol{};
  /// What stands for an atol that is not given, before the variables' sizes scale it.
  double default_atol = default_tolerance;
  int digits = double_digits;
  /// Of Gauss-Legendre or Radau IIA, if they are not to be chosen.
  std::optional<int> stages{};
  bool find_horizon = true;
  /// The advice for every refusal and failure, from a command that lacks the options of the above.
  std::string advice{};

  /// Receives the rows. Its header is csv_header(model).
  CsvWriter* csv = nullptr;
  /// Receives the same rows, rounded to double.
  std::function<void(double t, State columns)> on_row{};
  std::vector<Observer> observers{};
  /// Asked after every step. The run is cut short, with the status `stopped`, when it says yes.
  std::function<bool(const Step&)> interrupt{};
  /// Receives t, the line and the state of each event of a model from text.
  CsvWriter* events_csv = nullptr;
  /// Whether t_end stands for the problem's own, which has the digits of every precision.
  bool to_models_end = false;
  /// If set, Taylor's method lets the digits fall to these by the end, and the rows have those of a double.
  std::optional<int> last_digits{};
  /// Whether the run is cut short, as by `interrupt`, soon after its horizon.
  bool stop_at_horizon = false;
};

/// How far an invariant strayed over every step.
struct Drift {
  double initial = 0;
  double largest = 0;
  /// In a bounded number of points, each the step that erred most in its stretch of time.
  std::vector<double> t{}, error{};
};

struct Result {
  odes::Status status = odes::Status::success;
  std::string message{};
  /// Whether it reached t_end, or an event of the model that ends it.
  bool complete = true;
  double t_final = 0;
  odes::Stats stats{};
  /// The method, its step and the precision, in words.
  std::string method{};

  /// One for each of the system's invariants.
  std::vector<Drift> drifts{};
  /// An estimate of the time up to which the judged variables are right to 0.001. NaN if not asked for.
  double horizon = 0;
  /// What would take the horizon further.
  std::string horizon_advice{};
  std::vector<odes::EventHit<double>> events{};
  std::vector<double> final_columns{};
  /// The state at t_final as the sum of two doubles, which holds about 32 digits.
  std::vector<double> final_state{}, final_remainder{};
};

/// To one digit, which puts rows at round times.
[[nodiscard]] double round_step(double step);

/// What a quick run in double precision shows of a model.
struct Survey {
  /// Where it ended: at t_end, an event, a failure or its limit on steps.
  double t_final;
  double mean_step;
  /// Whether explicit methods are of no use, as for a DAE too.
  bool stiff;
};
[[nodiscard]] Survey survey(const Model& model, double t_end);

/// Throws UsageError, without starting anything, if the request cannot be honoured.
void check(const Model& model, const Request& request);

/// Also throws UsageError, before any row is delivered, or when the rows turn out to be too many.
[[nodiscard]] Result run(const Model& model, const Request& asked);

/// Throws NumericalFailure unless the run is complete.
Result completed(Result result);

[[nodiscard]] std::string csv_header(const Model& model);

/// What every simulation says of itself. Commands add to it.
[[nodiscard]] Printout summary_of(const Model& model, const Result& result);

}  // namespace homework
