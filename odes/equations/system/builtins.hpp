// What the signs and functions of a model mean in the graph.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <odes/equations/algebra/graph.hpp>

namespace odes::equations {

[[nodiscard]] std::vector<std::string_view> function_names();

/// How many arguments a function takes; 0 if there is none of that name.
[[nodiscard]] std::size_t arity(std::string_view function);

/// For messages: "f takes 2 arguments".
[[nodiscard]] std::string takes(const std::string& function, std::size_t count);

/// Whether an operation is one of the signs that `apply` knows.
[[nodiscard]] bool is_sign(std::string_view operation);

/// A sign or a function, applied to as many operands as it takes.
[[nodiscard]] Id apply(Graph& graph, std::string_view operation, std::span<const Id> operands);

}  // namespace odes::equations
