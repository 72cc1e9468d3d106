// Runs of a model, which call no Python. They are compiled in model_runs.cpp, for double and long double.
#pragma once

#include <optional>
#include <vector>

#include <bindings/runs.hpp>

#include "request.hpp"

namespace bindings::python {

template <odes::Real T>
struct ModelSolution {
  odes::Solution<T> solution;
  /// The model's outputs, row by row.
  std::vector<T> outputs;
};

/// With no times `at`, there is a row after each step.
template <odes::Real T>
ModelSolution<T> solve_model(const odes::Equations& model, const Method& method, const Request& request,
                             std::optional<T> t_end, const std::vector<T>& at, const Poll& poll);

}  // namespace bindings::python
