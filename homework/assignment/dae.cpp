#include <fmt/format.h>

#include "homework/assignment/sections.hpp"

namespace homework::report {
namespace {

void pendulum(Page& page, const dae::Demonstration& example) {
  page.section("Beyond the assignment: a pendulum with a constraint");
  page.paragraph(
      "Angles are not always to be had. In Cartesian coordinates the rod is an unknown force −λ(x, y) and an "
      "equation with no derivative in it, so the system is differential-algebraic: x′ = v<sub>x</sub>, y′ = "
      "v<sub>y</sub>, m v<sub>x</sub>′ = −λx and m v<sub>y</sub>′ = −λy − mg, with one of the equations "
      "below. "
      "Each is the derivative of the one above it, and the <em>index</em> counts the derivatives still "
      "needed to "
      "reach an ODE. Radau IIA, an implicit Runge-Kutta method, solves all four, with LUfac in every step.");
  const auto row = [&](int index, const std::string& equation) -> std::vector<std::string> {
    return {std::to_string(index), equation,
            Page::number(example.measures.at(fmt::format("drift{}", index)), 2)};
  };
  page.table(
      {"Index", "Fifth equation", "Drift of the length (m) in 10 s, at a tolerance of 10<sup>−4</sup>"},
      {row(3, "0 = x² + y² − L²"), row(2, "0 = x v<sub>x</sub> + y v<sub>y</sub>"),
       row(1, "0 = λ(x² + y²) − m(v<sub>x</sub>² + v<sub>y</sub>²) + mgy"),
       row(0, "λ′(x² + y²) = −4λ(x v<sub>x</sub> + y v<sub>y</sub>) − 3mg v<sub>y</sub>")});
  page.figure(example.figures.at(0), example.output, "The path, from a release at the height of the pivot.");
  page.figure(example.figures.at(1), example.output,
              "The rod's tension, which at the bottom is three times the weight.");
  page.figure(example.figures.at(2), example.output,
              "Only the index-3 form holds the length itself: its error is what Newton's method leaves in "
              "one step, and does not grow. The others hold a derivative of it, so their errors add up, "
              "slowly at index 2 and fastest at index 0.");
}

void chain(Page& page, const dae::Demonstration& example) {
  const auto number = [&](const char* key) { return Page::number(example.measures.at(key), 4); };
  page.section("Beyond the assignment: a chain that falls faster than a stone");
  page.paragraph(
      fmt::format("Twenty such pendulums in a row make a chain: 100 unknowns at index 3, with a banded "
                  "Jacobian. Released "
                  "folded, its tip outruns a free mass, by up to {} m at t = {} s. The links that come to "
                  "rest at the fold hand "
                  "their energy to the ever shorter part that still falls. The tip reaches its lowest point "
                  "after {} s, which is "
                  "{} of the time of a free fall through the same height. For an ideal chain, continuous and "
                  "tightly folded, "
                  "that ratio is Γ(3/4)²/√π = {}.",
                  number("max_lead"), number("max_lead_time"), number("fall_time"), number("fall_time_ratio"),
                  number("ideal_fall_time_ratio")));
  page.figure(example.figures.at(0), example.output, "The fold travels down the chain, and ends in a whip.");
  page.figure(example.figures.at(1), example.output, "The tip and a free mass dropped from the same height.");
}

void robertson(Page& page, const dae::Demonstration& example) {
  page.section("Beyond the assignment: a stiff problem");
  page.paragraph(fmt::format(
      "Robertson's reactions are y₁′ = −k₁y₁ + k₃y₂y₃, y₂′ = k₁y₁ − k₃y₂y₃ − k₂y₂² and y₃′ = k₂y₂². Putting "
      "0 = y₁ + y₂ + y₃ − 1 for the third gives a DAE of index 1 with the same solution. The fast reaction "
      "settles "
      "within milliseconds, but an explicit method must resolve it for ever, or become unstable. Radau IIA "
      "reaches "
      "t = 10<sup>11</sup> s in {} steps. After 100,000 steps Dormand-Prince has reached t = {} s.",
      example.ending.stats.accepted, Page::number(example.measures.at("dopri5_t_final"))));
  page.figure(example.figures.at(0), example.output, "The concentrations, from both forms.");
  page.figure(
      example.figures.at(1), example.output,
      "Accuracy lets the implicit method's steps grow with t. Stability holds the explicit method's down.");
}

}  // namespace

void dae_examples(Page& page, const dae::Examples& examples) {
  pendulum(page, examples.pendulum);
  chain(page, examples.chain);
  robertson(page, examples.robertson);
}

}  // namespace homework::report
