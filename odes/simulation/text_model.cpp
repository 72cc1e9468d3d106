#include <odes/simulation/text_model.hpp>

namespace odes::simulation {

template System<double> system_of(const Equations&);

Model basic_model_of(const Equations& equations) {
  const Problem<double> problem = equations.problem<double>();
  const bool dae = !problem.mass.is_identity();
  Model model{.columns = equations.names(),
              .t0 = problem.t0,
              .t_end = problem.t_end,
              .dae = dae,
              .has_series = !dae,
              .has_units = false,
              .may_jump = dae || !problem.events.empty(),
              .equations = std::make_shared<const Equations>(equations),
              .in_double = [equations](Form /*form*/) { return system_of<double>(equations); }};
  for (std::size_t i = 0; i < problem.y0.size(); ++i) {
    const auto judged = equations.is_algebraic(i) ? Variable::Judged::not_at_all
                        : equations.is_angle(i)   ? Variable::Judged::as_angle
                                                  : Variable::Judged::as_size;
    model.variables.push_back({.judged = judged, .discrete = equations.is_discrete(i)});
    const std::uint32_t family = equations.compiled().system.states[i].family;
    if (family != equations::none) model.variables.back().family = family;
  }
  for (const Equations::Column& column : equations.columns()) model.columns.push_back(column.name);
  for (std::size_t k = 0; k < problem.events.size(); ++k) {
    model.event_lines.push_back(equations.event_line(k));
    model.can_stop = model.can_stop || problem.events[k].stop_after > 0;
  }
  return model;
}

}  // namespace odes::simulation
