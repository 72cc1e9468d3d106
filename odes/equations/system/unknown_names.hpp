// What to say of a name that a model uses but does not give.
#pragma once

#include <string>
#include <string_view>

#include <odes/equations/text/syntax.hpp>

namespace odes::equations {

/// These throw EquationError, with the likeliest cure.
[[noreturn]] void refuse_unknown_name(const Source& source, const Syntax& syntax, std::string_view name,
                                      Place place, bool is_primed);
[[noreturn]] void refuse_unknown_function(const Source& source, const Syntax& syntax, const std::string& name,
                                          Place place);

}  // namespace odes::equations
