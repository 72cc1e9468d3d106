// A model's motion with its derivatives: the one mechanism under sensitivities, fits and boundary values.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include <lufac/matrix.hpp>
#include <odes/analysis/jumps.hpp>
#include <odes/simulation/plan.hpp>

namespace odes::analysis {

/// The model again, with these names open. Throws EquationError, and Refusal for a name that is there twice.
[[nodiscard]] Equations reopened(const Equations& model, const std::vector<std::string>& names);
/// A boundary value problem as one that runs from its guesses.
[[nodiscard]] Equations without_conditions(const Equations& model);
/// Throws Refusal.
[[noreturn]] void refuse(const std::string& cause);
/// The variables, and then the outputs.
[[nodiscard]] std::vector<std::string> column_names(const Equations& model);

/// Those that are finite, rising, and each once, as a Flow takes its times.
[[nodiscard]] Vector distinct_times(Vector times);

/// The expressions of the starts, and then that of t0.
[[nodiscard]] std::vector<equations::Id> starts_of(const equations::System& system);

struct Path {
  detail::Outcome outcome{};
  /// Column c at time k is values[k * columns + c]. NaN where the run did not get to.
  Vector values{};
  /// A row for each of the values, and a column for each open name and then for each entry of a given start.
  lufac::Matrix<double> slopes{};
  /// Whether those come from the graph, and not from differences.
  bool is_exact = true;
  /// About how far the values and the slopes are off, beside their sizes.
  double error = 0, slope_error = 0;
  std::uint64_t steps = 0;
  /// The largest size of each variable at the end of a step.
  Vector peaks{};

  [[nodiscard]] bool ok() const { return outcome.status == Status::success; }
};

class Flow {
 public:
  struct Start {
    double t;
    Vector y;
  };
  struct Trial {
    Values open_values;
    /// Rising. Those before the start are reached backwards.
    Values times;
    /// In place of the model's own. Only for a flow `from_any_start`, which needs one.
    std::optional<Start> start{};
    bool needs_slopes = true;
    bool is_sketch = false;
    std::optional<std::uint64_t> most_steps{};
  };

  /// `columns` count through column_names. `poll` is called now and then, and may throw.
  Flow(const Equations& model, std::vector<std::size_t> columns, bool from_any_start,
       std::function<void()> poll);

  [[nodiscard]] Path operator()(const Trial& trial);

 private:
  struct Runner {
    explicit Runner(const Equations& model);

    Equations equations;
    simulation::Plan fine, sketch;
  };

  [[nodiscard]] Path run(const Trial& trial, bool with_variations);
  [[nodiscard]] bool set_start(const Trial& trial, Problem<double>& problem);
  void record(const Row<double>& row, std::size_t number, Path& path);
  /// Its step is judged by the `telling` columns.
  [[nodiscard]] std::optional<Vector> difference(const Trial& trial, const Path& middle,
                                                 const std::vector<std::size_t>& telling,
                                                 std::size_t direction);

  Runner plain_;
  std::size_t n_, names_, directions_;
  std::vector<std::size_t> columns_;
  std::function<void()> poll_;
  std::optional<Runner> varied_;
  std::optional<Jumps> jumps_;
  /// The starts and t0; and the columns, unless all of them are variables.
  Tangent starts_;
  std::optional<Tangent> outputs_;
  int exact_failures_ = 0;
};

}  // namespace odes::analysis
