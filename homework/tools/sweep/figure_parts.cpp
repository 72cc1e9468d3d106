#include "homework/tools/sweep/figure_parts.hpp"

#include <algorithm>
#include <cmath>
#include <span>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "homework/errors.hpp"
#include "homework/io/reading/tokens.hpp"

namespace homework::sweeping {

Verdict verdict_of(const Sweep& sweep, const Record& cells) {
  const std::string& status = cells[sweep.status_column()];
  if (status != odes::name(odes::Status::success) && status != odes::name(odes::Status::stopped))
    return Verdict::failed;
  return sweep.options.nudge && cells[sweep.agrees_column()] == "0" ? Verdict::disagrees : Verdict::sound;
}

double number_in(const std::string& cell) { return matrix_files::to_number(cell).value_or(NAN); }

std::size_t find_column(std::string_view option, const std::string& name, const Record& columns,
                        std::size_t first, std::size_t end) {
  const std::span<const std::string> offered = std::span(columns).subspan(first, end - first);
  auto found = std::find(offered.begin(), offered.end(), name);
  if (found == offered.end()) found = std::find(offered.begin(), offered.end(), name + '_');  // names_beside
  if (found != offered.end()) return first + static_cast<std::size_t>(found - offered.begin());
  refuse("{}: there is no column '{}'; choose from {}", option, name,
         fmt::join(offered.first(std::min<std::size_t>(offered.size(), 20)), ", "));
}

std::size_t first_varying_column(const odes::Equations& model) {
  using odes::equations::Id, odes::equations::Op;
  const odes::equations::System& system = model.compiled().system;
  if (!system.is_explicit) return 0;
  // The expressions that make each state, and then each output.
  std::vector<std::vector<Id>> sources;
  for (const auto& state : system.states) sources.push_back({state.f, state.start});
  for (const auto& column : system.columns) sources.push_back({column.value});
  for (const auto& event : system.events) {
    for (std::size_t k = 0; k < event.changed.size(); ++k) {
      std::vector<Id>& own = sources[event.changed[k]];
      own.insert(own.end(), {event.values[k], event.margin, event.guard});
    }
  }
  // What an earlier column has visited holds no open name, so each node is visited once in all.
  std::vector<bool> is_visited(system.graph.size());
  for (std::size_t column = 0; column < sources.size(); ++column) {
    for (std::vector<Id> waiting = sources[column]; !waiting.empty();) {
      const Id id = waiting.back();
      waiting.pop_back();
      if (is_visited[id]) continue;
      is_visited[id] = true;
      if (system.graph.op(id) == Op::symbol) return column;
      const std::span<const Id> parts =
          system.graph.op(id) == Op::state
              ? std::span<const Id>(sources[static_cast<std::size_t>(system.graph.data(id))])
              : system.graph.operands(id);
      waiting.insert(waiting.end(), parts.begin(), parts.end());
    }
  }
  return 0;
}

Series legend_entry(std::string title, std::string colour) {
  return {std::move(title), {NAN}, {NAN}, Style::markers, std::move(colour)};
}

}  // namespace homework::sweeping
