// Models from text beside the same models in C++, and the time that loading takes.
#include <cstdio>
#include <map>
#include <numbers>
#include <string>

#include <odes/models/cartesian_pendulum.hpp>
#include <odes/models/robertson.hpp>

#include "homework/assignment/models/double_pendulum.hpp"
#include "homework/tools/run/runner.hpp"
#include "homework/tools/run/text_model.hpp"
#include "tests/bench/harness.hpp"
#include "tests/support/model_files.hpp"
#include "tests/support/stiff_problems.hpp"

int main(int argc, char** argv) {
  std::map<std::string, homework::Result> results;
  const auto add_pendulum = [&](const std::string& name, const homework::Model& model, const char* method) {
    bench::add(name, [&results, name, model, method] {
      results[name] = homework::run(
          model, {.t_end = 600, .method = odes::find_method(method)->method, .find_horizon = false});
    });
  };
  add_pendulum("built_in", homework::DoublePendulum().model(), "gauss");
  for (const char* const method : {"gauss", "taylor"})
    add_pendulum(method, homework::load_model("double_pendulum").model(), method);

  using Robertson = odes::models::Robertson<double>;
  const std::map<std::string, odes::Problem<double>> stiff_set{
      {"robertson", Robertson{}.problem(Robertson::Form::dae, 4e5)},
      {"hires", support::hires()},
      {"vdpol", support::van_der_pol()},
      {"transamp", support::amplifier()},
      {"cartesian_pendulum", odes::models::CartesianPendulum<double>{}.problem(3, std::numbers::pi / 2, 10)}};
  const auto add_stiff = [](const std::string& name, const odes::Problem<double>& problem) {
    bench::add(name,
               [problem] { static_cast<void>(odes::solve(problem, odes::RadauIIA{}, {.save = false})); });
  };
  for (const auto& [name, problem] : stiff_set) {
    add_stiff(name, problem);
    add_stiff(name + ".ode", odes::Equations::parse(support::model_text(name)).problem<double>());
  }
  for (const int n : {10000, 100000}) {
    bench::add("load/" + std::to_string(n), [text = support::heat_equation(n)] {
      static_cast<void>(odes::Equations::parse(text).problem<double>());
    });
  }
  std::map<std::string, double> seconds = bench::run(argc, argv, 7, 0.02);

  for (const auto& [name, result] : results) {
    std::printf(
        "pendulum to t = 600, %-8s %6.1f ms, %.2f times the built-in (target 3), energy error %.1e J\n",
        name.c_str(), 1e3 * seconds[name], seconds[name] / seconds["built_in"], result.drifts[0].largest);
  }
  for (const auto& entry : stiff_set) {
    const std::string& name = entry.first;
    std::printf("%-20s from text %6.0f us, %.2f times C++ (target 2)\n", name.c_str(),
                1e6 * seconds[name + ".ode"], seconds[name + ".ode"] / seconds[name]);
  }
  std::printf("loading 10^4 and 10^5 equations: %.3f and %.3f s\n", seconds["load/10000"],
              seconds["load/100000"]);
}
