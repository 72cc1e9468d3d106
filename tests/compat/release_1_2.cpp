// The members that release 1.2 added to fits, equilibria, sweeps and failures.
#include <cmath>
#include <cstdio>
#include <vector>

#include <lufac/qr.hpp>
#include <odes/analysis.hpp>
#include <odes/simulate.hpp>
#include <odes/sweep.hpp>

namespace {

int failures = 0;

void check(bool holds, int line) {
  if (holds) return;
  std::printf("line %d failed\n", line);
  ++failures;
}
#define CHECK(condition) check(condition, __LINE__)

bool near(double a, double b) { return std::abs(a - b) < 1e-7; }

/// The line through (0, 1), (1, 4), (2, 5) has the slope 2 and the start 4/3.
void fit() {
  const odes::Fit line = odes::fit(odes::Equations::parse("v = 1; x' = v; x(0) = 0"),
                                   {.t = {0, 1, 2},
                                    .columns = {{.name = "x", .values = {1, 4, 5}, .sigmas = {1}}},
                                    .free = {{.name = "v", .lower = 0, .upper = 9}, {"x(0)"}}});
  const odes::Fit::Parameter& slope = line.parameters.at(0);
  CHECK(line.status == odes::Status::success && line.fits && line.exact && line.count == 3 && line.runs > 0);
  CHECK(slope.name == "v" && near(slope.value, 2) && near(slope.standard_error, std::sqrt(1.0 / 3)));
  CHECK(!slope.undetermined && !slope.at_bound && line.notes.empty() && line.message.empty());
  CHECK(near(line.sum_of_squares, 2.0 / 3) && near(line.correlations(0, 1), -std::sqrt(0.6)));
  CHECK(near(line.model.at(0).at(0), 4.0 / 3) && near(line.residuals.at(0).at(1), 2.0 / 3));
}

void sensitivities_and_equilibria() {
  const auto model = odes::Equations::parse("k = 4; x'' = -k*x; x(0) = 1; x'(0) = 0");
  const odes::Sensitivities slopes = odes::sensitivities(model, {"x(0)"}, std::vector{1.0});
  CHECK(slopes.ok() && slopes.columns.at(1) == "x'" && near(slopes.values(0, 0), std::cos(2)));
  const odes::Equilibria all = odes::equilibria(model, {{.name = "x", .low = -1, .high = 1}});
  const odes::Equilibrium& rest = all.found.at(0);
  CHECK(all.notes.empty() && rest.isolated && near(std::abs(rest.eigenvalues.at(0).imag()), 2));
  CHECK(rest.kind == odes::Equilibrium::Kind::undecided && rest.shape == odes::Equilibrium::Shape::centre);
}

void runs() {
  const odes::Simulation line = odes::simulate(odes::Equations::parse("y'' = 0; y(0) = 0; y(1) = 3"), {});
  CHECK(line.solved.at(0).name == "y'(0)" && near(line.solved[0].value, 3));

  const auto table = odes::Equations::parse("xs = [0, 1]; x(0) = 0; t_end = 2\nx' = interp1(xs, xs, t)");
  const auto beyond = odes::solve(table.problem<double>(), odes::Automatic{});
  CHECK(beyond.status() == odes::Status::outside_table && beyond.line() == 2);

  const auto ramp = odes::Equations::parse("k = 1; x' = k; x(0) = 0; t_end = 2", {}, {"k"});
  const odes::SweepRun at = odes::sweep(ramp, std::vector{3.0}, {.save_at = {2}}).at(0);
  CHECK(at.rows.size() == 2 && at.rows[0] == 2 && near(at.rows[1], 6) && at.note.empty() && !at.variable);
  CHECK(odes::sweep(ramp, std::vector{3.0}, {.save_interval = 1}).at(0).rows.size() == 6);
}

void least_squares() {
  const lufac::QR qr(lufac::Matrix<double>{{3, 6}, {4, 8}});
  CHECK(qr.rank(1e-12) == 1 && qr.order().at(0) == 1 && near(std::abs(qr.R(0, 0)), 10));
}

}  // namespace

int main() {
  fit();
  sensitivities_and_equilibria();
  runs();
  least_squares();
  return failures;
}
