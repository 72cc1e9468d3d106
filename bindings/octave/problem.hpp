// The user's functions and matrices as the library's problem.
#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

#include <bindings/sparsity.hpp>

#include "events.hpp"
#include "values.hpp"

namespace bindings::octave {

/// A sparse matrix comes as columns of row, column and value, counted from 1.
inline std::vector<Entry> list_of(const mxArray* entries) {
  const std::span<const double> given = numbers(entries);
  std::vector<Entry> list;
  list.reserve(given.size() / 3);
  for (std::size_t k = 0; k + 2 < given.size(); k += 3) {
    list.push_back(
        {static_cast<std::size_t>(given[k]) - 1, static_cast<std::size_t>(given[k + 1]) - 1, given[k + 2]});
  }
  return list;
}

/// Empty if no Jacobian was given.
inline ListedJacobian::Lister jacobian_of(const mxArray* request) {
  const mxArray* const jacobian = field(request, "jacobian");
  if (mxIsEmpty(jacobian)) return {};
  return [jacobian](double t, std::span<const double> y) { return list_of(call(jacobian, t, y).get()); };
}

/// All of it but the Jacobian.
inline odes::Problem<double> problem_of_functions(const mxArray* request) {
  const std::span<const double> span = numbers(field(request, "tspan"));
  odes::Problem<double> problem{.y0 = to_vector(field(request, "y0")),
                                .t0 = span.front(),
                                .t_end = span.back(),
                                .events = read_events(request)};
  problem.f = [f = field(request, "f")](double t, std::span<const double> y, std::span<double> dy) {
    const Value result = call(f, t, y);
    const std::span<const double> slope = numbers(result.get());
    if (slope.size() != dy.size()) {
      throw std::invalid_argument("f must return one number for each variable: y0 has " +
                                  std::to_string(dy.size()) + ", and f gave " + std::to_string(slope.size()));
    }
    std::copy(slope.begin(), slope.end(), dy.begin());
  };
  if (numbers(field(request, "has_mass"))[0] != 0)
    problem.mass = odes::Mass<double>::sparse(problem.y0.size(), list_of(field(request, "mass")));
  if (numbers(field(request, "has_pattern"))[0] != 0)
    use_pattern(problem, places_of(list_of(field(request, "pattern"))));
  for (const double index : numbers(field(request, "index")))
    problem.index.push_back(static_cast<int>(index));
  return problem;
}

}  // namespace bindings::octave
