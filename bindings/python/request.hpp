// Python's arguments as the library's Request.
#pragma once

#include <string>
#include <variant>
#include <vector>

#include <bindings/runs.hpp>

#include "values.hpp"

namespace bindings::python {

using odes::simulation::Number;
using odes::simulation::Request;

inline constexpr odes::Terms python_terms{.fixed_step = "",
                                          .save_interval = "",
                                          .save_at = "at",
                                          .digits = "digits",
                                          .budget = "budget",
                                          .index = "index",
                                          .jacobian = "jac",
                                          .band = "the band of jac_sparsity",
                                          .terminal_event = "a when statement that stops it"};

/// As text, a time can have more digits than Python's float.
using Time = std::variant<double, std::string>;

inline Number number_of(const Time& time) {
  return time.index() == 0 ? std::get<0>(time) : Number::parse(std::get<1>(time)).value_or(NAN);
}

inline void define_request(py::module_& module) {
  py::class_<Request>(module, "Request")
      .def(py::init([](const std::string& method) {
        return Request{.method = method_named(method), .terms = python_terms};
      }))
      .def("end_at", [](Request& request, const Time& time) { request.t_end = number_of(time); })
      .def("save_at",
           [](Request& request, const std::vector<Time>& times) {
             for (const Time& time : times) request.at.push_back(number_of(time));
           })
      .def_readwrite("rtol", &Request::rtol)
      .def_readwrite("atol", &Request::atol)
      .def_readwrite("first_step", &Request::first_step)
      .def_readwrite("max_step", &Request::max_step)
      .def_readwrite("max_steps", &Request::max_steps)
      .def_readwrite("digits", &Request::digits)
      .def_readwrite("find_digits", &Request::find_digits)
      .def_readwrite("budget", &Request::budget)
      .def_readwrite("find_horizon", &Request::find_horizon);
}

}  // namespace bindings::python
