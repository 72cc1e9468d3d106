// Python's values to and from the libraries'.
#pragma once

#include <algorithm>
#include <cstddef>
#include <span>

#include <pybind11/numpy.h>
#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include <odes/status.hpp>

namespace bindings::python {

namespace py = pybind11;

template <class T>
using Array = py::array_t<T, py::array::c_style>;

/// A copy, as the caller may keep or change it.
template <class T>
Array<T> to_array(std::span<const T> values) {
  Array<T> array(static_cast<py::ssize_t>(values.size()));
  std::copy(values.begin(), values.end(), array.mutable_data());
  return array;
}

template <class T>
std::span<const T> to_span(const Array<T>& array) {
  return {array.data(), static_cast<std::size_t>(array.size())};
}

inline py::dict to_dict(const odes::Stats& stats) {
  using namespace py::literals;
  return py::dict("accepted"_a = stats.accepted, "rejected"_a = stats.rejected, "f_calls"_a = stats.f_calls,
                  "jacobians"_a = stats.jacobians, "factorizations"_a = stats.factorizations);
}

}  // namespace bindings::python
