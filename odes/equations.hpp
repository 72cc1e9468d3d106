// Problems from the text of a model. docs/models.md describes the format.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <odes/equations/error.hpp>
#include <odes/equations/model_run.hpp>
#include <odes/odes.hpp>

namespace odes {

/// A model's equations, as a first-order system in any number type. Copies are cheap, and threads may share
/// one.
class Equations {
 public:
  /// Replaces the expression of a parameter, or of a start such as "x(0)".
  using Setting = equations::Setting;

  using DataFile = equations::DataFile;
  using DataColumn = equations::DataColumn;
  using Data = equations::Data;

  struct Parameter {
    std::string name;
    double value;
  };

  struct Column {
    std::string name;
    /// Whether it should be constant along the true path.
    bool conserved;
    /// Whether it is conserved and whole turns of the angles leave it the same.
    bool periodic;
  };

  /// Computes values from a row's time, state and reduced state. Each copy serves one thread.
  template <Real T>
  using Formulas = std::function<void(const Row<T>& row, std::span<T> values)>;

  enum class Notation { text, latex };

  /// Throws EquationError. The `open` parameters and starts can be given other values in each problem, with
  /// no need to parse again.
  static Equations parse(std::string_view text, const std::vector<Setting>& settings = {},
                         const std::vector<std::string>& open = {});
  /// The same for a model with `data` statements. The caller reads each of data_files(text).
  static Equations parse(std::string_view text, const std::vector<Setting>& settings,
                         const std::vector<std::string>& open, Data data);
  /// Throws EquationError.
  [[nodiscard]] static std::vector<DataFile> data_files(std::string_view text) {
    return equations::data_files(text);
  }
  [[nodiscard]] const Data& data() const { return model_->data; }

  /// It has f, f_batch, the Jacobian with its band, the periods of angles, a DAE's mass matrix and indices,
  /// the events, t0, and t_end, which is t0 + 10 if the model gives none. `open_values`, if not empty, has
  /// one for each open name.
  template <Real T>
  [[nodiscard]] Problem<T> problem(std::span<const T> open_values = {}) const {
    return equations::make_problem(instance(open_values));
  }

  /// df/dy from the expressions, as a dense matrix. y must have a value for each of names().
  [[nodiscard]] lufac::Matrix<double> jacobian(double t, std::span<const double> y) const;
  /// The rows and columns at which df/dy may be nonzero, for use_sparse. Nothing if it is too full to find.
  [[nodiscard]] std::optional<std::vector<std::pair<std::size_t, std::size_t>>> jacobian_pattern() const;

  /// Of y's entries: each variable and its lower derivatives, as "x", "x'", in the order of the starts.
  [[nodiscard]] std::vector<std::string> names() const;
  /// What settings call the start of one of those: "x(0)", or "x(1)" in a model that starts at 1.
  [[nodiscard]] std::string start_name(const std::string& name) const {
    return name + "(" + model_->system.start_label + ")";
  }
  [[nodiscard]] bool is_angle(std::size_t i) const { return model_->system.states.at(i).is_angle; }
  [[nodiscard]] bool is_algebraic(std::size_t i) const { return model_->system.states.at(i).is_algebraic; }
  /// Whether its equation is x' = 0, so that only events change it.
  [[nodiscard]] bool is_discrete(std::size_t i) const {
    return model_->system.states.at(i).f == equations::Graph::zero;
  }
  /// 0 for an ODE.
  [[nodiscard]] int index() const { return model_->system.index; }
  [[nodiscard]] bool has_t_end() const { return model_->system.t_end != equations::none; }
  /// The starts and parameters that conditions at two times leave to be found. Until
  /// solve_boundary_values has found them, they stand at their guesses.
  [[nodiscard]] const std::vector<std::string>& unknowns() const { return model_->system.unknowns; }
  /// Without the starts and t_end.
  [[nodiscard]] std::vector<Parameter> parameters() const;
  /// The parameters and starts, such as "x(0)", whose expressions hold an open name.
  [[nodiscard]] std::vector<std::string> following_open_names() const;
  /// The line of the `when` statement that gave problem.events[k].
  [[nodiscard]] std::size_t event_line(std::size_t k) const { return model_->system.events.at(k).line; }

  /// Remarks on statements that do nothing, or less than they seem to.
  [[nodiscard]] std::vector<std::string> notes() const;
  /// The same for a run from another start.
  [[nodiscard]] std::vector<std::string> notes(double t0, std::span<const double> y0) const;

  /// The outputs and the conserved quantities, and their values.
  [[nodiscard]] std::vector<Column> columns() const;
  template <Real T>
  [[nodiscard]] Formulas<T> column_values(std::span<const T> open_values = {}) const;

  /// The points that the model names by pairs such as x1 and y1. Their values are x and y of each in turn.
  [[nodiscard]] std::vector<std::string> point_names() const;
  template <Real T>
  [[nodiscard]] Formulas<T> point_values(std::span<const T> open_values = {}) const;

  /// M, f and the first-order system, with the parameters by name.
  [[nodiscard]] std::string show(Notation notation = Notation::text) const;

  /// For the library's own use.
  [[nodiscard]] const equations::CompiledModel& compiled() const { return *model_; }
  explicit Equations(std::shared_ptr<const equations::CompiledModel> model) : model_(std::move(model)) {}

 private:
  template <Real T>
  [[nodiscard]] equations::Instance<T> instance(std::span<const T> values) const {
    if (values.empty()) return {model_, {model_->open_values.begin(), model_->open_values.end()}};
    if (values.size() != model_->open_values.size())
      throw std::invalid_argument("Equations: give one value for each open name");
    return {model_, {values.begin(), values.end()}};
  }

  std::shared_ptr<const equations::CompiledModel> model_;
};

template <Real T>
Equations::Formulas<T> Equations::column_values(std::span<const T> open_values) const {
  const equations::Instance<T> values = instance(open_values);
  return [model = model_, plain = values.evaluator(model_->columns),
          periodic = values.evaluator(model_->periodic_columns)](const Row<T>& row,
                                                                 std::span<T> results) mutable {
    plain.run(row.t, row.y);
    periodic.run(row.t, row.y_reduced);
    for (std::size_t k = 0; k < results.size(); ++k)
      results[k] = (model->system.columns.at(k).is_periodic ? periodic : plain).result(k);
  };
}

template <Real T>
Equations::Formulas<T> Equations::point_values(std::span<const T> open_values) const {
  return [model = model_, points = instance(open_values).evaluator(model_->points)](
             const Row<T>& row, std::span<T> results) mutable {
    points.run(row.t, row.y, results.first(std::min(results.size(), model->points.results.size())));
  };
}

}  // namespace odes
