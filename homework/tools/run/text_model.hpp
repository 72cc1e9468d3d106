// A model from the text of its equations; see docs/models.md.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include <odes/equations.hpp>

#include "homework/tools/run/runner.hpp"

namespace homework {

struct TextModel {
  /// Its description leaves out the `varied` parameters and starts.
  [[nodiscard]] Model model(const std::vector<std::string>& varied = {}) const;
  /// With one more setting. Throws UsageError.
  [[nodiscard]] TextModel with(const odes::Equations::Setting& setting) const;

  /// The file as the user named it, or the example.
  std::string name;
  std::string text;
  std::vector<odes::Equations::Setting> settings;
  odes::Equations equations;
};

/// `source` is a file, "-" for standard input, or an example's name. These two throw UsageError, which blames
/// `setter` for a wrong setting.
[[nodiscard]] TextModel load_model(const std::string& source,
                                   const std::vector<odes::Equations::Setting>& settings = {},
                                   std::string_view setter = {});
[[nodiscard]] std::string model_text(const std::string& source);
[[nodiscard]] std::vector<std::string> example_names();

}  // namespace homework
