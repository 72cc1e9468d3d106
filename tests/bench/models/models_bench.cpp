// Users' models, as text and with every default, beside heyoka.
#include <cmath>
#include <cstdio>
#include <fstream>
#include <iterator>
#include <map>
#include <string>
#include <vector>

#include <odes/simulate.hpp>

#include "tests/bench/harness.hpp"

int main(int argc, char** argv) {
  const std::vector<std::string> names{"lorenz", "henon_heiles", "kepler", "driven", "pendulum", "solar"};
  const auto path_of = [](const std::string& name) {
    return PENDULA_SOURCE_DIR "/tests/bench/models/" + name + ".ode";
  };
  for (const std::string& name : names) {
    std::ifstream file(path_of(name));
    const std::string text(std::istreambuf_iterator<char>(file), {});
    const odes::Equations model = odes::Equations::parse(text);
    const double t_end = model.problem<double>().t_end;
    for (const bool horizon : {false, true}) {
      bench::add(
          horizon ? name + "/horizon" : name,
          [=] { static_cast<void>(odes::simulate(model, {.at = {t_end}, .find_horizon = horizon})); },
          horizon);
    }
    bench::add(name + "/prepare", [=] {
      static_cast<void>(
          odes::simulate(odes::Equations::parse(text), {.at = {1e-9 * t_end}, .find_horizon = false}));
    });
  }
  std::map<std::string, double> seconds = bench::run(argc, argv, 7, 0.02);

  double product = 1;
  for (const std::string& name : names) {
    const std::vector<double> peer = bench::heyoka("model " + path_of(name));
    const double ratio = peer.empty() ? NAN : peer[0] / seconds[name];
    product *= ratio;
    std::printf(
        "%-13s %5.1f ms, %.2f times heyoka (target 1); with the horizon %.1f times as long (target 3); "
        "prepared in %.1f ms\n",
        name.c_str(), 1e3 * seconds[name], ratio, seconds[name + "/horizon"] / seconds[name],
        1e3 * seconds[name + "/prepare"]);
  }
  bench::print_ratio("geometric mean over heyoka", std::pow(product, 1.0 / static_cast<double>(names.size())),
                     2);
}
