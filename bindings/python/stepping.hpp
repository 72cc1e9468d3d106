// An Integrator whose f and Jacobian are Python's. _ivp.py makes an OdeSolver of it.
#pragma once

#include <algorithm>
#include <cstddef>
#include <span>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include <bindings/function_run.hpp>

#include "request.hpp"
#include "values.hpp"

namespace bindings::python {

/// The rows, columns and values of a matrix's entries.
using Entries = std::tuple<Array<std::size_t>, Array<std::size_t>, Array<double>>;

inline std::vector<Entry> list_of(const Entries& entries) {
  const auto& [rows, cols, values] = entries;
  std::vector<Entry> list;
  list.reserve(to_span(values).size());
  for (py::ssize_t k = 0; k < values.size(); ++k) list.push_back({rows.at(k), cols.at(k), values.at(k)});
  return list;
}

/// Reads the usual results of f without NumPy's help, which would cost as much as a small f itself.
inline bool read_plain_floats(const py::handle& result, std::span<double> values) {
  if (PyList_CheckExact(result.ptr()) || PyTuple_CheckExact(result.ptr())) {
    const std::span items(PySequence_Fast_ITEMS(result.ptr()),
                          static_cast<std::size_t>(PySequence_Fast_GET_SIZE(result.ptr())));
    if (items.size() != values.size()) return false;
    for (std::size_t i = 0; i < items.size(); ++i) {
      if (!PyFloat_Check(items[i])) return false;
      values[i] = PyFloat_AS_DOUBLE(items[i]);
    }
    return true;
  }
  if (!py::isinstance<Array<double>>(result)) return false;
  const auto array = py::reinterpret_borrow<Array<double>>(result);
  if (array.ndim() != 1 || to_span(array).size() != values.size()) return false;
  std::copy_n(array.data(), values.size(), values.begin());
  return true;
}

/// `as_slope` turns any other result of f into an array of floats, or raises.
inline auto right_side(py::object f, py::object as_slope) {
  return [f = std::move(f), as_slope = std::move(as_slope)](double t, std::span<const double> y,
                                                            std::span<double> dy) {
    const py::object result = f(t, to_array(y));
    if (!read_plain_floats(result, dy) && !read_plain_floats(as_slope(result), dy)) {
      throw py::value_error("fun must return one number for each variable");
    }
  };
}

inline auto dense_jacobian(py::object jacobian) {
  return [jacobian = std::move(jacobian)](double t, std::span<const double> y, odes::JacobianRef<double> J) {
    const auto matrix = jacobian(t, to_array(y)).cast<Array<double>>();
    const auto entry = matrix.unchecked<2>();
    for (py::ssize_t i = 0; i < entry.shape(0); ++i) {
      for (py::ssize_t j = 0; j < entry.shape(1); ++j) J(i, j) = entry(i, j);
    }
  };
}

inline ListedJacobian sparse_jacobian(py::object jacobian) {
  return ListedJacobian([jacobian = std::move(jacobian)](double t, std::span<const double> y) {
    return list_of(jacobian(t, to_array(y)).cast<Entries>());
  });
}

inline void define_stepping(py::module_& module) {
  using Problem = odes::Problem<double>;
  py::class_<Problem>(module, "Problem")
      .def(py::init([](py::object f, py::object as_slope, double t0, std::vector<double> y0, double t_end) {
        return Problem{.f = right_side(std::move(f), std::move(as_slope)),
                       .y0 = std::move(y0),
                       .t0 = t0,
                       .t_end = t_end};
      }))
      .def_readwrite("index", &Problem::index)
      .def_readonly("y0", &Problem::y0)
      .def_readonly("t0", &Problem::t0)
      .def_readonly("t_end", &Problem::t_end)
      .def("f",
           [](const Problem& problem, double t, const Array<double>& y) {
             Array<double> slope(y.size());
             problem.f(t, to_span(y), {slope.mutable_data(), to_span(y).size()});
             return slope;
           })
      .def("set_pattern", [](Problem& problem,
                             const Entries& entries) { use_pattern(problem, places_of(list_of(entries))); })
      .def("set_dense_jacobian",
           [](Problem& problem, py::object f) { problem.jacobian = dense_jacobian(std::move(f)); })
      .def("set_sparse_jacobian",
           [](Problem& problem, py::object f) { problem.jacobian = sparse_jacobian(std::move(f)); })
      .def("set_mass", [](Problem& problem, const Entries& entries) {
        problem.mass = odes::Mass<double>::sparse(problem.y0.size(), list_of(entries));
      });

  using Run = FunctionRun;
  py::class_<Run>(module, "Integrator")
      .def(py::init(
          [](const Problem& problem, const Request& request, const std::vector<double>& breakpoints) {
            return Run(problem, request.method.value_or(odes::Automatic{}),
                       {.rtol = request.rtol.value_or(0),
                        .atol = request.atol,
                        .first_step = request.first_step,
                        .max_step = request.max_step,
                        .max_steps = request.max_steps,
                        .save = false,
                        .breakpoints = breakpoints,
                        .terms = request.terms});
          }))
      .def("step",
           [](Run& run) -> py::object {
             const bool has_moved = run.step();
             const odes::Integrator<double>& now = run.integrator();
             if (!has_moved && !now.ok()) return py::none();
             const odes::Stats work = run.stats();
             return py::make_tuple(now.t(), to_array(now.y()), work.f_calls, work.jacobians,
                                   work.factorizations);
           })
      .def("status", [](const Run& run) { return odes::name(run.integrator().status()); })
      .def("message", [](const Run& run) { return run.integrator().message(); })
      .def("note",
           [](const Run& run, std::size_t parts) {
             return run.note([](std::size_t i) { return "y[" + std::to_string(i) + "]"; }, parts);
           })
      .def("stats", [](const Run& run) { return to_dict(run.stats()); })
      .def("last_degree", [](const Run& run) { return run.integrator().last_degree(); })
      .def("states_at", [](const Run& run, const std::vector<double>& times) {
        std::vector<double> states;
        for (const double t : times) {
          const std::vector<double> y = run.integrator().last_step().at(t);
          states.insert(states.end(), y.begin(), y.end());
        }
        return to_array<double>(states);
      });
}

}  // namespace bindings::python
