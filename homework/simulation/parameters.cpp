#include "homework/simulation/parameters.hpp"

#include <fmt/format.h>

namespace homework {

Number read_quantity(const Arguments& arguments, std::string_view name) {
  const double value = arguments.positive(name);
  if (value < 1e-30 || value > 1e30) {
    throw UsageError(fmt::format("{}: {} is past the limits of 1e-30 and 1e30", name, arguments.text(name)));
  }
  return {name, arguments.text(name)};
}

Option gravity_option() { return {"--g", "M/S^2", "Acceleration of gravity", "9.80665"}; }

Number read_gravity(const Arguments& arguments) {
  const double g = arguments.number("--g");
  if (g < 0) throw UsageError(fmt::format("--g cannot be negative, but is {}", arguments.text("--g")));
  return g == 0 ? Number(0.0) : read_quantity(arguments, "--g");
}

}  // namespace homework
