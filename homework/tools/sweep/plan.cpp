#include "homework/tools/sweep/plan.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <utility>

#include <fmt/format.h>

#include "homework/errors.hpp"
#include "homework/io/output/csv_writer.hpp"
#include "homework/io/reading/tokens.hpp"
#include "homework/simulation/plan.hpp"

namespace homework::sweeping {
namespace {

void open_names(TextModel& model, const std::vector<std::string>& names, const Request& request) {
  for (const std::string& name : names) {
    if (std::count(names.begin(), names.end(), name) > 1) throw UsageError(name + " is varied twice");
    const bool is_set = std::any_of(model.settings.begin(), model.settings.end(),
                                    [&](const auto& setting) { return setting.name == name; });
    if (is_set || (name == "t_end" && !request.to_models_end))
      throw UsageError(fmt::format("{} is varied, so it cannot be set too; drop its {}", name,
                                   is_set ? "--set" : "--t-end"));
  }
  std::vector<odes::Equations::Setting> settings = model.settings;
  if (!model.equations.has_t_end() && std::count(names.begin(), names.end(), "t_end") > 0)
    settings.push_back({"t_end", "10"});
  try {
    model.equations = odes::Equations::parse(model.text, settings, names);
  } catch (const odes::EquationError& error) {
    throw UsageError("cannot vary that: " + error.cause(), error.excerpt());
  }
}

void append_numbers(std::string& row, std::span<const double> numbers) {
  std::array<char, 32> cell{','};
  for (const double number : numbers)
    row.append(cell.data(), std::to_chars(&cell[1], &cell.back(), std::isnan(number) ? NAN : number).ptr);
}

void append_names(std::vector<std::string>& names, const std::vector<std::string>& more) {
  names.insert(names.end(), more.begin(), more.end());
}

}  // namespace

Sweep::Sweep(TextModel text_model, Cases varied, const Request& asked, std::optional<double> nudge)
    : model(std::move(text_model)), cases(std::move(varied)), request(asked) {
  if (request.digits > double_digits)
    throw UsageError("a sweep works in double precision; drop --digits, or give one case to 'pendula run'");
  open_names(model, cases.names, request);
  const Model one_run = model.model(cases.names);
  description = one_run.description;

  const Plan plan = Plan::of(one_run, request);
  const odes::Options<double> planned = plan.options<double>();
  options = {.method = plan.method, .fixed_step = planned.fixed_step, .nudge = nudge};
  method = plan.description;
  const bool is_automatic = std::holds_alternative<odes::Automatic>(plan.method);
  if ((is_automatic || plan.series) && !one_run.dae && !request.rtol && !request.atol && !request.step) {
    method = odes::traits(plan.method).name;
  } else if (plan.rtol) {
    options.rtol = planned.rtol;
    if (request.atol || !is_automatic) options.atol = planned.atol[0];
  }
  if (!request.to_models_end) options.t_end = request.t_end.value();

  for (const odes::Event<double>& event : model.equations.problem<double>().events) {
    is_mark.push_back(!event.action && event.stop_after == 0);
    can_stop = can_stop || event.stop_after > 0;
    options.keep_events = options.keep_events || is_mark.back();
  }
  columns = {"run"};
  append_names(columns, cases.names);
  if (options.keep_events) {
    append_names(mark_columns = columns, {"t", "line"});
    append_names(mark_columns, model.equations.names());
  }
  append_names(columns, {"status", "t_final"});
  append_names(columns, one_run.columns);
  if (nudge) columns.emplace_back("agrees");
  for (const std::string& name : cases.text_names) {
    if (std::find(columns.begin(), columns.end(), name) != columns.end() && !name.empty())
      throw UsageError(
          fmt::format("the results would have two columns named '{}'; rename the table's", name));
    columns.push_back(name);
  }
}

void Sweep::write(const odes::SweepRun& run, std::uint64_t number, std::string& rows,
                  std::string& marks) const {
  std::string start = std::to_string(number);
  append_numbers(start, run.values);
  ((rows += start) += ',') += odes::name(run.status);
  append_numbers(rows, {&run.t_final, 1});
  append_numbers(rows, run.y_final);
  append_numbers(rows, run.columns);
  if (options.nudge) rows += run.agrees ? ",1" : ",0";
  for (std::size_t k = 0; k < cases.text_names.size(); ++k) {
    const std::string& text = cases.texts[number * cases.text_names.size() + k];
    (rows += ',') += matrix_files::to_number(text) ? text : csv_cell(text);
  }
  rows += '\n';
  for (const odes::EventHit<double>& hit : run.events) {
    if (!is_mark[hit.which]) continue;
    append_numbers(marks += start,
                   std::array{hit.t, static_cast<double>(model.equations.event_line(hit.which))});
    append_numbers(marks, hit.y);
    marks += '\n';
  }
}

}  // namespace homework::sweeping
