#pragma once

#include <algorithm>
#include <cstddef>
#include <span>

#include <odes/detail/equations_link.hpp>
#include <odes/detail/outcome.hpp>
#include <odes/detail/point.hpp>
#include <odes/method.hpp>
#include <odes/options.hpp>
#include <odes/problem.hpp>
#include <odes/status.hpp>

namespace odes::detail {

/// The problem and the options of one run, and the count of its work.
template <Real T>
struct Task {
  const Problem<T>& problem;
  const Options<T>& options;
  MethodTraits traits{};
  /// Null unless f comes from equations.
  RunEquations<T>* equations = nullptr;
  Stats stats{};
  /// f is called at times between these, which lie just inside the nearest times at which it may jump.
  T earliest = -infinity<T>();
  T latest = infinity<T>();
  /// Of each variable in the present step; see OwnSizes.
  std::vector<T> atol = options.atol.for_each_of(problem.y0.size());

  [[nodiscard]] std::size_t size() const { return problem.y0.size(); }
  [[nodiscard]] T direction() const { return problem.t_end < problem.t0 ? T(-1) : T(1); }
  [[nodiscard]] bool is_before(const T& a, const T& b) const {
    return problem.t_end < problem.t0 ? a > b : a < b;
  }

  [[nodiscard]] int index(std::size_t i) const { return problem.index.empty() ? 1 : problem.index[i]; }
  [[nodiscard]] int highest_index() const {
    return problem.index.empty() ? 1 : *std::max_element(problem.index.begin(), problem.index.end());
  }

  /// The time at which to call f, its batch or its Jacobian in place of t.
  [[nodiscard]] const T& confined(const T& t) const { return std::clamp(t, earliest, latest); }

  void f(const T& t, std::span<const T> y, std::span<T> dy) {
    ++stats.f_calls;
    problem.f(confined(t), y, dy);
  }

  /// f at a start, where no shorter step can cure a NaN.
  Outcome first_slope(const Point<T>& start, std::span<T> dy) {
    f(start.t, start.y, dy);
    if (all_finite<T>(dy)) return {};
    const std::size_t i = first_non_finite<T>(dy);
    return naming_term(
        i, start.t, start.y,
        blaming(i, {Status::non_finite, "f is NaN or infinite at the start, t = " + show(start.t),
                    Remedy::check_equations, "check the state there, and f"}));
  }

  /// Adds to a failure the term that makes entry i of f NaN or infinite at this point, if it is known.
  [[nodiscard]] Outcome naming_term(std::size_t i, const T& t, std::span<const T> y, Outcome failure) const {
    const std::string term = equations != nullptr ? equations->non_finite_term(i, t, y) : "";
    if (term.empty()) return failure;
    failure.cause += ": " + term;
    failure.advice = stats.accepted == 0
                         ? "change the start or that term: for a 0/0, give its limit with if, or begin just "
                           "beside it, as r = t + 1e-6 does"
                         : "keep that term in its domain, as with max, or end the run there with when";
    return failure;
  }

  [[nodiscard]] const Terms& terms() const { return options.terms; }
  /// Of equation i in the model's text, or 0.
  [[nodiscard]] std::size_t line_of(std::size_t i) const {
    return equations != nullptr ? equations->line_of(i) : 0;
  }
  /// `array` is what holds the variable where it has no name.
  [[nodiscard]] std::string name_of(std::size_t i, const std::string& array = "y") const {
    return equations != nullptr ? equations->name_of(i) : array + "[" + std::to_string(i) + "]";
  }

  /// Makes the failure concern variable i.
  [[nodiscard]] Outcome blaming(std::size_t i, Outcome failure) const {
    failure.variable = i;
    failure.line = line_of(i);
    failure.cause +=
        ", for " + name_of(i) + (failure.line > 0 ? " (line " + std::to_string(failure.line) + ")" : "");
    return failure;
  }

  /// The error allowed in variable i, where it has this size.
  [[nodiscard]] T tolerance(std::size_t i, const T& magnitude) const {
    return atol[i] + options.rtol * magnitude;
  }
  /// For a variable of size 1.
  [[nodiscard]] const Tolerance<T>& given_atol() const {
    return options.own_atol ? *options.own_atol : options.atol;
  }

  /// See Lookout::terms_of_f.
  [[nodiscard]] std::vector<T> terms_of_f(const T& t, std::span<const T> y, std::span<const T> sizes) const {
    std::vector<double> terms(size());
    equations->lookout().terms_of_f(static_cast<double>(confined(t)), in_double(y), in_double(sizes), terms);
    return {terms.begin(), terms.end()};
  }
};

}  // namespace odes::detail
