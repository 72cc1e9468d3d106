#include <array>

#include "homework/assignment/sections.hpp"

namespace homework::report {

void equations(Page& page, const double_pendulum::Setup& setup) {
  const double_pendulum::Model<double> model = setup.model<double>();
  const std::array<double, 4> y0 = setup.start<double>();
  const std::array<double, 4> slope = model.derivative(y0);

  page.section("Problem 1: the double pendulum");
  page.paragraph(
      "Two point masses m₁ and m₂ hang on massless rods of lengths l₁ and l₂. Both angles are measured from "
      "the "
      "downward vertical; ω = θ′ and d = θ₁ − θ₂. This report uses " +
      Page::escape(setup.description()) + ". Every computed number in it comes from the run that made it.");

  page.subsection("1. Lagrange’s equations as M θ″ = f");
  page.paragraph("The kinetic and potential energies are");
  page.display({"T = ½ (m₁ + m₂) l₁² ω₁² + ½ m₂ l₂² ω₂² + m₂ l₁ l₂ ω₁ ω₂ cos d,"});
  page.display({"U = −(m₁ + m₂) g l₁ cos θ₁ − m₂ g l₂ cos θ₂."});
  page.paragraph(
      "With L = T − U, each angle obeys d/dt (∂L/∂ω) = ∂L/∂θ. The terms in ω₁ω₂ cancel, and collecting the "
      "accelerations on the left gives M θ″ = f with the symmetric mass matrix");
  page.display(
      {"M =", Page::matrix({{"(m₁ + m₂) l₁²", "m₂ l₁ l₂ cos d"}, {"m₂ l₁ l₂ cos d", "m₂ l₂²"}}), "and"});
  page.display({"f =", Page::matrix({{"−m₂ l₁ l₂ ω₂² sin d − (m₁ + m₂) g l₁ sin θ₁"},
                                     {"m₂ l₁ l₂ ω₁² sin d − m₂ g l₂ sin θ₂"}})});

  page.subsection("2. The accelerations θ″ = M⁻¹ f");
  page.paragraph(
      "det M = m₂ l₁² l₂² (m₁ + m₂ sin² d) is positive in every position, so M is invertible. The program "
      "never "
      "forms the inverse. Each evaluation factors M with <code>LUfac</code>, solves with <code>Lsolve</code> "
      "and "
      "<code>Usolve</code> from Problem 2, and checks their flags. At the start:");
  page.display({"M =" + numbers(model.mass_matrix(y0)), "f =" + column(model.forces(y0)),
                "θ″ =" + column(std::span(slope).last(2))});

  page.subsection("3. The first-order system y′ = A y");
  page.paragraph(
      "Let y = (θ₁, θ₂, ω₁, ω₂). The equations are not linear, so no constant A exists. Writing sin θ as θ "
      "sinc θ, "
      "where sinc x = (sin x)/x, gives f = −K θ − C ω, and so one of many matrices that depend on y:");
  page.display({"A(y) =", Page::matrix({{"0", "I"}, {"−M⁻¹K", "−M⁻¹C"}}), "with"});
  page.display({"K =" + Page::matrix({{"(m₁ + m₂) g l₁ sinc θ₁", "0"}, {"0", "m₂ g l₂ sinc θ₂"}}),
                "C = m₂ l₁ l₂ sin d" + Page::matrix({{"0", "ω₂"}, {"−ω₁", "0"}})});
  page.paragraph("At the start, y′ = A(y) y reads");
  page.display({column(slope), "=", numbers(model.system_matrix(y0)), column(y0)});
}

}  // namespace homework::report
