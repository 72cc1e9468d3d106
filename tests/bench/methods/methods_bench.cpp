// Automatic beside the two methods that it chooses from, and a run in many legs beside a whole one.
#include <algorithm>
#include <cstdio>
#include <map>
#include <numbers>
#include <string>

#include <odes/models/cartesian_pendulum.hpp>
#include <odes/models/robertson.hpp>
#include <odes/odes.hpp>

#include "tests/bench/harness.hpp"
#include "tests/support/nonstiff_problems.hpp"
#include "tests/support/stiff_problems.hpp"

int main(int argc, char** argv) {
  constexpr int legs = 10000;
  using Robertson = odes::models::Robertson<double>;
  const std::map<std::string, odes::Problem<double>> problems{
      {"arenstorf", support::arenstorf()},
      {"pleiades", support::pleiades()},
      {"robertson", Robertson{}.problem(Robertson::Form::ode, 1e11)},
      {"hires", support::hires()},
      {"vdpol", support::van_der_pol()},
      {"amplifier", support::amplifier()},
      {"pendulum", odes::models::CartesianPendulum<double>{}.problem(3, std::numbers::pi / 2, 10)}};
  const auto add = [](const std::string& name, const odes::Problem<double>& problem, const char* method,
                      const odes::Options<double>& options) {
    const auto work = [=] { return odes::solve(problem, odes::find_method(method)->method, options).ok(); };
    if (work()) bench::add(name, work);
  };
  for (const auto& [name, problem] : problems) {
    for (const char* const method : {"auto", "dopri8", "radau"})
      add(name + "/" + method, problem, method, {.max_steps = 20000, .save = false});
  }
  for (const std::string name : {"vdpol", "pendulum"}) {
    const odes::Problem<double>& problem = problems.at(name);
    add(name + "/short", problem, "radau", {.max_step = problem.t_end / legs, .save = false});
    bench::add(name + "/legs", [&problem] {
      odes::Integrator<double> run(problem, odes::RadauIIA{}, {.save = false});
      for (int k = 1; k <= legs; ++k) run.advance_to(problem.t_end * k / legs);
    });
  }
  std::map<std::string, double> seconds = bench::run(argc, argv, 9, 0.01);

  for (const auto& entry : problems) {
    const std::string& name = entry.first;
    double best = seconds[name + "/radau"];
    if (seconds.contains(name + "/dopri8")) best = std::min(best, seconds[name + "/dopri8"]);
    std::printf("%-10s Automatic takes %.2f times the better of the two (target 1.5)\n", name.c_str(),
                seconds[name + "/auto"] / best);
    if (!seconds.contains(name + "/legs")) continue;
    std::printf("%-10s 10^4 legs take %.2f times one run with steps no longer than a leg (target 1.5)\n",
                name.c_str(), seconds[name + "/legs"] / seconds[name + "/short"]);
  }
}
