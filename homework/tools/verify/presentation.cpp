// A verdict in words and as a figure.
#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "homework/tools/verify/verdict.hpp"

namespace homework::verification {
namespace {

using Kind = Verdict::Kind;
using Cause = Assessment::Cause;

std::string_view name_of(Kind kind) {
  constexpr std::array names{"true_orbit", "drifted", "wrong_start", "wrong_equations"};
  return names.at(static_cast<std::size_t>(kind));
}

std::string listed(const Model& model, const Vector& y) {
  std::vector<std::string> items;
  for (std::size_t i = 0; i < y.size(); ++i) {
    if (!is_algebraic(model, i)) items.push_back(fmt::format("{} = {:.8g}", model.columns[i], y[i]));
  }
  return fmt::format("{}", fmt::join(items, ", "));
}

bool has_start_in_degrees(const Model& model, const std::vector<double>& start, const Vector& row) {
  bool has_angle = false;
  for (std::size_t i = 0; i < start.size(); ++i) {
    if (!is_angle(model, i)) continue;
    const double degrees = start[i] * 180 / std::numbers::pi;
    if (std::abs(row[i] - degrees) > 1e-3 * std::abs(degrees)) return false;
    has_angle = has_angle || degrees != 0;
  }
  return has_angle;
}

std::string about_the_start(const Model& model, const Trajectory& table) {
  const std::vector<double> start = model.in_double({}).problem.y0;
  if (table.t[0] > model.t0)
    return fmt::format("The first row, at t = {:g}, is not on the orbit from this start.", table.t[0]);
  std::string both = fmt::format("The first row has {}, but the start is {}.", listed(model, table.first_row),
                                 listed(model, Vector(start.data(), start.size())));
  if (std::is_permutation(start.begin(), start.end(), std::begin(table.first_row)))
    return both + " If the columns are in another order, name them with " + table.columns_option + ".";
  if (has_start_in_degrees(model, start, table.first_row))
    return both + " Those are its angles in degrees, but the equations need radians.";
  return both;
}

std::string about_the_values(const std::vector<OtherValue>& values) {
  std::vector<std::string> items;
  items.reserve(values.size());
  for (const OtherValue& other : values)
    items.push_back(fmt::format("{} = {} in place of {}", other.parameter, other.value, other.given));
  return fmt::format("The rows follow the equations with {}.", fmt::join(items, ", or with "));
}

std::string about_the_defects(const Model& model, const Assessment& found) {
  const std::string size = fmt::format(fmt::runtime(found.typical < 0.1 ? "{:.2g}% of {}" : "{:.0f}% of {}"),
                                       100 * found.typical, "the change between rows");
  switch (found.cause) {
    case Cause::too_coarse:
      return "The rows are too coarse or too few to tell a crude solver from wrong equations: save them "
             "closer together.";
    case Cause::large_defects:
      return fmt::format(
          "The rows miss these equations by {}, most in {}. That is more than a usable solver errs, "
          "and no other value of one parameter explains it.",
          size, model.columns[found.variable]);
    case Cause::one_sided:
      return fmt::format(
          "The rows miss the equation for {} by {}, and follow others closely, which a solver's "
          "error would not. No other value of one parameter explains it.",
          model.columns[found.variable], size);
    case Cause::jump:
      return fmt::format("The rows follow these equations, but jump on the way to t = {:g}.", found.jump_at);
    case Cause::step_error:
      break;
  }
  return fmt::format("The rows follow these equations to {}, as a solver's would.", size);
}

std::string about_the_stepper(const Stepper& stepper) {
  return fmt::format("They are the steps of {}{}.", odes::find_method(stepper.method)->title,
                     stepper.rows == 0 ? fmt::format(" with h = {:g}", stepper.step) : "");
}

std::vector<std::string> sentences(const Model& model, const Trajectory& table, const Verdict& verdict) {
  const Departure& departure = verdict.departure;
  const Explanation& explanation = verdict.explanation;
  std::vector<std::string> all;
  if (verdict.kind == Kind::wrong_start) {
    all.push_back(about_the_start(model, table));
  } else if (verdict.departs_at) {
    all.push_back(fmt::format("The table leaves the true orbit at t = {:g}.", *verdict.departs_at));
  } else {
    all.push_back(fmt::format("Every row is within {:.2g} of the true orbit.",
                              *std::max_element(departure.errors.begin(), departure.errors.end())));
  }
  if (!explanation.values.empty()) {
    all.push_back(about_the_values(explanation.values));
  } else if (explanation.stepper && verdict.assessment.cause != Cause::jump) {
    all.emplace_back("The rows follow these equations.");
  } else if (verdict.departs_at) {
    all.push_back(about_the_defects(model, verdict.assessment));
  }
  if (explanation.stepper) all.push_back(about_the_stepper(*explanation.stepper));
  if ((verdict.kind == Kind::wrong_start || verdict.kind == Kind::wrong_equations) &&
      explanation.values.empty())
    all.emplace_back(
        "If the rows are measurements, 'pendula fit' finds the parameters that match them best.");
  if (verdict.kind == Kind::drifted && verdict.conclusive) {
    all.emplace_back(
        "Small errors add up, and chaos multiplies them. A tighter tolerance or a shorter step stays "
        "true for longer, and shows smaller faults in the equations.");
  }
  if (verdict.kind == Kind::drifted && table.digits < 8) {
    all.push_back(
        fmt::format("The rows were saved with only {} digits, which can hide a slightly wrong constant: save "
                    "them with 15.",
                    table.digits));
  }
  if (table.broken_at)
    all.push_back(fmt::format("From t = {:g} on it holds NaN or infinity.", *table.broken_at));
  if (departure.ends_at)
    all.push_back(
        fmt::format("The model stops at t = {:g}, so later rows were not compared.", *departure.ends_at));
  if (table.t[departure.row.value_or(departure.errors.size() - 1)] > departure.horizon)
    all.push_back(fmt::format("The true orbit itself is known only up to t = {:.4g}.", departure.horizon));
  return all;
}

/// |values| over time for a log scale, in a bounded number of points, each the largest of its neighbours.
Series sizes_over_time(std::string title, const std::vector<double>& t, const std::vector<double>& values) {
  const std::size_t stride = 1 + values.size() / 4000;
  Series series{.title = std::move(title),
                .style = values.size() < 100 ? Style::line_with_markers : Style::line};
  for (std::size_t first = 0; first < values.size(); first += stride) {
    std::size_t largest = first;
    for (std::size_t k = first; k < std::min(first + stride, values.size()); ++k) {
      if (std::abs(values[k]) > std::abs(values[largest])) largest = k;
    }
    if (values[largest] != 0) series.add(t[largest], std::abs(values[largest]));
  }
  return series;
}

}  // namespace

Printout verdict_summary(const Model& model, const Trajectory& table, const Verdict& verdict) {
  const std::vector<std::string> said = sentences(model, table, verdict);
  const std::vector<OtherValue>& values = verdict.explanation.values;
  Printout summary;
  summary.say(fmt::format("{}: {}\n", model.title, model.description));
  summary.add("verdict", "verdict", name_of(verdict.kind));
  summary.add("departs_at", "first row 0.001 off", verdict.departs_at.value_or(NAN),
              model.has_units ? "s" : "");
  summary.add("rows", "rows", table.t.size());
  summary.say(fmt::format("{}\n", fmt::join(said, "\n")));
  summary.set("conclusive", verdict.conclusive);
  summary.set("message", fmt::format("{}", fmt::join(said, " ")));
  summary.set("parameter", values.empty() ? Value() : Value(values[0].parameter));
  summary.set("value", values.empty() ? Value() : Value(values[0].value));
  summary.set("defect", verdict.assessment.typical);
  summary.set("notes", table.notes);
  return summary;
}

Figure verdict_figure(const Model& model, const Trajectory& table, const Verdict& verdict,
                      const std::string& invariant) {
  const double t_end = table.t.back() > model.t0 ? table.t.back() : model.t0 + 1;
  const auto panel = [&](std::string label, std::vector<Series> series) {
    return Panel{.x = time_axis(t_end, model.has_units, model.t0),
                 .y = {.label = std::move(label), .log = true},
                 .series = std::move(series)};
  };
  const Assessment& found = verdict.assessment;
  Figure figure{
      .name = "verify",
      .title = fmt::format(
          "{}: {}{}", model.title, name_of(verdict.kind),
          verdict.departs_at ? fmt::format(", 0.001 off at t = {:g}{}", *verdict.departs_at, model.seconds())
                             : ""),
      .subtitle = model.description,
      .panels = {
          panel("error",
                {sizes_over_time("from the true orbit", table.t, verdict.departure.errors),
                 {"0.001", {model.t0, t_end}, {horizon_bound, horizon_bound}, Style::dashed, colour::red}}),
          panel("local defect",
                {sizes_over_time("from the flow restarted at an earlier row", found.t, found.defects),
                 {"what a crude solver may make", found.t, found.allowances, Style::dashed, colour::red}})}};
  if (verdict.departure.horizon < t_end) figure.panels[0].grey_from = verdict.departure.horizon;

  const System<double> system = model.in_double({});
  if (system.invariants.empty()) return figure;
  const double initial = system.invariants[0].of(model.t0, system.problem.y0);
  std::vector<double> drift;
  for (std::size_t k = 0; k < table.t.size(); ++k)
    drift.push_back(system.invariants[0].of(table.t[k], {std::begin(table.y[k]), table.y[k].size()}) -
                    initial);
  figure.panels.push_back(panel("error in " + invariant, {sizes_over_time("", table.t, drift)}));
  return figure;
}

}  // namespace homework::verification
