// A program that uses odes::simulate and pendula::wide as the manual describes them.
#include <cmath>

#include <odes/simulate.hpp>

int main() {
  const auto model = odes::Equations::parse("x' = -x; x(0) = 1; output z = 2*x; when x < 0.5: mark");
  const odes::Simulation run = odes::simulate(model, {.t_end = 2,
                                                      .at = {1},
                                                      .method = odes::Automatic{},
                                                      .rtol = 1e-12,
                                                      .atol = {1e-12},
                                                      .max_step = 1,
                                                      .max_steps = 100,
                                                      .find_horizon = true,
                                                      .terms = {.rtol = "RelTol"}});
  const bool is_right = run.ok() && run.status == odes::Status::success && run.remedy == odes::Remedy::none &&
                        run.variable.empty() && run.line == 0 && !run.message.empty() &&
                        !run.method.empty() && run.t_final == 2 && run.horizon == 2 &&
                        !run.passed_horizon() && run.doubt().empty() && run.stats.accepted > 0 &&
                        run.rows.at(0).t == 1 && std::abs(run.rows[0].y.at(1) - 2 * std::exp(-1)) < 1e-9 &&
                        std::abs(run.last.y.at(0) - std::exp(-2)) < 1e-9 && run.events.at(0).line == 1 &&
                        model.jacobian(0, run.final_state)(0, 0) == -1;
  const odes::Simulation wide = odes::simulate(model, {.at = {1}, .digits = 40});
  const odes::Simulation found = odes::simulate(model, {.sample = 1, .find_digits = true, .budget = 60});
  return is_right && wide.rows.at(0).digits.at(1).starts_with("0.36787944117144232159552377016146086744") &&
                 found.horizon == 10
             ? 0
             : 1;
}
