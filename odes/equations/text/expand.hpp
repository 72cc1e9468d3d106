#pragma once

#include <odes/equations/data.hpp>
#include <odes/equations/text/parser.hpp>

namespace odes::equations {

/// Writes out the functions, lists, loops and sums, so that u[3] is a name like any other. The source gains
/// the new names, and the indices at which each place was reached.
[[nodiscard]] Syntax expand(Source& source, const Script& script, const Data& data);

}  // namespace odes::equations
