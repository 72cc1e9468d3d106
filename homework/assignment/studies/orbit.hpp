// The double pendulum: the assignment's figures, two views of its chaos, and its film.
#pragma once

#include <vector>

#include "homework/assignment/models/double_pendulum.hpp"
#include "homework/io/output/plot/animation.hpp"
#include "homework/tools/run/sampling.hpp"
#include "homework/tools/run/study.hpp"

namespace homework {

[[nodiscard]] Printout orbit_summary(const Model& model, const Result& result);

/// The figures `trajectory`, `position` and `phase`.
[[nodiscard]] std::vector<Figure> orbit_figures(const DoublePendulum& pendulum, const Trust& trust,
                                                const Trace& trace);
[[nodiscard]] bool turns_over(const std::vector<double>& angles);
/// E(t) and its drift, for each run.
[[nodiscard]] Figure energy_figure(const DoublePendulum& pendulum, const std::vector<Result>& results);

/// Adds a body to the film, and feeds it from a run.
[[nodiscard]] Observer film_observer(const DoublePendulum& pendulum, double t_end, Animation& film);

// These two use Gauss-Legendre in double precision, and throw NumericalFailure.

/// Two runs whose starts differ by a nanoradian in theta2.
[[nodiscard]] Figure separation_figure(const DoublePendulum& pendulum, double t_end, const Output& output);

/// The states at which the upper rod swings through the bottom towards positive x.
[[nodiscard]] std::vector<Hit> poincare_section(const DoublePendulum& pendulum, double t_end);
[[nodiscard]] Figure poincare_figure(const DoublePendulum& pendulum, const std::vector<Hit>& section,
                                     double t_end);

}  // namespace homework
