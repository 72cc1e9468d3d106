// A client of <odes/analysis.hpp>, QR and the eigenvalues.
#include <cmath>
#include <vector>

#include <lufac/eigenvalues.hpp>
#include <lufac/qr.hpp>
#include <odes/analysis.hpp>

int main() {
  const auto is_near = [](double a, double b) { return std::abs(a - b) < 1e-9; };
  const odes::Equations model = odes::Equations::parse("k = 1; x' = k - x; x(0) = 0");
  const double part = 1 - std::exp(-1);
  const odes::Fit fit =
      odes::fit(model, {.t = {0, 1}, .columns = {{"x", {0, 2 * part}}}, .free = {{"k", 0, 9}}});
  const odes::Sensitivities slopes = odes::sensitivities(model, {"k"}, std::vector{1.0});
  const odes::Equilibrium rest = odes::equilibria(model, {{"x", 0, 3}}).found.at(0);
  const odes::BoundaryValues line =
      odes::solve_boundary_values(odes::Equations::parse("y'' = 0; y(0) = 0; y(1) = 3"));
  const bool holds = fit.ok() && is_near(fit.parameters[0].value, 2) && slopes.exact &&
                     is_near(slopes.by[0](0, 0), part) && is_near(rest.state[0], 1) &&
                     odes::name(rest.kind) == "stable" && is_near(line.solved.at(0).value, 3) &&
                     line.equations.unknowns().empty() &&
                     is_near(lufac::QR(lufac::Matrix<double>{{1, 0}, {1, 0}}).solve({1, 3})[0], 2) &&
                     is_near(lufac::eigenvalues({{0, 1}, {-4, 0}})[0].imag(), 2);
  return holds ? 0 : 1;
}
