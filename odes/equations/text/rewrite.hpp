#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include <odes/equations/compiled_model.hpp>

namespace odes::equations {

/// A model's text with the settings written into it, and all else as it was typed. `paths` gives new paths
/// for its `data` statements. The settings must be ones that the model takes.
[[nodiscard]] std::string rewritten(std::string text, const std::vector<Setting>& settings,
                                    const std::map<std::string, std::string>& paths = {});

}  // namespace odes::equations
