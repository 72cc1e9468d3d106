#include "homework/assignment/studies/studies.hpp"
#include "homework/commands/commands.hpp"
#include "homework/commands/options/simulation_options.hpp"

namespace homework {
namespace {

constexpr double longest_robertson_span = 1e20;

ExitCode execute_robertson(const Arguments& arguments) {
  const Robertson reactions{arguments.text("--form") == "dae", read_quantity(arguments, "--k1", true),
                            read_quantity(arguments, "--k2", true), read_quantity(arguments, "--k3", true)};
  const Output output = read_output(arguments);
  return present(study(reactions, read_request(arguments, longest_robertson_span), output), output);
}

}  // namespace

Command robertson_command() {
  const std::vector<Option> own{
      {"--form", "FORM", "Three rate equations, or two and the conservation law", "ode", {"ode", "dae"}},
      {"--k1", "RATE", "Rate of A -> B", "0.04"},
      {"--k2", "RATE", "Rate of B + B -> B + C", "3e7"},
      {"--k3", "RATE", "Rate of B + C -> A + C", "1e4"}};
  return {"robertson", "Solve Robertson's stiff reactions, and compare the steps with an explicit method's",
          "pendula robertson --form dae --at 0.4,40,4e5", own + request_options(robertson_request, "radau"),
          execute_robertson};
}

}  // namespace homework
