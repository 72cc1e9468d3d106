#include "homework/assignment/models/examples.hpp"

#include <cmath>

#include <fmt/format.h>

namespace homework {

using Judged = Variable::Judged;

double Pendulum::time_unit() const { return g.value() > 0 ? std::sqrt(length.value() / g.value()) : 1; }

Model Pendulum::model() const {
  const Variable position{.size = length.value()};
  const Variable velocity{.size = length.value() / time_unit()};
  const Variable multiplier{Judged::not_at_all, mass.value() / time_unit() / time_unit()};
  Model result{{.variables = {position, position, velocity, velocity, multiplier},
                .columns = {"x", "y", "vx", "vy", "lambda"},
                .nature = Nature::stiff,
                .dae = index > 0,
                .natural_step = time_unit() / 5,
                .shortest_span = index > 1 ? time_unit() / 20 : 0,
                .most_adaptive_steps = static_cast<std::uint64_t>(most_rows)},
               fmt::format("Cartesian pendulum at index {}", index),
               fmt::format("m = {} kg, L = {} m, g = {} m/s², released at {} rad", mass.text(), length.text(),
                           g.text(), theta0.text()),
               {{"mass", mass.value()},
                {"length", length.value()},
                {"g", g.value()},
                {"theta0", theta0.value()},
                {"index", index}}};
  result.define(*this);
  return result;
}

Model Chain::model() const {
  const bool straight = gap.value() == 1;
  Model result{
      {.variables = std::vector<Variable>(5 * links),
       .columns = {"x_tip", "y_tip", "vx_tip", "vy_tip", "energy"},
       .nature = Nature::stiff,
       .dae = true,
       .shortest_span = 1e-3,
       .most_adaptive_steps = static_cast<std::uint64_t>(most_rows)},
      "Falling chain",
      fmt::format("N = {}, {}", links, straight ? "straight" : "folded with a gap of " + gap.text() + " m"),
      {{"links", links}, {"start", straight ? "straight" : "folded"}, {"gap", gap.value()}}};
  for (std::size_t link = 0; link < links; ++link) result.variables[5 * link + 4].judged = Judged::not_at_all;
  result.define(*this);
  return result;
}

Model Robertson::model() const {
  Model result{{.variables = std::vector<Variable>(3),
                .columns = {"y1", "y2", "y3"},
                .nature = Nature::stiff,
                .dae = dae,
                .logarithmic_time = true},
               dae ? "Robertson's reactions as a DAE" : "Robertson's reactions as an ODE",
               fmt::format("k1 = {}, k2 = {}, k3 = {}", k1.text(), k2.text(), k3.text()),
               {{"form", dae ? "dae" : "ode"}, {"k1", k1.value()}, {"k2", k2.value()}, {"k3", k3.value()}}};
  result.define(*this);
  return result;
}

}  // namespace homework
