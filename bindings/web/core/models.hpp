// A model's description and its runs.
#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include <odes/analysis/flow.hpp>
#include <odes/equations/text/rewrite.hpp>
#include <odes/simulate.hpp>

#include "homework/tools/run/data_columns.hpp"
#include "homework/tools/run/figures/follower.hpp"
#include "values.hpp"

namespace bindings::web {

namespace simulation = odes::simulation;
using odes::Equations;

/// The page's fields. It has none of the other settings, so no advice may name them.
inline constexpr odes::Terms page_terms{.rtol = "the tolerance",
                                        .atol = "",
                                        .fixed_step = "the step",
                                        .first_step = "",
                                        .max_step = "",
                                        .max_steps = "",
                                        .save_interval = "the row spacing",
                                        .save_at = "",
                                        .index = "",
                                        .jacobian = "",
                                        .band = "",
                                        .stiff_method = "the method Radau IIA",
                                        .series_method = "the method Taylor",
                                        .terminal_event = "a when statement that stops it"};

inline std::vector<Equations::Setting> settings_of(const Json& job) {
  std::vector<Equations::Setting> settings;
  for (const auto& [name, value] : job.at("settings").items()) settings.push_back({name, value});
  return settings;
}

inline homework::matrix_files::ReadOptions with_decimal_mark(homework::matrix_files::ReadOptions options,
                                                             const Json& table) {
  options.words = {.decimal_point = "the decimal mark 'point'", .decimal_comma = "the decimal mark 'comma'"};
  if (const std::string mark = table.at("decimal"); !mark.empty()) options.decimal = mark[0];
  return options;
}

inline Equations equations_of(const Json& job) {
  const std::string text = job.at("text");
  Equations::Data data;
  for (const auto& [path, line] : Equations::data_files(text)) {
    // A browser tells a file's name, but not its folder.
    const std::string name = path.substr(path.find_last_of("/\\") + 1);
    const auto table =
        std::ranges::find_if(job.at("tables"), [&](const Json& one) { return one.at("name") == name; });
    if (table == job.at("tables").end())
      throw odes::EquationError(line, 1, "there is no table " + name + " here; drop that file on the page",
                                "");
    const auto reading = homework::matrix_files::read_bytes(
        table->at("text").get<std::string>(), name, with_decimal_mark(homework::data_options(name), *table));
    add_notes(reading.notes);
    data[path] = homework::data_columns(reading, name, text);
  }
  return Equations::parse(text, settings_of(job), {}, std::move(data));
}

inline Json list_methods(const Json& /*job*/) {
  Json all;
  for (const odes::NamedMethod& entry : odes::methods)
    all.push_back(
        {{"name", entry.name}, {"title", entry.title}, {"isAdaptive", odes::traits(entry.method).adaptive}});
  return {{"methods", all}};
}

/// A parameter that an index or a range needs is one that cannot be left open.
inline bool is_a_count(const Equations& model, const std::string& name) {
  try {
    static_cast<void>(odes::analysis::reopened(model, {name}));
  } catch (const odes::EquationError&) {
    return true;
  }
  return false;
}

inline Json describe(const Json& job) {
  // More would bury the page in sliders and formulas.
  constexpr std::size_t most_values = 40, most_variables_typeset = 30;
  const Equations model = equations_of(job);
  const std::string text = job.at("text");
  const odes::Problem<double> problem = model.problem<double>();
  const std::vector<std::string> names = model.names();
  const std::vector<Equations::Parameter> parameters = model.parameters();
  Json values = Json::array();
  for (const auto& [name, value] : parameters) {
    const bool has_index = name.ends_with(']');
    if (values.size() == most_values || (has_index && parameters.size() > most_values)) continue;
    const bool may_count =
        !has_index && value == std::floor(value) && text.find_first_of("[:") != std::string::npos;
    values.push_back({{"name", name},
                      {"value", value},
                      {"kind", may_count && is_a_count(model, name) ? "count" : "parameter"}});
  }
  for (std::size_t i = 0; i < names.size() && names.size() <= most_values && model.unknowns().empty(); ++i) {
    values.push_back({{"name", model.start_name(names[i])},
                      {"value", problem.y0[i]},
                      {"kind", model.is_angle(i) ? "angle" : "start"}});
  }
  if (model.unknowns().empty())
    values.push_back({{"name", "t_end"}, {"value", problem.t_end}, {"kind", "end"}});
  Json starts = Json::array();
  for (const std::string& name : names) starts.push_back(model.start_name(name));
  return {{"text", odes::equations::rewritten(text, settings_of(job))},
          {"values", values},
          {"variables", names},
          {"starts", model.unknowns().empty() ? starts : Json::array()},
          {"latex", names.size() <= most_variables_typeset ? model.show(Equations::Notation::latex) : ""}};
}

/// Nothing for an empty field.
inline std::optional<simulation::Number> number_in_field(const Json& job, const char* key) {
  const std::string text = job.value(key, "");
  if (text.empty()) return std::nullopt;
  std::optional<simulation::Number> number = simulation::Number::parse(text);
  if (!number) homework::refuse("the {} must be a number such as 0.01 or 1e-6, not '{}'", key, text);
  return number;
}

inline simulation::Request request_of(const Json& job) {
  simulation::Request request{
      .sample = number_in_field(job, "spacing"), .step = number_in_field(job, "step"), .terms = page_terms};
  if (const std::string name = job.value("method", ""); !name.empty()) {
    const odes::NamedMethod* const entry = odes::find_method(name);
    if (entry == nullptr) homework::refuse("there is no method '{}'", name);
    request.method = entry->method;
  }
  if (const auto tolerance = number_in_field(job, "tolerance")) request.rtol = tolerance->value();
  return request;
}

inline Equations with_unknowns_solved(const Equations& given) {
  const odes::BoundaryValues found = odes::solve_boundary_values(given);
  if (!found.ok()) homework::refuse("{}", found.message);
  for (const auto& [name, value] : found.solved)
    add_notes({fmt::format("solved {} = {:.12g}; other guesses may find other solutions", name, value)});
  return found.equations;
}

/// The curves to draw, and what `pendula run` prints.
inline Json run(const Json& job) {
  constexpr std::size_t most_numbers = 2'000'000;
  const Equations equations = with_unknowns_solved(equations_of(job));
  const simulation::Model model = simulation::model_of(equations);
  simulation::Request request = request_of(job);
  request.find_horizon = !job.value("isSketch", false);

  // The coordinates of the model's points follow its columns.
  std::vector<std::string> names = model.columns;
  const std::vector<std::string> points =
      job.value("withPoints", false) ? equations.point_names() : std::vector<std::string>();
  names.insert(names.end(), points.begin(), points.end());
  const auto values = [&, columns = model.in_double({}).columns, places = equations.point_values<double>()](
                          double t, simulation::State y) {
    std::vector<double> row = columns({t, y, y});
    row.resize(names.size());
    if (!points.empty()) places({t, y, y}, std::span(row).last(points.size()));
    return row;
  };
  homework::Follower follower(
      names, values, span_of(model, request),
      std::min(job.at("points").get<std::size_t>(), 100 + most_numbers / names.size()), model.may_jump);
  request.observers.emplace_back([&](const odes::Step<double>& step) { follower.add(step); });
  const simulation::Result result = simulation::run(model, request);
  homework::Trace trace = std::move(follower).finish(!result.ok());
  if (!result.note.empty()) add_notes({result.note});

  Json drifts = Json::array();
  for (const Equations::Column& column : equations.columns()) {
    if (!column.conserved || drifts.size() == result.drifts.size()) continue;
    const simulation::Drift& drift = result.drifts[drifts.size()];
    drifts.push_back({{"name", column.name},
                      {"initial", drift.initial},
                      {"largest", drift.largest},
                      {"t", numbers(drift.t)},
                      {"error", numbers(drift.error)}});
  }
  trace.columns.resize(names.size());
  const bool is_scattered = std::ranges::any_of(trace.columns, homework::is_scattered);
  return {{"ok", result.ok()},
          {"message", result.message},
          {"line", result.line},
          {"method", result.method},
          {"steps", result.stats.accepted},

          {"events", result.events.size()},
          {"t0", model.t0},
          {"tFinal", result.t_final},
          {"horizon", result.passed_horizon() ? Json(result.horizon) : Json()},
          {"names", names},
          {"isScattered", is_scattered},
          {"t", numbers(std::move(trace.t))},
          {"columns", arrays(std::move(trace.columns))},
          {"last", numbers(result.last.y)},
          {"drifts", drifts}};
}

/// The rows of `pendula run`'s trajectory.csv, one after another.
inline Json tabulate(const Json& job) {
  constexpr std::size_t most_numbers = 10'000'000;
  const simulation::Model model = simulation::model_of(with_unknowns_solved(equations_of(job)));
  simulation::Request request = request_of(job);
  request.find_horizon = false;
  std::vector<double> cells;
  request.on_row = [&](const simulation::Cells& row) {
    if (cells.size() > most_numbers)
      homework::refuse("the table would have over {} numbers; give a wider row spacing", most_numbers);
    cells.push_back(row.t);
    cells.insert(cells.end(), row.y.begin(), row.y.end());
  };
  const simulation::Result result = simulation::run(model, request);
  if (!result.ok()) homework::refuse("{}", result.message);
  return {{"names", model.columns}, {"cells", numbers(std::move(cells))}};
}

}  // namespace bindings::web
