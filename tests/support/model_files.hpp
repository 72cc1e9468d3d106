#pragma once

#include <fstream>
#include <sstream>
#include <string>

namespace support {

/// The text of a file of tests/data/models.
inline std::string model_text(const std::string& name) {
  std::ostringstream text;
  text << std::ifstream(PENDULA_SOURCE_DIR "/tests/data/models/" + name + ".ode").rdbuf();
  return text.str();
}

}  // namespace support
