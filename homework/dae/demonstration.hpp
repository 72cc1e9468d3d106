// What the three examples share: a run of Radau IIA that streams its rows, and the way it is presented.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include <odes/problem.hpp>

#include "homework/output/csv_writer.hpp"
#include "homework/output/plot/animation.hpp"
#include "homework/simulation/output.hpp"
#include "homework/simulation/schedule.hpp"
#include "homework/simulation/summary.hpp"

namespace homework::dae {

using State = std::span<const double>;

struct Run {
  /// For the progress line.
  std::string label;
  odes::Problem<double> problem;
  Schedule schedule;
  std::function<odes::Action(const odes::Step<double>&)> observer;
  /// If not empty, the variables' sizes. The default --atol is scaled down for those below 1.
  std::vector<double> sizes{};
  /// A multiplier's rounding error grows as 1 / h^2, so a shorter span is read from a step of this length.
  double shortest_span = 0;
  bool logarithmic_progress = false;
};

struct Trajectory {
  const Output& output;
  std::string columns;
  std::function<void(CsvWriter& csv, double t, State y)> write;
};

/// Solves, and leaves trajectory.csv if the run is complete. Throws UsageError before anything is written.
Ending integrate(const Run& run, const Trajectory& trajectory);
/// The same without rows.
Ending integrate(const Run& run);

/// The results of one example.
struct Demonstration {
  Demonstration(const std::string& name, const Ending& run_ending, Output destination);

  /// Adds to the summary and to `measures`. NaN stands for "none", which JSON shows as null.
  void measure(const std::string& key, const std::string& label, double value, const std::string& unit = "");
  /// Prints the summary and saves the figures and the film.
  ExitCode present();

  Ending ending;
  Output output;
  Summary summary;
  std::map<std::string, double> measures;
  /// Empty if the run failed or plotting is off.
  std::vector<Figure> figures;
  std::optional<Animation> film;
  std::string film_title;
};

void add_point(Series& series, double x, double y);

/// "Radau IIA" and its tolerance or step, for a subtitle.
[[nodiscard]] std::string method_description(const Schedule& schedule);

}  // namespace homework::dae
