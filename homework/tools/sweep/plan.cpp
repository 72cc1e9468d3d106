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
#include "homework/tools/run/figures/section.hpp"

namespace homework::sweeping {
namespace {

void open_names(TextModel& model, const std::vector<std::string>& names) {
  for (const std::string& name : names) {
    if (std::count(names.begin(), names.end(), name) > 1) throw UsageError(name + " is varied twice");
  }
  std::vector<odes::Equations::Setting> settings = model.settings;
  if (!model.equations.has_t_end() && std::count(names.begin(), names.end(), "t_end") > 0)
    settings.push_back({"t_end", "10"});
  try {
    model.equations = odes::Equations::parse(model.text, settings, names, model.equations.data());
  } catch (const odes::EquationError& error) {
    throw UsageError("cannot vary that: " + error.cause(), error.excerpt());
  }
}

void append_numbers(std::string& row, std::span<const double> numbers) {
  std::array<char, 32> cell{','};
  for (const double number : numbers)
    row.append(cell.data(), std::to_chars(&cell[1], &cell.back(), std::isnan(number) ? NAN : number).ptr);
}

using Names = std::vector<std::string>;

/// `run`, the varied names, `middle`, the model's `values` and `last`. Ours keep their names in a clash.
Names header_of(const Cases& cases, const Names& middle, const Names& values, const Names& last) {
  Names own = middle;
  own.emplace_back("run");
  own.insert(own.end(), last.begin(), last.end());
  Names names = cases.names;
  names.insert(names.end(), values.begin(), values.end());
  names = names_beside(own, names);
  names.insert(names.begin() + std::ssize(cases.names), middle.begin(), middle.end());
  names.insert(names.begin(), "run");
  names.insert(names.end(), last.begin(), last.end());
  return names;
}

/// The method, rtol, atol and step. They are format version 1 of sweep.info, and decide nothing.
std::string stored_choices(const Request& request, const Plan& plan, bool is_left_to_us) {
  const auto shown = [](bool is_stored, double number) {
    return is_stored ? fmt::format("{}", number) : "none";
  };
  const bool has_rtol = !is_left_to_us && plan.control != Control::none;
  const double rtol = plan.options<double>().rtol;
  const bool atol_is_rtol =
      rtol > 0 && (plan.form == Form::series || std::holds_alternative<odes::GaussLegendre>(plan.method));
  return fmt::format(
      "{} {} {} {}", odes::named(plan.method).name, shown(has_rtol, rtol),
      shown(has_rtol && (!request.atol.empty() || !std::holds_alternative<odes::Automatic>(plan.method)),
            !request.atol.empty() ? request.atol[0]
            : atol_is_rtol        ? plan.rtol
                                  : default_tolerance),
      shown(plan.step.has_value(), plan.step.value_or(0).value()));
}

void check_size_of_curves(const Model& model, const Request& request, std::uint64_t runs) {
  constexpr double most_numbers = 1e9;
  const double rows = request.sample ? span_of(model, request) / request.sample->value()
                                     : static_cast<double>(request.at.size());
  const double numbers = rows * static_cast<double>(1 + model.columns.size());
  if (numbers <= odes::most_numbers_of_a_run && numbers * static_cast<double>(runs) <= most_numbers) return;
  refuse(
      "the curves would hold {:.3g} numbers a run and {:.3g} in all, past the limit of {:g} or {:g}; ask {} "
      "for fewer times",
      numbers, numbers * static_cast<double>(runs), odes::most_numbers_of_a_run, most_numbers,
      request.sample ? request.terms.save_interval : request.terms.save_at);
}

}  // namespace

Sweep::Sweep(TextModel text_model, Cases varied, const Request& request, std::optional<double> nudge)
    : model(std::move(text_model)),
      cases(std::move(varied)),
      options{.method = request.method.value_or(odes::Automatic{}),
              .rtol = request.rtol,
              .nudge = nudge,
              .terms = request.terms} {
  if (!request.atol.empty()) options.atol = request.atol[0];
  if (request.step) options.fixed_step = request.step->value();
  if (request.t_end) options.t_end = request.t_end->value();
  if (request.sample) options.save_interval = request.sample->value();
  for (const Number& t : request.at) options.save_at.push_back(t.value());
  options.terms.digits = {};
  open_names(model, cases.names);
  const Model one_run = model.model(cases.names);
  description = one_run.description;
  can_stop = one_run.can_stop;

  // Whether the model is stiff may differ from run to run, so that choice is not described.
  const Plan plan = Plan::of(one_run, request, [] { return false; });
  const bool is_left_to_us =
      (std::holds_alternative<odes::Automatic>(plan.method) || plan.form == Form::series) && !one_run.dae &&
      !request.has_tolerance() && !request.step;
  method = is_left_to_us ? std::string(odes::traits(plan.method).name) : plan.description;
  choices = stored_choices(request, plan, is_left_to_us);

  is_mark = marks_of(model.equations);
  options.keep_events = std::find(is_mark.begin(), is_mark.end(), true) != is_mark.end();
  if (request.sample || !request.at.empty()) {
    curve_columns = header_of(cases, {"t"}, one_run.columns, {});
    check_size_of_curves(one_run, request, cases.count);
  }
  if (options.keep_events) mark_columns = header_of(cases, {"t", "line"}, model.equations.names(), {});
  columns = header_of(cases, {"status", "t_final"}, one_run.columns, nudge ? Names{"agrees"} : Names{});
  for (const std::string& name : cases.text_names) {
    if (std::find(columns.begin(), columns.end(), name) != columns.end() && !name.empty())
      refuse("the results would have two columns named '{}'; rename the table's", name);
    columns.push_back(name);
  }
  columns = names_beside({}, columns);  // several of the table's may have no name
}

std::vector<Kind> Sweep::tables() const {
  std::vector<Kind> kinds{Kind::run, Kind::mark, Kind::curve};
  std::erase_if(kinds, [&](Kind kind) { return columns_of(kind).empty(); });
  return kinds;
}

void Sweep::write(const odes::SweepRun& run, std::uint64_t number, PerTable<std::string>& texts) const {
  std::string &rows = texts(Kind::run), &marks = texts(Kind::mark), &curves = texts(Kind::curve);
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
  const std::size_t width = 1 + run.y_final.size() + run.columns.size();
  for (std::size_t k = 0; k < run.rows.size(); k += width) {
    append_numbers(curves += start, std::span(run.rows).subspan(k, width));
    curves += '\n';
  }
}

}  // namespace homework::sweeping
