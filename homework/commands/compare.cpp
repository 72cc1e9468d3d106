#include <algorithm>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <odes/method_list.hpp>

#include "homework/assignment/studies/studies.hpp"
#include "homework/commands/commands.hpp"
#include "homework/commands/options/simulation_options.hpp"
#include "homework/tools/run/text_model.hpp"

namespace homework {
namespace {

constexpr double compared_span = 600;
constexpr std::size_t most_steps_compared = 100;

std::vector<std::string> read_methods(const Arguments& arguments, bool stiff = false) {
  std::vector<std::string> known;
  for (const odes::NamedMethod& method : odes::methods) {
    if (method.name != "auto" && method.name != "taylor")
      known.emplace_back(method.name);  // those have no one order
  }
  if (stiff && (!arguments.given("--methods") || arguments.text("--methods") == "all"))
    return {"radau", "backward-euler"};
  if (arguments.text("--methods") == "all") return known;
  for (const std::string& name : arguments.list("--methods")) {
    if (std::find(known.begin(), known.end(), name) == known.end())
      refuse("--methods takes {} or all, not '{}'", fmt::join(known, ", "), name);
  }
  return arguments.list("--methods");
}

/// From the longest to the shortest.
std::vector<Number> read_steps(const Arguments& arguments) {
  std::vector<Number> steps = read_numbers(arguments, "--steps");
  if (steps.size() > most_steps_compared) refuse("--steps is limited to {} steps", most_steps_compared);
  std::ranges::sort(steps, std::greater(), &Number::value);
  return steps;
}

Study on_pendulum(const Arguments& arguments, const Output& output) {
  const DoublePendulum pendulum = read_double_pendulum(arguments);
  return study(pendulum.model(),
               Comparison{read_methods(arguments), read_steps(arguments), "--steps", compared_span,
                          100 * pendulum.available_energy()},
               output);
}

Study on_model(const TextModel& text, const Arguments& arguments, const Output& output) {
  Model model = text.model();
  if (model.t_end <= 0) refuse("compare needs a model whose t_end is positive");
  const Survey first = survey(model, model.in_double({}).problem, model.t_end, true);
  if (first.t_final == 0) static_cast<void>(completed(run(model, {})));
  // Where an event or a failure ends the run, each method would end at another time.
  const double reach = first.t_final == model.t_end ? first.t_final : 0.99 * first.t_final;
  model.natural_step = round_step(std::min(first.mean_step, reach / 75));
  return study(model,
               Comparison{read_methods(arguments, first.stiff), read_steps(arguments), "--steps", reach, 0,
                          first.stiff},
               output);
}

ExitCode execute_compare(const Arguments& arguments) {
  const Output output = read_output(arguments);
  const std::optional<TextModel> text = read_model_option(arguments);
  if (const double t0 = text ? text->equations.problem<double>().t0 : 0; t0 != 0)
    refuse("this command needs a model that starts at t = 0, not at {}; write t + {} for t", t0, t0);
  const Study table = text ? on_model(*text, arguments, output) : on_pendulum(arguments, output);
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
  return {"compare",
          "Compare the methods on the double pendulum or a model: order, energy drift, horizon and cost",
          "pendula compare --methods euler,heun,rk4 --steps 0.02,0.01,0.005",
          double_pendulum_options() + own + model_options() + output_options(), execute_compare};
}

}  // namespace homework
