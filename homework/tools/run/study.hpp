// A study is a run with the measures and figures that suit its model. It writes CSV files, and prints
// nothing.
#pragma once

#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "homework/io/output/csv_writer.hpp"
#include "homework/io/output/folder.hpp"
#include "homework/io/output/plot/figure.hpp"
#include "homework/tools/run/runner.hpp"

namespace homework {

struct Study {
  Result result;
  Printout summary;
  /// Empty if plotting is off.
  std::vector<Figure> figures{};
  /// What else the report quotes.
  Fields facts{};
};

/// A row, with all its digits. A line of the model's text follows the time.
void write_cells(CsvWriter& csv, Cells cells, std::optional<std::size_t> line = {});

/// Runs the model into the folder's trajectory.csv, which appears only if the run is complete.
[[nodiscard]] Study simulate(const Model& model, Request request, const Output& output);

/// How a run's figures speak of its horizon.
struct Trust {
  Trust(const Model& model, const Result& result, const Output& output);

  [[nodiscard]] Axis time_axis(double t_end) const { return homework::time_axis(t_end, has_units, t0); }
  [[nodiscard]] bool is_backwards() const { return t_final < t0; }
  [[nodiscard]] bool holds_at(double t) const { return is_backwards() ? t >= until : t <= until; }

  /// The parameters, the method and the horizon.
  std::string subtitle;
  /// Curves are grey beyond this time.
  double until = std::numeric_limits<double>::infinity();
  double t0;
  double t_final;
  bool has_units;
};

/// Curves over time.
[[nodiscard]] Panel time_panel(const Trust& trust, std::string label, std::vector<Series> series);

/// A path through points at the times `t`, coloured by time, with its start marked. Its series are
/// the part beyond the horizon, if there is one, the part before it, and the start. Where `wraps`, x is an
/// angle, shown less its whole turns.
[[nodiscard]] Panel path_panel(const Trust& trust, const std::vector<double>& t, const Series& path,
                               bool wraps = false);

/// The drift of each run's first invariant, on a log scale. A run that errs by over `hopeless` leaves by the
/// top.
[[nodiscard]] Panel drift_panel(const std::vector<Result>& results, std::string label, double hopeless);

}  // namespace homework
