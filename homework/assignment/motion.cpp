// The parts of Problem 1 that rest on runs.
#include <algorithm>

#include <fmt/format.h>

#include "homework/assignment/sections.hpp"

namespace homework::report {
namespace {

std::string how_true(const assignment::Orbit& orbit) {
  const bool whole = orbit.result.horizon >= assignment::orbit_span;
  if (orbit.horizon_in_double >= assignment::orbit_span) {
    return "Double precision is enough here: both angles are right to 0.001 rad over the whole span.";
  }
  const std::string chaos = fmt::format(
      "The motion amplifies every error, even the rounding of g: in double precision the angles can be "
      "trusted to "
      "0.001 rad only up to t = {:.1f} s. ",
      orbit.horizon_in_double);
  if (whole) {
    return chaos + fmt::format(
                       "So the same model, LU routines and integrator were run again with {} digits, and "
                       "the figures show the true orbit over the whole span.",
                       orbit.digits);
  }
  return chaos + fmt::format(
                     "The time allowed (<code>--budget</code>) was enough for {} digits, with which the "
                     "figures are true up to t = {:.1f} s. The grey part beyond is a typical motion at this "
                     "energy, but not the one that follows from this start.",
                     orbit.digits, orbit.result.horizon);
}

}  // namespace

void orbit(Page& page, const double_pendulum::Setup& setup, const assignment::Orbit& orbit,
           const Output& output) {
  page.subsection("4. The motion from t = 0 to 60");
  page.paragraph(
      fmt::format("The lower mass is at x₂ = l₁ sin θ₁ + l₂ sin θ₂, y₂ = −l₁ cos θ₁ − l₂ cos θ₂. The run "
                  "({}) took {} steps; its "
                  "rows are in <code>trajectory.csv</code>. {}",
                  Page::escape(orbit.result.method), orbit.result.ending.stats.accepted, how_true(orbit)));
  page.figure(trajectory_figure(setup, orbit.result, orbit.trace), output,
              "Part (i): the path of m₂ in the plane, with time shown by colour.");
  page.figure(position_figure(setup, orbit.result, orbit.trace), output,
              "Part (i): the same position as two time series.");
  page.figure(
      phase_figure(setup, orbit.result, orbit.trace), output,
      "Part (ii): the phase plot (θ₂, ω₂). Each time the lower rod goes over the top, θ₂ moves on by 2π.");
}

void energy(Page& page, const double_pendulum::Setup& setup, const std::vector<double_pendulum::Result>& runs,
            const Output& output) {
  const double available = setup.available_energy();
  const auto error = [&](std::size_t k) { return Page::number(runs.at(k).energy.largest_error, 2); };
  page.subsection("5. Is energy conserved from t = 0 to 600?");
  page.paragraph(fmt::format(
      "The equations conserve E = T + U exactly, at E(0) = {} J. <strong>Numerically it is not exactly "
      "conserved, and "
      "how nearly depends on the method:</strong> the largest error over all steps is {} J for RK4, {} J for "
      "Dormand-Prince and {} J for Gauss-Legendre. E(0) depends on where U is taken to be zero, so the table "
      "compares "
      "the errors with the {} J that the pendulum has above hanging at rest.",
      Page::number(runs.front().energy.initial, 10), error(1), error(2), error(0),
      Page::number(available, 4)));

  Page::Rows rows;
  for (const double_pendulum::Result& run : runs) {
    rows.push_back({Page::escape(run.method), std::to_string(run.ending.stats.accepted),
                    Page::number(run.energy.largest_error, 2),
                    available > 0 ? Page::number(run.energy.largest_error / available, 2) : "–",
                    Page::number(run.horizon)});
  }
  page.table({"Method", "Steps", "Largest |E − E(0)| (J)", "Relative", "Orbit true until (s)"}, rows);
  page.figure(energy_figure(setup, runs), output,
              "E(t) and its drift, in double precision. Each point is the worst step of a short stretch; "
              "<code>energy.csv</code> has E every 0.1 s.");

  page.paragraph(
      "<strong>Why.</strong> RK4 and Dormand-Prince know nothing of energy. Each step leaves a small "
      "truncation "
      "error in E, and nothing ever takes it back. Where those errors lean the same way the drift grows in "
      "proportion "
      "to the time, and where their signs vary it wanders. A shorter step or a tighter tolerance slows the "
      "drift but "
      "does not stop it.");
  page.paragraph(
      "Gauss-Legendre, applied to the angles and the momenta p = M ω, is symplectic. With a constant step it "
      "follows "
      "almost exactly a slightly different pendulum that has a conserved energy of its own, so its "
      "truncation error "
      "in E oscillates and does not pile up. Here that error is also held at the level of rounding, by the "
      "method’s "
      "high order and by halving the step in violent moments. What remains is the rounding of double "
      "precision.");
  page.paragraph(
      "A well-kept energy does not make the orbit true, as the last column shows. An error along the surface "
      "of "
      "constant energy leaves E alone, and in chaotic motion it grows exponentially.");
}

}  // namespace homework::report
