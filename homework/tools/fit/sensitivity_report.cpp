#include "homework/tools/fit/sensitivity_report.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include <odes/analysis/sensitivities.hpp>

#include "homework/errors.hpp"
#include "homework/io/output/csv_writer.hpp"
#include "homework/io/output/printout.hpp"

namespace homework {
namespace {

/// So many columns and names are drawn and printed.
constexpr std::size_t most_shown_columns = 4, most_shown_names = 3;

std::string derivative_name(const std::string& column, const std::string& name) {
  return "d" + column + "/d" + name;
}

Figure sensitivity_figure(const Model& model, const std::vector<std::string>& names,
                          const std::vector<double>& times, const odes::Sensitivities& found) {
  const std::size_t rows = std::min(found.columns.size(), most_shown_columns),
                    columns = std::min(names.size(), most_shown_names);
  Figure figure{"sensitivities",
                "Sensitivities of " + model.title,
                model.description,
                {},
                static_cast<int>(columns),
                columns < 3 ? 1200 : 1600,
                static_cast<int>(300 + 250 * rows)};
  for (std::size_t c = 0; c < rows; ++c) {
    for (std::size_t j = 0; j < columns; ++j) {
      const double* const values = &found.by[j](0, c);
      const Style style =
          times.size() > 30 && std::ranges::is_sorted(times) ? Style::line : Style::small_markers;
      figure.panels.push_back(
          {.x = {"time t"},
           .y = {derivative_name(found.columns[c], names[j])},
           .series = {{"", times, {values, values + times.size()}, style, colour::cycle(j)}}});
    }
  }
  return figure;
}

}  // namespace

void report_sensitivities(const TextModel& text, const std::vector<std::string>& names,
                          std::vector<double> times, const Output& output) {
  constexpr int intervals = 500;
  const Model model = text.model();
  const bool has_times = !times.empty();
  for (int k = 0; !has_times && k <= intervals; ++k)
    times.push_back(std::lerp(model.t0, model.t_end, static_cast<double>(k) / intervals));
  const odes::Sensitivities found = odes::sensitivities(text.equations, names, times);
  if (!found.ok())
    throw NumericalFailure(found.message + "; ask for earlier times", odes::name(found.status));

  std::vector<std::string> header = found.columns;
  for (const std::string& name : names) {
    for (const std::string& column : found.columns) header.push_back(derivative_name(column, name));
  }
  CsvWriter table(output.folder / "sensitivities.csv", "t," + csv_header(header));
  for (std::size_t k = 0; k < times.size(); ++k) {
    std::vector<double> row{times[k]};
    for (std::size_t j = 0; j <= names.size(); ++j) {
      for (std::size_t c = 0; c < found.columns.size(); ++c)
        row.push_back((j == 0 ? found.values : found.by[j - 1])(k, c));
    }
    table.row(row);
  }
  table.commit();

  Printout summary;
  summary.say(fmt::format("{} at t = {:g}\n", in_one_line(model.title), times.back()));
  summary.set("status", "success");
  Fields last;
  for (std::size_t c = 0; c < found.columns.size(); ++c) {
    Fields by;
    for (std::size_t j = 0; j < names.size(); ++j) {
      by.push_back({names[j], found.by[j](times.size() - 1, c)});
      if (c < 3 * most_shown_columns)
        summary.add("", derivative_name(found.columns[c], names[j]), by.back().value);
    }
    last.push_back({found.columns[c], by});
  }
  summary.set("t_final", times.back());
  summary.set("final", last);
  summary.add("sensitivities", "sensitivities", found.exact ? "exact" : "differences");
  const Figure figure = sensitivity_figure(model, names, times, found);
  output.list_files({"sensitivities.csv"}, {figure}, summary);
  summary.print(output.json);
  if (!found.exact) print_note(odes::note_on_differences);
  output.save(figure);
}

}  // namespace homework
