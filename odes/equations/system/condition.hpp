// Takes the condition of a `when` statement apart, at its && and its ==.
#pragma once

#include <functional>

#include <odes/equations/system/trigger.hpp>
#include <odes/equations/text/syntax.hpp>

namespace odes::equations {

/// Gives the values of expressions that follow each other.
using Evaluate = std::function<std::vector<Id>(std::span<const Item> items)>;

[[nodiscard]] Condition condition_of(const When& when, const Evaluate& values, Graph& g,
                                     const Source& source);

}  // namespace odes::equations
