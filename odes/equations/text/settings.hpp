#pragma once

#include <odes/equations/text/parser.hpp>

namespace odes::equations {

/// The setting at `place` replaces the definition or function that it names. One for a start or for indexed
/// names is appended, as only `expand` can tell what it replaces.
void apply_setting(const Source& source, Place place, Script& script);

/// Fails for a setting whose name the model lacks.
[[noreturn]] void refuse_setting(const Source& source, const Target& given, const std::string& name,
                                 const std::vector<std::string_view>& known);

}  // namespace odes::equations
