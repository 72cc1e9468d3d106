// odes::Equations, and its runs with the GIL released. _model.py makes a Model of them.
#pragma once

#include <exception>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

#include <odes/sweep.hpp>

#include "model_runs.hpp"
#include "values.hpp"

namespace bindings::python {

inline void check_signals() {
  const py::gil_scoped_acquire acquire;
  if (PyErr_CheckSignals() != 0) throw py::error_already_set();
}

/// `t_end` has one entry or none. Python's own float could not hold a long double.
template <odes::Real T>
py::dict solve(const odes::Equations& model, const std::string& method, const Request& request,
               const Array<T>& t_end, const Array<T>& at) {
  const std::optional<T> end = t_end.size() == 0 ? std::nullopt : std::optional(t_end.at(0));
  const std::vector<T> times(at.data(), at.data() + at.size());
  const auto [solution, outputs] = [&] {
    const py::gil_scoped_release release;
    return solve_model<T>(model, method_named(method), request, end, times, check_signals);
  }();

  std::vector<std::size_t> lines;
  std::vector<T> hits;
  for (const odes::EventHit<T>& hit : solution.events()) {
    lines.push_back(model.event_line(hit.which));
    hits.push_back(hit.t);
    hits.insert(hits.end(), hit.y.begin(), hit.y.end());
  }
  const T t_final = solution.t_final();
  using namespace py::literals;
  return py::dict("ok"_a = solution.ok(), "status"_a = odes::name(solution.status()),
                  "message"_a = solution.message(), "stats"_a = to_dict(solution.stats()),
                  "t"_a = to_array(solution.times()), "rows"_a = to_array(solution.rows()),
                  "outputs"_a = to_array<T>(outputs), "t_final"_a = to_array<T>({&t_final, 1}),
                  "y_final"_a = to_array(solution.y_final()), "lines"_a = lines,
                  "hits"_a = to_array<T>(hits));
}

/// `table` has a row for each run, with a value for each open name.
inline py::dict sweep(const odes::Equations& model, const Array<double>& table, const std::string& method,
                      std::optional<double> t_end, std::optional<double> rtol, std::optional<double> atol,
                      unsigned threads) {
  const odes::SweepOptions options{
      .method = std::visit([](const auto& one) { return odes::AnyMethod(one); }, method_named(method)),
      .rtol = rtol,
      .atol = atol,
      .t_end = t_end,
      .threads = threads,
      .poll = [poll = now_and_then(check_signals)] {
        poll();
        return odes::Action::proceed;
      }};
  const auto given = table.unchecked<2>();
  const auto values = [&](std::uint64_t number, std::span<double> row) {
    std::copy_n(given.data(number, 0), row.size(), row.begin());
  };
  std::vector<double> finals;
  std::vector<std::size_t> stopped;
  std::vector<std::tuple<std::uint64_t, std::string_view, std::string>> failures;
  const auto keep = [&](odes::SweepRun&& run) {
    finals.push_back(run.t_final);
    finals.insert(finals.end(), run.y_final.begin(), run.y_final.end());
    finals.insert(finals.end(), run.columns.begin(), run.columns.end());
    if (run.status == odes::Status::stopped) stopped.push_back(run.number);
    if (run.ok()) return;
    failures.emplace_back(run.number, odes::name(run.status),
                          run.cause + (run.advice.empty() ? "" : "; ") + run.advice);
  };
  {
    const py::gil_scoped_release release;
    odes::sweep(model, given.shape(0), values, keep, options);
  }
  using namespace py::literals;
  return py::dict("finals"_a = to_array<double>(finals), "stopped"_a = to_array<std::size_t>(stopped),
                  "failures"_a = failures);
}

inline void define_models(py::module_& module) {
  // NOLINTNEXTLINE(performance-unnecessary-value-param): pybind11 fixes the signature
  py::register_local_exception_translator([](std::exception_ptr thrown) {
    try {
      if (thrown) std::rethrow_exception(thrown);
    } catch (const odes::EquationError& error) {
      const py::object type = py::module_::import("pendula").attr("EquationError");
      PyErr_SetObject(type.ptr(), type(error.what(), error.line(), error.column()).ptr());
    }
  });

  using odes::Equations;
  using Settings = std::vector<std::pair<std::string, std::string>>;
  py::class_<Equations>(module, "Equations")
      .def(py::init([](const std::string& text, const Settings& pairs, const std::vector<std::string>& open) {
        const py::gil_scoped_release release;
        std::vector<Equations::Setting> settings;
        for (const auto& [name, expression] : pairs) settings.push_back({name, expression});
        return Equations::parse(text, settings, open);
      }))
      .def("names", &Equations::names)
      .def("index", &Equations::index)
      .def("outputs",
           [](const Equations& model) {
             py::list names;
             for (const Equations::Column& column : model.columns()) names.append(column.name);
             return names;
           })
      .def("parameters",
           [](const Equations& model) {
             py::dict values;
             for (const auto& [name, value] : model.parameters()) values[py::str(name)] = value;
             return values;
           })
      .def("sweep", &sweep)
      .def("solve", &solve<double>)
      .def("solve_extended", &solve<long double>);
}

}  // namespace bindings::python
