// A program that uses Integrator, actions, breakpoints and the list of methods. It must keep compiling and
// passing unchanged: add a new file for new features, and never edit this one.
#include <cmath>
#include <cstdio>
#include <limits>
#include <span>
#include <utility>

#include <odes/odes.hpp>

namespace {

int failures = 0;

void check(bool holds, const char* what) {
  if (!holds) std::printf("FAILED: %s\n", what);
  failures += holds ? 0 : 1;
}

#define CHECK(condition) check((condition), #condition)

bool near(double a, double b, double tolerance = 1e-7) { return std::abs(a - b) <= tolerance; }

odes::Problem<double> decay() {
  return {.f = [](double, auto y, auto dy) { dy[0] = -y[0]; }, .y0 = {1}, .t_end = 2};
}

void stepping() {
  odes::Integrator<double> first(decay(), odes::DormandPrince8{}, {.rtol = 1e-10});
  CHECK(first.step() && first.t() > 0 && first.last_step().t_start() == 0);
  odes::Integrator<double> run = std::move(first);
  CHECK(run.advance_to(1) && run.t() == 1 && near(run.y()[0], std::exp(-1)));
  CHECK(!run.advance_to(0.5) && run.status() == odes::Status::invalid_input && !run.message().empty());
  CHECK(run.set_state({2.0}) && run.y_reduced()[0] == 2);
  CHECK(!run.advance_to(3) && run.ok() && run.t() == 2 && !run.step());
  CHECK(run.stats().accepted > 1 && run.events().empty());
  const odes::Solution<double> s = run.solution();
  CHECK(near(s.rows().back(), 2 * std::exp(-1)) && s.times().back() == 2);
}

void actions() {
  odes::Problem<double> ball{.f = [](double, auto y, auto dy) { dy[0] = y[1], dy[1] = -2; },
                             .y0 = {1, 0},
                             .t_end = std::numeric_limits<double>::infinity()};
  ball.events.push_back({.g = [](double, auto y) { return y[0]; },
                         .direction = odes::Direction::falling,
                         .stop_after = 1000,
                         .action = [](double, std::span<double> y) { y[1] *= -0.5; }});
  const odes::Solution<double> s = odes::solve(ball, odes::Automatic{});
  CHECK(near(s.events()[1].t, 2) && near(s.events()[1].y[1], -1));
  CHECK(s.status() == odes::Status::chattering && near(s.t_final(), 3, 1e-6));
  CHECK(s.remedy() == odes::Remedy::model_the_contact && s.message() == s.cause() + "; " + s.advice());
}

void conditions() {
  odes::Problem<double> problem = decay();
  problem.events.push_back({.g = [](double t, auto) { return std::sin(4 * t + 1); },
                            .only_if = [](double t, auto) { return t > 1; }});
  const odes::Solution<double> s = odes::solve(problem, odes::Automatic{});
  CHECK(s.events().size() == 1 && near(std::sin(4 * s.events()[0].t + 1), 0) && s.events()[0].t > 1);
}

void breakpoints() {
  odes::Problem<double> dae{.y0 = {0, 0}, .t_end = 100, .mass = odes::Mass<double>::sparse(2, {{0, 0, 1.0}})};
  dae.f = [](double t, auto y, auto dy) { dy[0] = y[1], dy[1] = y[1] - (t > 50 && t < 50.001 ? 1000 : 0); };
  CHECK(near(odes::solve(dae, odes::RadauIIA{}, {.breakpoints = {50, 50.001}}).y_final()[0], 1));
}

void methods() {
  for (const odes::NamedMethod& entry : odes::methods) {
    if (odes::traits(entry.method).needs_equations) continue;
    odes::Options<double> options;
    if (!odes::traits(entry.method).adaptive) options.fixed_step = 0.001;
    CHECK(near(odes::solve(decay(), entry.method, options).y_final()[0], std::exp(-2), 1e-3));
  }
  const odes::AnyMethod radau = odes::find_method("radau")->method;
  CHECK(odes::traits(radau).stiff && odes::find_method("none") == nullptr);
  CHECK(odes::solve(decay(), odes::Heun{}, {.fixed_step = 1}).y_final()[0] == 0.25);
  CHECK(near(odes::solve(decay(), odes::BackwardEuler{}, {.fixed_step = 2}).y_final()[0], 1.0 / 3));
}

}  // namespace

int main() {
  stepping();
  actions();
  conditions();
  breakpoints();
  methods();
  return failures == 0 ? 0 : 1;
}
