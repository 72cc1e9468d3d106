#include "homework/assignment/studies/studies.hpp"
#include "homework/commands/commands.hpp"
#include "homework/commands/options/simulation_options.hpp"

namespace homework {
namespace {

/// In the pendulum's time units.
constexpr double longest_pendulum_span = 1e6;

ExitCode execute_pendulum(const Arguments& arguments) {
  const Pendulum pendulum{static_cast<int>(arguments.integer("--index", 0, 3)),
                          read_quantity(arguments, "--mass"), read_quantity(arguments, "--length"),
                          read_quantity(arguments, "--g", true), arguments.exact("--theta0")};
  const Output output = read_output(arguments);
  return present(
      study(pendulum, read_request(arguments, longest_pendulum_span * pendulum.time_unit()), output), output);
}

}  // namespace

Command pendulum_command() {
  const std::vector<Option> own{
      {"--index", "INDEX", "Form of the constraint; 0 is an ODE", "3", {"3", "2", "1", "0"}},
      {"--mass", "KG", "Mass of the bob", "1"},
      {"--length", "METRES", "Length of the rod", "1"},
      gravity_option(),
      {"--theta0", "RADIANS", "Angle of release, from the downward vertical", "pi/2"}};
  return {"pendulum", "Simulate a pendulum in Cartesian coordinates, as a DAE of index 3, 2, 1 or 0",
          "pendula pendulum --index 2 --theta0 3 --sample 0.01",
          own + request_options(pendulum_request, "radau"), execute_pendulum};
}

}  // namespace homework
