// odes::Equations, and its runs with the GIL released. _model.py makes a Model of them.
#pragma once

#include <exception>
#include <limits>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

#include <bindings/data_table.hpp>
#include <odes/sweep.hpp>

#include "request.hpp"
#include "values.hpp"

namespace bindings::python {

inline void check_signals() {
  const py::gil_scoped_acquire acquire;
  if (PyErr_CheckSignals() != 0) throw py::error_already_set();
}

/// Python words its advice for a Model, which has no Jacobian or indices to give. A user whose tolerance is
/// `by_digits` has given no rtol or atol to change.
inline odes::Terms model_terms(bool by_digits) {
  odes::Terms terms = python_terms;
  if (by_digits) terms.rtol = terms.atol = {};
  terms.first_step = terms.index = terms.jacobian = terms.band = {};
  terms.stiff_method = "method=\"radau\"";
  terms.series_method = "method=\"taylor\"";
  return terms;
}

/// The time and the columns, one row after another.
template <class T>
void append(std::vector<T>& table, const odes::simulation::Cells& cells) {
  if (std::is_same_v<T, double> || cells.digits.empty()) {
    table.push_back(cells.t);
    table.insert(table.end(), cells.y.begin(), cells.y.end());
  } else {
    for (const std::string& cell : cells.digits) table.push_back(odes::detail::from_decimal<T>(cell));
  }
}

/// T is the type of the arrays.
template <class T>
py::dict solve(const odes::Equations& given, Request request, bool by_digits) {
  namespace simulation = odes::simulation;
  std::vector<T> rows, hits, last;
  odes::Simulation run;
  odes::BoundaryValues found{given};
  {
    const py::gil_scoped_release release;
    found = odes::solve_boundary_values(given, now_and_then(check_signals));
    const odes::Equations& equations = found.equations;
    simulation::Model model = simulation::model_of(equations);
    if (request.digits > simulation::double_digits &&
        request.digits <= std::numeric_limits<long double>::digits10 + 1) {
      simulation::allow_more_digits<long double>(
          model, [&](simulation::Form /*form*/) { return simulation::system_of<long double>(equations); });
    }
    request.terms = model_terms(by_digits);
    request.progress = polling(check_signals);
    run = found.ok() ? odes::simulate(model, request) : odes::unsolved(found);
  }
  py::dict solved;
  for (const auto& [name, value] : found.solved) solved[py::str(name)] = value;
  if (by_digits && run.ok() && !run.has_drifted) run.horizon_advice = "more digits";
  std::vector<std::size_t> lines;
  for (const simulation::Cells& row : run.rows) append(rows, row);
  for (const simulation::Hit& hit : run.events) {
    append(hits, hit);
    lines.push_back(hit.line);
  }
  append(last, run.last);
  using namespace py::literals;
  return py::dict("ok"_a = run.ok(), "status"_a = odes::name(run.status), "message"_a = run.message,
                  "remedy"_a = odes::name(run.remedy), "variable"_a = run.variable, "line"_a = run.line,
                  "method"_a = run.method, "note"_a = run.note, "horizon"_a = run.horizon,
                  "doubt"_a = run.doubt(), "stats"_a = to_dict(run.stats), "rows"_a = to_array<T>(rows),
                  "last"_a = to_array<T>(last), "lines"_a = lines, "hits"_a = to_array<T>(hits),
                  "solved"_a = solved);
}

/// `table` has a row for each run, with a value for each open name.
inline py::dict sweep(const odes::Equations& model, const Array<double>& table, const std::string& method,
                      std::optional<double> t_end, std::optional<double> rtol, std::optional<double> atol,
                      bool by_digits, unsigned threads, std::vector<double> at) {
  odes::SweepOptions options{.method = method_named(method),
                             .rtol = rtol,
                             .atol = atol,
                             .t_end = t_end,
                             .threads = threads,
                             .poll =
                                 [poll = now_and_then(check_signals)] {
                                   poll();
                                   return odes::Action::proceed;
                                 },
                             .terms = model_terms(by_digits),
                             .save_at = std::move(at)};
  options.terms.max_step = options.terms.max_steps = {};
  options.terms.save_at = "at";
  const auto given = table.unchecked<2>();
  const auto values = [&](std::uint64_t number, std::span<double> row) {
    std::copy_n(given.data(number, 0), row.size(), row.begin());
  };
  std::vector<double> finals, rows;
  const std::size_t curve_size = options.save_at.size() * (1 + model.names().size() + model.columns().size());
  std::vector<std::size_t> stopped;
  std::vector<std::tuple<std::uint64_t, std::string_view, std::string>> failures;
  std::vector<std::pair<std::uint64_t, std::string>> notes;
  for (std::string& note : model.notes()) notes.emplace_back(0, std::move(note));
  const auto keep = [&](odes::SweepRun&& run) {
    if (!run.note.empty()) notes.emplace_back(run.number, std::move(run.note));
    finals.push_back(run.t_final);
    finals.insert(finals.end(), run.y_final.begin(), run.y_final.end());
    finals.insert(finals.end(), run.columns.begin(), run.columns.end());
    run.rows.resize(curve_size, NAN);
    rows.insert(rows.end(), run.rows.begin(), run.rows.end());
    if (run.status == odes::Status::stopped) stopped.push_back(run.number);
    if (run.ok()) return;
    failures.emplace_back(run.number, odes::name(run.status), run.message());
  };
  {
    const py::gil_scoped_release release;
    odes::sweep(model, given.shape(0), values, keep, options);
  }
  using namespace py::literals;
  return py::dict("finals"_a = to_array<double>(finals), "stopped"_a = to_array<std::size_t>(stopped),
                  "failures"_a = failures, "notes"_a = notes, "rows"_a = to_array<double>(rows));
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
  using Files = std::map<std::string, std::string>;
  py::class_<Equations>(module, "Equations")
      .def(py::init([](const std::string& text, const Settings& pairs, const std::vector<std::string>& open,
                       const Files& files) {
             const py::gil_scoped_release release;
             std::vector<Equations::Setting> settings;
             for (const auto& [name, expression] : pairs) settings.push_back({name, expression});
             Equations::Data data;
             for (const auto& [path, bytes] : files) data[path] = data_columns(bytes, path);
             return Equations::parse(text, settings, open, std::move(data));
           }),
           py::arg("text"), py::arg("settings"), py::arg("open"), py::arg("files") = Files())
      .def_static("data_files",
                  [](const std::string& text) {
                    std::vector<std::string> paths;
                    for (const Equations::DataFile& file : Equations::data_files(text))
                      paths.push_back(file.path);
                    return paths;
                  })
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
      .def("problem", [](const Equations& model) { return model.problem<double>(); })
      .def("jacobian",
           [](const Equations& model, double t, const Array<double>& y) {
             const lufac::Matrix<double> J = model.jacobian(t, to_span(y));
             return py::array_t<double, py::array::f_style>({y.size(), y.size()}, J.data());
           })
      .def("sweep", &sweep)
      .def("solve", &solve<double>)
      .def("solve_extended", &solve<long double>);
}

}  // namespace bindings::python
