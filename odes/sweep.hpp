// Many runs of one model, across SIMD lanes and threads. docs/sweeps.md describes it.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <odes/equations.hpp>
#include <odes/method_list.hpp>
#include <odes/sparse.hpp>

namespace odes {

/// A run whose rows would hold more numbers is refused, as many runs are in memory at once.
inline constexpr double most_numbers_of_a_run = 1e6;

struct SweepOptions {
  /// Automatic and Taylor go across SIMD lanes where the model allows it. Other methods use threads alone.
  AnyMethod method = Automatic{};
  /// Whatever of these is left out is chosen as for odes::simulate.
  std::optional<double> rtol{};
  std::optional<double> atol{};
  std::optional<double> fixed_step{};
  /// In place of the model's own.
  std::optional<double> t_end{};

  /// 0 for one on each core.
  unsigned threads = 0;
  /// Whether each run keeps the hits of its events.
  bool keep_events = false;
  /// If set, each run is repeated in other steps, from a start that differs by this fraction.
  std::optional<double> nudge{};
  /// Called on the caller's thread after each batch of runs, and at least ten times a second.
  std::function<Action()> poll{};
  /// What messages call these options.
  Terms terms{.max_step = "", .max_steps = ""};
  /// Gives each run's problem its sparse factors. The caller compiles it, as only the caller may have linked
  /// pendula::sparse.
  void (*offer_sparse)(Problem<double>& problem, const Equations& model) = detail::offer_pattern;
  /// With either, each run keeps rows: at these times as far as it goes, or evenly spaced up to its end. The
  /// last of the times is the default end, unless t_end is an open name.
  std::vector<double> save_at{};
  std::optional<double> save_interval{};
};

/// How one run ended. It depends on its own values alone, not on the other runs or the threads.
struct SweepRun {
  [[nodiscard]] bool ok() const { return status == Status::success || status == Status::stopped; }
  [[nodiscard]] std::string message() const { return detail::listed({cause, advice}, "; "); }

  /// From 0.
  std::uint64_t number = 0;
  /// Of the model's open names.
  std::vector<double> values{};
  Status status = Status::success;
  /// Empty if ok(). Otherwise what happened and when, what to try, and the kind of that advice.
  std::string cause{};
  std::string advice{};
  Remedy remedy = Remedy::none;

  double t_final = 0;
  /// The state there, and the values of Equations::columns().
  std::vector<double> y_final{};
  std::vector<double> columns{};
  std::vector<EventHit<double>> events{};
  /// False if the nudged repeat ended with another status, or over 0.001 away as docs/sweeps.md measures it.
  bool agrees = true;
  /// As for a Solution.
  std::optional<std::size_t> variable{};
  std::size_t line = 0;
  /// Empty, unless a variable never rose above the atol that was given.
  std::string note{};
  /// One after another, each with t, the state and the columns.
  std::vector<double> rows{};
};

/// Writes the value of each open name for a run.
using SweepValues = std::function<void(std::uint64_t number, std::span<double> values)>;

/// Makes `count` runs of a model that was parsed with open names, in memory that does not grow with the
/// count. Both callbacks are called on the caller's thread, in the order of the runs, and their exceptions
/// pass through. A run's failure is its status. Returns how many runs `on_run` has been given, which is fewer
/// only if `poll` has said to stop.
std::uint64_t sweep(const Equations& model, std::uint64_t count, const SweepValues& values,
                    const std::function<void(SweepRun&& run)>& on_run, const SweepOptions& options = {});

/// The same for a table that has a row for each run, and in it a value for each open name. Throws
/// std::invalid_argument if the table is not whole rows.
[[nodiscard]] std::vector<SweepRun> sweep(const Equations& model, std::span<const double> table,
                                          const SweepOptions& options = {});

}  // namespace odes
