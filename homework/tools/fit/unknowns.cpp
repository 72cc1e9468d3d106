#include "homework/tools/fit/unknowns.hpp"

#include <fmt/format.h>

#include <odes/analysis.hpp>

#include "homework/errors.hpp"

namespace homework {

Fields solve_unknowns(TextModel& text) {
  const odes::BoundaryValues found = odes::solve_boundary_values(text.equations);
  if (!found.ok()) throw NumericalFailure(found.message, odes::name(found.status));
  if (!found.exact) print_note(odes::note_on_differences);
  text.equations = found.equations;
  Fields solved;
  for (const auto& [name, value] : found.solved) {
    solved.push_back({name, value});
    std::erase_if(text.settings, [&](const auto& guess) { return guess.name == solved.back().key; });
  }
  return solved;
}

void add_solved(const Fields& solved, Printout& summary) {
  if (solved.empty()) return;
  summary.set("solved", solved);
  for (const auto& [name, value] : solved)
    summary.add("", "solved " + name, fmt::format("{:.12g}", std::get<double>(value.content)));
  summary.add("", "other solutions", "this need not be the only one; other guesses may find others");
}

}  // namespace homework
