// Fits, and the phase portrait of two variables.
#pragma once

#include <string>
#include <vector>

#include <odes/analysis.hpp>

#include "homework/tools/fit/lab_table.hpp"
#include "homework/tools/fit/portrait.hpp"
#include "models.hpp"

namespace bindings::web {

/// The measurements in a table, fitted if any names are free.
inline Json fit(const Json& job) {
  const Equations model = equations_of(job);
  const Json& table = job.at("table");
  homework::LabTable source{.source = table.at("name"),
                            .options = with_decimal_mark({.max_size = 2'000'000}, table),
                            .names = job.at("names"),
                            .names_option = "'Columns'",
                            .contents = table.at("text").get<std::string>()};
  odes::FitRequest request = homework::read_measurements(source, model);
  for (const Json& name : job.at("free")) request.free.push_back({name});
  const odes::Fit found = odes::fit(model, request);
  if (found.model.empty()) homework::refuse("{}", found.message);
  add_notes(found.notes);

  std::vector<Equations::Setting> settings = settings_of(job);
  Json parameters = Json::array(), columns = Json::array();
  for (const odes::Fit::Parameter& one : found.parameters) {
    settings.push_back({one.name, fmt::format("{}", one.value)});
    parameters.push_back({{"name", one.name},
                          {"value", one.value},
                          {"error", one.standard_error},
                          {"isUndetermined", one.undetermined}});
  }
  if (const double last = homework::range_of(request.t).max;
      !model.has_t_end() && last > model.problem<double>().t0)
    settings.push_back({"t_end", fmt::format("{}", last)});
  for (const odes::FitRequest::Column& column : request.columns)
    columns.push_back({{"name", column.name}, {"values", numbers(column.values)}});
  return {{"ok", found.ok()},
          {"message", found.message},
          {"parameters", parameters},
          {"sumOfSquares", found.sum_of_squares},
          {"t", numbers(request.t)},
          {"columns", columns},
          {"text", odes::equations::rewritten(job.at("text"), settings)}};
}

/// What `pendula equilibria` draws and prints for a box.
inline Json portrait(const Json& job) {
  const Equations model = equations_of(job);
  const std::vector<std::string> names = model.names();
  if (names.size() != 2 || model.index() > 0)
    homework::refuse("a field needs two variables and no constraint");
  const Json& box = job.at("box");
  const odes::Equilibria equilibria =
      odes::equilibria(model, {{names[0], box[0][0], box[0][1]}, {names[1], box[1][0], box[1][1]}});
  add_notes(equilibria.notes);
  Json curves = Json::array(), points = Json::array();
  for (homework::Series& series : homework::phase_portrait(model, equilibria).series) {
    curves.push_back({{"label", series.title},
                      {"colour", series.colour},
                      {"width", series.width},
                      {"isMarks", series.style == homework::Style::markers},
                      {"x", numbers(std::move(series.x))},
                      {"y", numbers(std::move(series.y))}});
  }
  for (const odes::Equilibrium& point : equilibria.found) {
    std::vector<std::vector<double>> eigenvalues;
    eigenvalues.reserve(point.eigenvalues.size());
    for (const std::complex<double> value : point.eigenvalues)
      eigenvalues.push_back({value.real(), value.imag()});
    points.push_back({{"state", numbers(point.state)},
                      {"eigenvalues", arrays(eigenvalues)},
                      {"kind", name(point.kind)},
                      {"isIsolated", point.isolated},
                      {"shape", point.shape == odes::Equilibrium::Shape::none ? "" : name(point.shape)}});
  }
  return {{"curves", curves}, {"points", points}};
}

}  // namespace bindings::web
