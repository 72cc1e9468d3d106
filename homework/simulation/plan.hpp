#pragma once

#include <optional>
#include <string>
#include <vector>

#include <odes/method_list.hpp>

#include "homework/simulation/precision/digits.hpp"
#include "homework/simulation/runner.hpp"

namespace homework {

/// What `auto` becomes for equations that are not stiff. Automatic steps in where f has no series.
inline constexpr odes::NamedMethod automatic_series{"auto-taylor", "Automatic, with Taylor",
                                                    odes::Automatic{}};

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
    if (!in_roundings) return result;
    const T rounding = std::numeric_limits<T>::epsilon();
    result.rtol = T(*rtol) * rounding;
    std::vector<T> scaled;
    scaled.reserve(atol.size());
    for (const double count : atol) scaled.push_back(T(count) * rounding);
    result.atol = scaled;
    return result;
  }

  [[nodiscard]] Form form(double nudge = 0) const { return {canonical, nudge, series}; }
  /// The precision of Wide when this fraction of the span is done.
  [[nodiscard]] int bits_at(double done) const;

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
  bool series = false;
  /// Whether the tolerances count the number type's epsilon, which may lie below the range of double.
  bool in_roundings = false;
  Digits digits{double_digits, double_digits};
  /// Beyond those digits, against the sum of many rounding errors.
  int guard_bits = 8;
};

/// A failure's remedy in the program's own options, or else the library's advice.
[[nodiscard]] std::string advice_for(odes::Remedy remedy, const std::string& advice, const Request& request);

/// Throws UsageError if the rows up to time t show that there will be too many.
void check_rows_so_far(const Request& request, std::uint64_t rows, double t);

}  // namespace homework
