#include "homework/tools/fit/fit_report.hpp"

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <map>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <odes/analysis/flow.hpp>
#include <odes/equations/text/rewrite.hpp>

#include "homework/io/output/csv_writer.hpp"
#include "homework/io/output/html.hpp"
#include "homework/io/output/printout.hpp"
#include "homework/tools/run/data_files.hpp"

namespace homework {
namespace {

namespace fs = std::filesystem;
using Settings = std::vector<odes::Equations::Setting>;

Settings fitted_settings(const TextModel& text, const odes::Fit& fit) {
  Settings settings = text.settings;
  for (const odes::Fit::Parameter& parameter : fit.parameters)
    settings.push_back({parameter.name, fmt::format("{}", parameter.value)});
  return settings;
}

void write_model(const TextModel& text, const odes::FitRequest& request, const odes::Fit& fit,
                 const Output& output) {
  Settings settings = fitted_settings(text, fit);
  const double last = range_of(request.t).max;
  if (!text.equations.has_t_end() && last > text.equations.problem<double>().t0)
    settings.push_back({"t_end", fmt::format("{}", last)});
  const fs::path destination = output.file("fitted.ode");
  std::map<std::string, std::string> paths;
  for (const auto& [path, columns] : text.equations.data()) {
    const fs::path table = fs::path(text.name).parent_path() / path;
    if (fs::exists(table)) {
      paths[path] = fs::proximate(table, output.folder).string();
    } else {
      write_file(output.file(path), built_in_file(examples_folder + path));
    }
  }
  write_file(destination, odes::equations::rewritten(text.text, settings, paths));
}

void write_rows(const odes::FitRequest& request, const odes::Fit& fit, const Output& output) {
  std::vector<std::string> names;
  for (const odes::FitRequest::Column& column : request.columns) {
    for (const char* const part : {"_data", "_model", "_residual"}) names.push_back(column.name + part);
  }
  CsvWriter table(output.folder / "fit.csv", "t," + csv_header(names_beside({"t"}, names)));
  for (std::size_t k = 0; k < request.t.size(); ++k) {
    if (!std::isfinite(request.t[k])) continue;
    std::string line = fmt::format("{}", request.t[k]);
    for (std::size_t c = 0; c < request.columns.size(); ++c) {
      for (const double x : {request.columns[c].values[k], fit.model[c][k], fit.residuals[c][k]})
        line += std::isnan(x) ? "," : fmt::format(",{}", x);
    }
    table.line(line);
  }
  table.commit();
}

/// Those of the data, and many between them. Where these span decades, so does the axis.
std::vector<double> curve_times(const odes::FitRequest& request, double t0, Axis& axis) {
  constexpr int count = 2000;
  std::vector<double> times = request.t;
  std::erase_if(times, [](double t) { return !std::isfinite(t); });
  std::ranges::sort(times);
  Range span = range_of(times);
  const double first = *std::min(std::ranges::upper_bound(times, 0.0), times.end() - 1);
  axis.log = span.min >= 0 && first > 0 && times[times.size() / 2] < span.max / 50 && first < span.max / 1000;
  if (axis.log) span.min = first;
  if (!axis.log && std::max(span.min - t0, t0 - span.max) < span.length()) span.include(t0);
  for (int k = 0; k <= count; ++k) {
    const double part = static_cast<double>(k) / count;
    times.push_back(axis.log ? std::min(span.max, first * std::pow(span.max / first, part))
                             : std::lerp(span.min, span.max, part));
  }
  const Range shown = at_least(span, 1.04 * span.length());
  axis.min = axis.log ? span.min / 1.3 : shown.min;
  axis.max = axis.log ? span.max * 1.3 : shown.max;
  return odes::analysis::distinct_times(std::move(times));
}

std::vector<Figure> fit_figures(const TextModel& text, const odes::FitRequest& request,
                                const odes::Fit& fit) {
  constexpr std::size_t per_figure = 3, most_columns = 12;
  const odes::Equations model =
      odes::Equations::parse(text.text, fitted_settings(text, fit), {}, text.equations.data());
  const std::vector<std::string> names = odes::analysis::column_names(model);
  std::vector<std::size_t> places;
  for (std::size_t c = 0; c < std::min(request.columns.size(), most_columns); ++c)
    places.push_back(
        static_cast<std::size_t>(std::ranges::find(names, request.columns[c].name) - names.begin()));
  Axis time{"time t"};
  const std::vector<double> times = curve_times(request, model.problem<double>().t0, time);
  const std::vector<double> curves = odes::analysis::Flow(model, places, false, {})(
                                         {.open_values = {}, .times = times, .needs_slopes = false})
                                         .values;
  std::vector<std::string> values;
  values.reserve(fit.parameters.size());
  for (const odes::Fit::Parameter& parameter : fit.parameters)
    values.push_back(fmt::format("{} = {:.5g}{}", parameter.name, parameter.value,
                                 parameter.undetermined ? " (undetermined)"
                                 : std::isnan(parameter.standard_error)
                                     ? ""
                                     : fmt::format(" ± {:.2g}", parameter.standard_error)));

  std::vector<Figure> figures;
  for (std::size_t first = 0; first < places.size(); first += per_figure) {
    const std::size_t count = std::min(per_figure, places.size() - first);
    Figure figure{first == 0 ? "fit" : fmt::format("fit{}", first / per_figure + 1),
                  fmt::format("{} {}", fs::path(text.name).filename().string(),
                              !fit.ok()  ? "where the fit gave up"
                              : fit.fits ? "fitted to the data"
                                         : "does not fit the data"),
                  fmt::format("{}", fmt::join(values, ", ")),
                  std::vector<Panel>(2 * count),
                  static_cast<int>(count),
                  count < 3 ? 1200 : 1600};
    for (std::size_t k = 0; k < count; ++k) {
      const auto& [name, measured, sigmas] = request.columns[first + k];
      const Style style = measured.size() > 5000 ? Style::dots : Style::small_markers;
      Series curve{.title = "model", .x = times, .colour = colour::red, .width = 2};
      for (std::size_t row = 0; row < times.size(); ++row)
        curve.y.push_back(curves[row * places.size() + first + k]);
      const Series zero{.x = {times.front(), times.back()}, .y = {0, 0}, .colour = colour::red};
      figure.panels[k] = {.x = time, .y = {name}, .series = {{"data", request.t, measured, style}, curve}};
      figure.panels[count + k] = {.x = time,
                                  .y = {name + ": data − model"},
                                  .series = {{"", request.t, fit.residuals[first + k], style}, zero}};
    }
    figures.push_back(std::move(figure));
  }
  return figures;
}

void say_correlations(const odes::Fit& fit, int width, Printout& summary) {
  constexpr std::size_t most_shown = 12;
  if (fit.parameters.size() < 2 || fit.parameters.size() > most_shown) return;
  summary.say("\n  correlations\n");
  for (std::size_t i = 0; i < fit.parameters.size(); ++i) {
    summary.say(fmt::format("  {:<{}}", fit.parameters[i].name, width));
    for (std::size_t j = 0; j <= i; ++j)
      summary.say(std::isnan(fit.correlations(i, j)) ? "       -"
                                                     : fmt::format("{:8.3f}", fit.correlations(i, j)));
    summary.say("\n");
  }
}

Printout fit_summary(const TextModel& text, const odes::Fit& fit) {
  Printout summary;
  Fields values, errors, correlations;
  std::vector<std::string> undetermined;
  int width = 12;
  for (const odes::Fit::Parameter& parameter : fit.parameters)
    width = std::max(width, static_cast<int>(parameter.name.size()) + 1);
  summary.say(fmt::format("{} fitted to {} values\n\n  {:<{}}{:>18}{:>16}\n", in_one_line(text.name),
                          fit.count, "", width, "value", "standard error"));
  for (std::size_t i = 0; i < fit.parameters.size(); ++i) {
    const auto& [name, value, error, is_undetermined, is_at_bound] = fit.parameters[i];
    values.push_back({name, value});
    errors.push_back({name, error});
    Fields row;
    for (std::size_t j = 0; j < fit.parameters.size(); ++j)
      row.push_back({fit.parameters[j].name, fit.correlations(i, j)});
    correlations.push_back({name, row});
    if (is_undetermined) undetermined.push_back(name);
    summary.say(fmt::format("  {:<{}}{:>18.9g}{:>16}{}{}\n", name, width, value,
                            std::isfinite(error) ? fmt::format("{:.4g}", error) : "-",
                            is_undetermined ? "  undetermined" : "", is_at_bound ? "  at its bound" : ""));
  }
  say_correlations(fit, width, summary);
  summary.say("\n");
  summary.set("status", odes::name(fit.status));
  if (!fit.ok()) summary.set("message", fit.message);
  summary.set("parameters", values);
  summary.set("standard_errors", errors);
  summary.add("sum_of_squares", "sum of squares", fit.sum_of_squares);
  summary.add("", "root mean square", std::sqrt(fit.sum_of_squares / static_cast<double>(fit.count)));
  summary.set("undetermined", undetermined);
  summary.set("correlations", correlations);
  summary.set("values", fit.count);
  summary.set("fits", fit.fits);
  summary.add("sensitivities", "sensitivities", fit.exact ? "exact" : "differences");
  summary.add("runs", "runs", fit.runs);
  summary.set("notes", fit.notes);
  return summary;
}

}  // namespace

ExitCode report_fit(const TextModel& text, const odes::FitRequest& request, const Output& output) {
  for (const char* const name : {"fit.csv", "fitted.ode"}) check_output(output.folder / name);
  const odes::Fit fit = odes::fit(text.equations, request);
  if (fit.model.empty()) throw NumericalFailure(fit.message, odes::name(fit.status));
  write_rows(request, fit, output);
  write_model(text, request, fit, output);
  const std::vector<Figure> figures = output.plot ? fit_figures(text, request, fit) : std::vector<Figure>();
  Printout summary = fit_summary(text, fit);
  output.list_files({"fit.csv", "fitted.ode"}, figures, summary);
  summary.print(output.json);
  for (const std::string& note : fit.notes) print_note(note);
  if (!fit.ok()) print_error(fit.message);
  for (const Figure& figure : figures) output.save(figure);
  return fit.ok() ? ExitCode::done : ExitCode::failed;
}

}  // namespace homework
