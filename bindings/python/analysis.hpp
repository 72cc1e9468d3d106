// odes/analysis, with the GIL released. _analysis.py checks the arguments and makes the results.
#pragma once

#include <string>
#include <tuple>
#include <vector>

#include <pybind11/complex.h>

#include <odes/analysis.hpp>

#include "models.hpp"

namespace bindings::python {

using Ranges = std::vector<std::tuple<std::string, double, double>>;
using Measured = std::vector<std::tuple<std::string, Array<double>, Array<double>>>;

/// `work` is given what polls for Ctrl-C.
template <class Work>
auto released(const Work& work) {
  const py::gil_scoped_release release;
  return work(now_and_then(check_signals));
}

inline py::array to_matrix(const lufac::Matrix<double>& A) {
  return py::array_t<double, py::array::f_style>({A.rows(), A.cols()}, A.data());
}

inline py::dict fit(const odes::Equations& model, const Array<double>& t, const Measured& columns,
                    const Ranges& free) {
  const auto copy = [](const Array<double>& array) {
    return std::vector(array.data(), array.data() + array.size());
  };
  odes::FitRequest request{.t = copy(t)};
  for (const auto& [name, values, sigmas] : columns)
    request.columns.push_back({name, copy(values), copy(sigmas)});
  for (const auto& [name, lower, upper] : free) request.free.push_back({name, lower, upper});
  const odes::Fit found = released([&](const Poll& poll) {
    request.poll = poll;
    return odes::fit(model, request);
  });
  py::list parameters, curves, residuals;
  for (const odes::Fit::Parameter& one : found.parameters)
    parameters.append(py::make_tuple(one.name, one.value, one.standard_error, one.undetermined));
  for (const std::vector<double>& column : found.model) curves.append(to_array<double>(column));
  for (const std::vector<double>& column : found.residuals) residuals.append(to_array<double>(column));
  using namespace py::literals;
  return py::dict("ok"_a = found.ok(), "status"_a = odes::name(found.status), "message"_a = found.message,
                  "parameters"_a = parameters, "correlations"_a = to_matrix(found.correlations),
                  "sum_of_squares"_a = found.sum_of_squares, "fitted"_a = curves, "residuals"_a = residuals,
                  "fits"_a = found.fits, "exact"_a = found.exact, "notes"_a = found.notes,
                  "runs"_a = found.runs);
}

inline py::dict sensitivities(const odes::Equations& model, const std::vector<std::string>& names,
                              const std::vector<double>& times) {
  const odes::Sensitivities found =
      released([&](const Poll& poll) { return odes::sensitivities(model, names, times, poll); });
  py::list by;
  for (const lufac::Matrix<double>& one : found.by) by.append(to_matrix(one));
  using namespace py::literals;
  return py::dict("ok"_a = found.ok(), "status"_a = odes::name(found.status), "message"_a = found.message,
                  "columns"_a = found.columns, "values"_a = to_matrix(found.values), "by"_a = by,
                  "note"_a = found.exact ? "" : odes::note_on_differences);
}

inline py::tuple equilibria(const odes::Equations& model, const Ranges& ranges) {
  std::vector<odes::Side> box;
  for (const auto& [name, low, high] : ranges) box.push_back({name, low, high});
  const odes::Equilibria result =
      released([&](const Poll& poll) { return odes::equilibria(model, box, poll); });
  py::list points;
  for (const odes::Equilibrium& point : result.found)
    points.append(
        py::make_tuple(point.state, point.eigenvalues, name(point.kind), name(point.shape), point.isolated));
  return py::make_tuple(points, result.notes);
}

inline void define_analysis(py::module_& module) {
  module.def("fit", &fit);
  module.def("sensitivities", &sensitivities);
  module.def("equilibria", &equilibria);
}

}  // namespace bindings::python
