#include "model_runs.hpp"

#include <concepts>
#include <span>
#include <utility>

#include <odes/sparse.hpp>

namespace bindings::python {

template <odes::Real T>
ModelSolution<T> solve_model(const odes::Equations& model, const Method& method, const Request& request,
                             std::optional<T> t_end, const std::vector<T>& at, const Poll& poll) {
  odes::Problem<T> problem = model.problem<T>();
  if constexpr (std::same_as<T, double>) odes::detail::offer_pattern(problem, model);
  problem.t_end = t_end.value_or(problem.t_end);
  odes::Options<T> options = request.options<T>();
  options.save_at = at;

  std::vector<T> outputs;
  if (const std::size_t count = model.columns().size(); count > 0) {
    options.on_row = [&outputs, count, formulas = model.column_values<T>()](const odes::Row<T>& row) {
      outputs.resize(outputs.size() + count);
      formulas(row, std::span(outputs).last(count));
    };
  }
  odes::Solution<T> solution = solve_and_poll(problem, method, std::move(options), poll);
  return {std::move(solution), std::move(outputs)};
}

template ModelSolution<double> solve_model(const odes::Equations&, const Method&, const Request&,
                                           std::optional<double>, const std::vector<double>&, const Poll&);
template ModelSolution<long double> solve_model(const odes::Equations&, const Method&, const Request&,
                                                std::optional<long double>, const std::vector<long double>&,
                                                const Poll&);

}  // namespace bindings::python
