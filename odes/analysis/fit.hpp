// The parameters and starts that match measurements best. docs/analysis.md describes it.
#pragma once

#include <cmath>
#include <cstddef>
#include <functional>
#include <string>
#include <vector>

#include <lufac/matrix.hpp>
#include <odes/equations.hpp>

namespace odes {

struct FitRequest {
  struct Column {
    /// A variable or an output. Several columns may have one name.
    std::string name;
    /// One for each time; NaN where nothing was measured.
    std::vector<double> values;
    /// What divides each residual: one value for all, or one each. By default 1.
    std::vector<double> sigmas{};
  };
  struct Free {
    /// A parameter, or a start such as "x(0)". The model's value is the guess.
    std::string name;
    double lower = -HUGE_VAL, upper = HUGE_VAL;
  };

  /// In any order, and with repeats.
  std::vector<double> t{};
  std::vector<Column> columns{};
  std::vector<Free> free{};
  /// Is called now and then, and may throw.
  std::function<void()> poll{};
};

struct Fit {
  struct Parameter {
    std::string name;
    double value = NAN;
    /// s sqrt(diag(inv(J'J))), with s^2 = sum_of_squares / (count - unknowns). Infinite where J'J is
    /// singular.
    double standard_error = NAN;
    /// Whether the data cannot tell it from others, or say next to nothing of it.
    bool undetermined = false;
    bool at_bound = false;
  };

  [[nodiscard]] bool ok() const { return status == Status::success; }

  /// After no_convergence the rest describes the best point found. After any other failure there is none.
  Status status = Status::success;
  std::string message{};
  /// In the order of the request.
  std::vector<Parameter> parameters{};
  lufac::Matrix<double> correlations{};
  /// Of the residuals, each over its sigma; and their number.
  double sum_of_squares = NAN;
  std::size_t count = 0;
  /// For each column of the request and each time: the model, and the data less the model.
  std::vector<std::vector<double>> model{}, residuals{};
  /// False if the residuals show that the model does not fit.
  bool fits = true;
  /// Whether the sensitivities come from the expressions, and not from differences.
  bool exact = true;
  /// What the caller should be told, in sentences.
  std::vector<std::string> notes{};
  std::size_t runs = 0;
};

/// Throws EquationError for a free name that the model lacks, and std::invalid_argument for other bad input.
[[nodiscard]] Fit fit(const Equations& model, const FitRequest& request);

}  // namespace odes
