#pragma once

#include <optional>
#include <string>
#include <vector>

#include <odes/method_list.hpp>

#include "homework/simulation/runner.hpp"

namespace homework {

/// What the runner settles from a request before it starts: the method, the step and the tolerances.
struct Plan {
  /// Throws UsageError if the request cannot be honoured.
  static Plan of(const Model& model, const Request& request);
  /// For a run that is to be better than the request's, or as good as its precision allows.
  static Plan reference(const Model& model, const Request& request);

  template <odes::Real T>
  [[nodiscard]] odes::Options<T> options() const {
    odes::Options<T> result{.max_steps = max_steps, .save = false};
    if (step) result.fixed_step = step->as<T>();
    if (max_step) result.max_step = T(*max_step);
    if (!rtol) return result;
    result.rtol = *rtol == 0 ? T(0) : std::max<T>(T(*rtol), std::numeric_limits<T>::epsilon());
    result.atol = std::vector<T>(atol.begin(), atol.end());
    return result;
  }

  odes::AnyMethod method;
  std::optional<Number> step{};
  /// Unset if the method has no use for tolerances.
  std::optional<double> rtol{};
  std::vector<double> atol{};
  std::optional<double> max_step{};
  std::optional<std::uint64_t> max_steps{};
  /// Gauss-Legendre is symplectic only in coordinates and momenta.
  bool canonical = false;
  /// Whether each step is as good as the precision allows.
  bool to_rounding = false;
  std::string description{};
};

/// A failure's remedy in the program's own options, or else the library's advice.
[[nodiscard]] std::string advice_for(odes::Remedy remedy, const std::string& advice, const Request& request);

/// Throws UsageError if the rows up to time t show that there will be too many.
void check_rows_so_far(const Request& request, std::uint64_t rows, double t);

}  // namespace homework
