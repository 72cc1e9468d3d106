#include "homework/double_pendulum/chaos.hpp"

#include <algorithm>
#include <numbers>

#include <fmt/format.h>

#include "homework/assignment/sections.hpp"

namespace homework::report {

void chaos(Page& page, const double_pendulum::Setup& setup, const Output& output) {
  const double span = std::min(6000.0, 150000 * setup.natural_step());  // a quick pendulum needs less time
  const double_pendulum::Lyapunov lyapunov = find_lyapunov_exponent(setup, span);
  // On a regular orbit neighbours part linearly, and the estimate is only log(span) / span or so.
  const bool chaotic = lyapunov.exponent * span > 40;

  page.section("Beyond the assignment: the chaos itself");
  page.paragraph(fmt::format(
      "In chaotic motion two neighbouring orbits part as e<sup>λt</sup>, where λ is the largest Lyapunov "
      "exponent. "
      "Following a neighbour for {:g} s, and pulling it back whenever it has moved a little away, gives "
      "λ = {} per second. {}",
      span, Page::number(lyapunov.exponent),
      chaotic
          ? fmt::format(
                "So this orbit is chaotic, and any computation of it loses about {:.2g} decimal digits "
                "each second.",
                lyapunov.exponent / std::numbers::ln10)
          : "That cannot be told from zero in a run of this length, so this orbit appears to be regular."));
  page.figure(lyapunov_figure(setup, lyapunov), output, "The estimate of λ as the run gets longer.");
  page.figure(
      separation_figure(setup, assignment::orbit_span), output,
      "Two starts that differ by a nanoradian. Exponential growth is a straight line in the lower panel, "
      "until the distance is as large as the motion itself.");
  page.paragraph(
      "A Poincaré section shows the lower rod only at the moments when the upper one swings through the "
      "bottom in one "
      "direction. With the energy fixed, that leaves two free coordinates. A regular orbit draws closed "
      "curves in "
      "them; a chaotic one scatters over an area, in which any empty islands belong to regular orbits.");
  page.figure(poincare_figure(setup, find_poincare_section(setup, span), span), output,
              "The Poincaré section, with each crossing located as an event of the integrator.");
}

}  // namespace homework::report
