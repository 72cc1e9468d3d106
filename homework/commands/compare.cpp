#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <odes/method_list.hpp>

#include "homework/cli/simulation_options.hpp"
#include "homework/commands/commands.hpp"
#include "homework/studies/comparison.hpp"

namespace homework {
namespace {

constexpr double span = 600;
constexpr std::size_t most_steps_compared = 100;

std::vector<std::string> read_methods(const Arguments& arguments) {
  std::vector<std::string> known;
  for (const odes::NamedMethod& method : odes::methods) {
    if (odes::traits(method.method).name != "Automatic")
      known.emplace_back(method.name);  // it has no one order
  }
  if (arguments.text("--methods") == "all") return known;
  for (const std::string& name : arguments.list("--methods")) {
    if (std::find(known.begin(), known.end(), name) == known.end()) {
      throw UsageError(fmt::format("--methods takes {} or all, not '{}'", fmt::join(known, ", "), name));
    }
  }
  return arguments.list("--methods");
}

/// From the longest to the shortest.
std::vector<Number> read_steps(const Arguments& arguments) {
  std::vector<Number> steps = read_numbers(arguments, "--steps");
  if (steps.size() > most_steps_compared)
    throw UsageError(fmt::format("--steps is limited to {} steps", most_steps_compared));
  std::sort(steps.begin(), steps.end(),
            [](const Number& a, const Number& b) { return a.value() > b.value(); });
  return steps;
}

ExitCode execute(const Arguments& arguments) {
  const DoublePendulum pendulum = read_double_pendulum(arguments);
  const Output output = read_output(arguments);
  const Comparison comparison{read_methods(arguments), read_steps(arguments), span,
                              100 * pendulum.available_energy()};
  const Study table = study(pendulum.model(), comparison, output);
  table.summary.print(output.json);
  for (const Figure& figure : table.figures) output.save(figure);
  return ExitCode::done;
}

}  // namespace

Command compare_command() {
  const std::vector<Option> own{
      {"--methods", "NAMES", "Those of --method to compare, with commas between, or all",
       "gauss,rk4,dopri5,radau,euler,midpoint"},
      {"--steps", "H1,H2,...",
       "The steps of the convergence table, in seconds, if they are not to be chosen"}};
  return {"compare", "Compare the methods on the double pendulum: order, energy drift, horizon and cost",
          "pendula compare --methods euler,heun,rk4 --steps 0.02,0.01,0.005",
          double_pendulum_options() + own + output_options(), execute};
}

}  // namespace homework
