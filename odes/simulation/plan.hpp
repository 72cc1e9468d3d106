// The one place that chooses a method, its step and its tolerances.
#pragma once

#include <algorithm>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include <odes/simulation/digits.hpp>
#include <odes/simulation/request.hpp>

namespace odes::simulation {

/// What holds a step's error down.
enum class Control {
  none,  ///< only a fixed step's length
  tolerances,
  rounding,  ///< each step is as good as the precision allows
};

struct Plan {
  /// Throws Refusal. `is_stiff` is asked only if the choice depends on it; by default a survey answers.
  static Plan of(const Model& model, const Request& request, const std::function<bool()>& is_stiff = {});
  /// For short runs from any state, in the plain form and to about 12 digits.
  static Plan flow(const Model& model, Request request);
  /// The same to about 6 digits, for the trials of a search and for drawing.
  static Plan sketch(const Model& model, Request request);

  /// For a run that is to be better than this one, or as good as the precision allows.
  [[nodiscard]] Plan reference(const Model& model, const Request& request) const;
  /// For a cheaper check than that: the same method in other steps.
  [[nodiscard]] Plan repeat(const Model& model, const Request& request) const;

  template <Real T>
  [[nodiscard]] Options<T> options() const {
    Options<T> result{.first_step = first_step,
                      .max_step = max_step,
                      .max_steps = max_steps,
                      .save = false,
                      .terms = terms};
    if (step) result.fixed_step = step->as<T>();
    if (control == Control::none) return result;
    const T epsilon = std::numeric_limits<T>::epsilon();
    // An Elastic type gets its coarser rounding from bits_at.
    const T unit = !counts_roundings() ? T(1) : Elastic<T> ? epsilon : T(epsilon * T(1 << coarser_bits));
    result.rtol = rtol == 0 ? T(0) : std::max<T>(T(rtol) * unit, epsilon);
    const auto scaled = [&](const std::vector<double>& counts) {
      std::vector<T> values;
      values.reserve(counts.size());
      for (const double count : counts) values.push_back(T(count) * unit);
      return Tolerance<T>(std::move(values));
    };
    result.atol = atol.empty() ? Tolerance<T>(std::numeric_limits<double>::max()) : scaled(atol);
    if (!own_atol.empty()) result.own_atol = scaled(own_atol);
    return result;
  }

  /// Of rtol and atol.
  [[nodiscard]] double loosest_tolerance() const {
    return std::max(rtol, atol.empty() ? 0 : std::ranges::max(atol));
  }

  /// Whether the tolerances are multiples of the number type's epsilon, which may lie below the range of
  /// double.
  [[nodiscard]] bool counts_roundings() const { return form == Form::series && control == Control::rounding; }
  /// The precision of an Elastic type when this fraction of the span is done.
  [[nodiscard]] int bits_at(double done) const;

  AnyMethod method;
  Form form = Form::plain;
  Control control = Control::none;
  std::optional<Number> step{};
  double rtol = 0;
  /// As in Options. One of them may be empty.
  std::vector<double> atol{}, own_atol{};
  std::optional<double> first_step{};
  std::optional<double> max_step{};
  std::optional<std::uint64_t> max_steps{};
  Digits digits{double_digits, double_digits};
  /// By which Taylor's method falls short of the precision on purpose.
  int coarser_bits = 0;
  Terms terms{};
  /// As Result::method and Result::note.
  std::string description{};
  std::string note{};
};

[[nodiscard]] Refusal too_many_rows(const Request& request, double expected);

/// To one digit, which puts rows at round times.
[[nodiscard]] double round_step(double step);

/// What a quick run in double precision shows of a problem.
struct Survey {
  /// Where it ended: at t_end, an event, a failure or its limit on steps.
  double t_final;
  double mean_step;
  /// Whether explicit methods are of no use, as for a DAE too.
  bool stiff;
};
/// Unless it `is_thorough` it takes a millisecond or so, as a run still looks out for stiffness by itself.
[[nodiscard]] Survey survey(const Model& model, Problem<double> problem, double t_end,
                            bool is_thorough = false);

}  // namespace odes::simulation
