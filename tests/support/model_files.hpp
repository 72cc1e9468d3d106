#pragma once

#include <fstream>
#include <sstream>
#include <string>

namespace support {

/// The text of one of the program's examples, or else of a file of tests/data/models.
inline std::string model_text(const std::string& name) {
  std::ifstream file(PENDULA_SOURCE_DIR "/homework/tools/run/examples/" + name + ".ode");
  if (!file) file.open(PENDULA_SOURCE_DIR "/tests/data/models/" + name + ".ode");
  std::ostringstream text;
  text << file.rdbuf();
  return text.str();
}

/// The heat equation on n inner points of [0, 1], from its slowest mode, which decays at the rate pi^2.
inline std::string heat_equation(int n) {
  const auto u = [&](int i) {
    return i < 1 || i > n ? std::string("0") : std::string("u").append(std::to_string(i));
  };
  std::ostringstream text;
  text << "h = 1/" << n + 1 << '\n';
  for (int i = 1; i <= n; ++i) {
    text << u(i) << "' = (" << u(i - 1) << " - 2*" << u(i) << " + " << u(i + 1) << ")/h^2; " << u(i)
         << "(0) = sin(pi*h*" << i << ")\n";
  }
  return text.str();
}

}  // namespace support
