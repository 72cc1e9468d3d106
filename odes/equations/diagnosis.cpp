#include <cmath>

#include <odes/equations/diagnosis.hpp>
#include <odes/equations/evaluation/evaluator.hpp>
#include <odes/equations/system/interpolation.hpp>

namespace odes::equations {

std::vector<std::string> notes_on_unused(const Source& source, const std::vector<Target>& unused) {
  constexpr std::size_t most_named = 5;
  if (unused.empty()) return {};
  std::string note = "nothing uses ";
  for (std::size_t k = 0; k < std::min(unused.size(), most_named); ++k) {
    const std::size_t line = source.line(unused[k].place);
    note +=
        (k > 0 ? ", " : "") + unused[k].spelt() + (line > 0 ? " (line " + std::to_string(line) + ")" : "");
  }
  if (unused.size() > most_named) note += " and " + std::to_string(unused.size() - most_named) + " more";
  const bool names_a_start = std::ranges::any_of(unused, [](const Target& target) {
    return target.name == "t_start" || target.name == "t0" || target.name == "t_0" || target.name == "tstart";
  });
  return {note + (names_a_start ? "; a model starts at the time of its start values, as in x(t0) = 1" : "")};
}

std::vector<std::string> notes_on_events(const CompiledModel& model, double t, std::span<const double> y) {
  const System& system = model.system;
  const auto at_start = [&](const Program& program) {
    Evaluator<double> value(program, model.open_values);
    value.run(t, y);
    return value.result(0);
  };
  std::vector<std::string> notes;
  for (std::size_t k = 0; k < system.events.size(); ++k) {
    const System::Event& event = system.events[k];
    const double margin = at_start(model.watch(k));
    // A path that starts on a boundary, as a ball does on the ground, is not expected to meet it there.
    const bool is_awaited = !system.graph.has_variable(event.margin) ||
                            (event.kind == Trigger::Kind::equal && !event.changed.empty());
    const bool holds = margin == 0 ? event.kind != Trigger::Kind::strict && is_awaited
                                   : margin > 0 && event.kind != Trigger::Kind::equal;
    if (holds && at_start(model.guards[k]) != 0) {
      notes.push_back("the condition on line " + std::to_string(event.line) +
                      " already holds at the start, where no event fires" +
                      (event.changed.empty() ? "" : "; put its effect there into the start values"));
    }
  }
  return notes;
}

detail::Outcome left_table(const CompiledModel& model, std::span<const double> symbols, std::ptrdiff_t call,
                           double t, std::span<const double> y) {
  const Graph& g = model.system.graph;
  const Interpolation found =
      interpolation_of(g, model.system.interpolations[static_cast<std::size_t>(std::abs(call)) - 1]);
  const std::string subject = "interp1" + (found.line > 0 ? " on line " + std::to_string(found.line) : "");
  if (call < 0) {
    return {Status::invalid_input, "with these parameters the points of " + subject + " are out of order",
            Remedy::correct_input, "keep them in the order that the model gives them", found.line};
  }
  const std::span<const Id> points = g.operands(found.table.xs);
  const Program program = model.compile(std::array{points.front(), points.back(), found.x});
  Evaluator<double> values(program, symbols);
  values.run(t, y);
  const double first = values.result(0), last = values.result(1), x = values.result(2);
  return {Status::outside_table,
          subject + " needs a point " + (x - first < last - x ? "below" : "above") +
              " its table, which runs from " + detail::show(first) + " to " + detail::show(last) +
              ", at t = " + detail::show(t),
          Remedy::check_equations,
          "extend the table, end the run sooner, or keep the point inside with min and max", found.line};
}

std::string non_finite_term(const CompiledModel& model, std::span<const double> symbols, std::size_t entry,
                            double t, std::span<const double> y) {
  constexpr std::size_t longest_shown = 80;
  const Graph& g = model.system.graph;
  Id term = model.system.states[entry].f;
  std::vector<Id> nodes = g.reachable({&term, 1});
  std::erase_if(
      nodes, [&](Id id) { return g.op(id) == Op::matrix || g.op(id) == Op::solve || g.op(id) == Op::table; });
  const Program program = model.compile(nodes);
  Evaluator<double> values(program, symbols);
  values.run(t, y);
  const auto value = [&](Id id) {
    return values.result(static_cast<std::size_t>(std::ranges::lower_bound(nodes, id) - nodes.begin()));
  };
  while (!std::isfinite(value(term))) {
    std::vector<Id> parts(g.operands(term).begin(), g.operands(term).end());
    if (g.op(term) == Op::select) parts = {parts[0], parts[value(parts[0]) == 0 ? 2 : 1]};
    if (g.op(term) == Op::lookup && std::isfinite(value(parts[1]))) return "interp1 is outside its table";
    if (g.op(term) == Op::lookup || g.op(term) == Op::position) parts = {parts[1]};
    if (g.op(term) == Op::component) {  // the right-hand side, and then the matrix
      const std::span<const Id> side = g.operands(parts[0]), matrix = g.operands(side[0]);
      parts.assign(side.begin() + 1, side.end());
      parts.insert(parts.end(), matrix.begin(), matrix.end());
    }
    const auto inner = std::ranges::find_if(parts, [&](Id part) { return !std::isfinite(value(part)); });
    if (inner != parts.end()) {
      term = *inner;
      continue;
    }
    const std::vector<Id> inside = g.reachable({&term, 1});
    if (parts.empty() || std::ranges::any_of(inside, [&](Id id) { return g.op(id) == Op::solve; })) break;
    System copy = model.system;
    std::string text = print_term(copy, term);
    if (text.size() > longest_shown)
      text.replace(text.find_last_of(" *(", longest_shown) + 1, text.size(), "...");
    if (g.op(term) == Op::divide && value(parts[1]) == 0) return text + " divides by 0";
    return text + (std::isnan(value(term)) ? " is not defined" : " is infinite");
  }
  return {};
}

}  // namespace odes::equations
