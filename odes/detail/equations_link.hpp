// What a run gains from knowing the equations behind f. odes/equations/ implements it.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include <odes/detail/expansion.hpp>
#include <odes/detail/lookout.hpp>
#include <odes/detail/outcome.hpp>
#include <odes/problem.hpp>

namespace odes::detail {

template <Real T>
struct Task;
template <Real T>
class Stepper;

/// The equations, with the workspace and the branches of one run.
template <Real T>
class RunEquations {
 public:
  virtual ~RunEquations() = default;

  /// Points the problem's f, f_batch and Jacobian at this, so that they keep to the chosen branches.
  virtual void bind(Problem<T>& problem) = 0;

  /// Gives each switch the branch that holds at this point. Returns whether one has changed.
  virtual bool choose_branches(const T& t, std::span<const T> y) = 0;
  /// For each switch, an event whose g is positive while its branch holds.
  [[nodiscard]] virtual const std::vector<Event<T>>& switches() const = 0;

  [[nodiscard]] virtual Lookout& lookout() = 0;
  /// Its number for one of the problem's events or of the switches. Nothing for an event that is not the
  /// text's.
  [[nodiscard]] virtual std::optional<std::size_t> watch_of(const Event<T>& event) const = 0;
  /// See System::has_root_of_variable.
  [[nodiscard]] virtual bool is_steep_at_zero() const = 0;
  /// The first of the variables that share their size with this one; often itself.
  [[nodiscard]] virtual std::size_t family_of(std::size_t variable) const = 0;

  /// Fills in the Taylor coefficients of the solution through this point, on the chosen branches.
  virtual void expand(const T& t, std::span<const T> y, Expansion<T>& series) = 0;

  /// Gauss's method with its stages across SIMD lanes, which is quicker than the series. Null unless T is
  /// double and the run has no event and no switch, whose bounds need a polynomial with all the digits.
  [[nodiscard]] virtual std::unique_ptr<Stepper<T>> make_collocation(Task<T>& task, const T& last_step) = 0;

  /// A failure if a mass matrix is singular here; or nearly so, if the run `has_failed` already.
  virtual Outcome check_mass_matrices(const T& t, std::span<const T> y, bool has_failed) = 0;

  /// Call it where a step has ended at a switch. It fails if an expression jumps there whose derivative f
  /// holds.
  virtual Outcome check_jumps(const T& t, std::span<const T> y) = 0;

  /// Call it at each start and restart. It fails if interp1 is asked for a point outside its table.
  virtual Outcome check_tables(const T& t, std::span<const T> y) = 0;

  /// Call it where the path seems to slide along a switch. It cannot if f has no jump there, as with max or
  /// abs, and only noise crosses it. Then f keeps to no branches from now on, and this returns true.
  virtual bool release_branches(const T& t, std::span<const T> y) = 0;

  /// What makes this entry of f NaN or infinite here, such as "y/t divides by 0", if that can be told.
  [[nodiscard]] virtual std::string non_finite_term(std::size_t entry, const T& t,
                                                    std::span<const T> y) const = 0;
  /// For messages: a variable's name, and the lines of its equation and of one of the problem's events.
  [[nodiscard]] virtual const std::string& name_of(std::size_t variable) const = 0;
  [[nodiscard]] virtual std::size_t line_of(std::size_t variable) const = 0;
  [[nodiscard]] virtual std::size_t line_of_event(std::size_t event) const = 0;
};

/// A Problem's f when it comes from equations. The f of any other type has none, so replacing f is safe.
template <Real T>
struct EquationsFunction {
  struct Source {
    virtual ~Source() = default;
    virtual void f(const T& t, std::span<const T> y, std::span<T> dy) = 0;
    [[nodiscard]] virtual std::unique_ptr<RunEquations<T>> for_one_run() const = 0;
  };

  void operator()(const T& t, std::span<const T> y, std::span<T> dy) const { source->f(t, y, dy); }

  std::shared_ptr<Source> source;
};

template <Real T>
bool has_equations(const Problem<T>& problem) {
  return problem.f.template target<EquationsFunction<T>>() != nullptr;
}

/// The problem as one run sees it.
template <Real T>
class LinkedProblem {
 public:
  explicit LinkedProblem(const Problem<T>& problem) : given_(problem) {
    if (!has_equations(problem)) return;
    equations_ = problem.f.template target<EquationsFunction<T>>()->source->for_one_run();
    equations_->bind(own_ = problem);
  }

  [[nodiscard]] const Problem<T>& problem() const { return equations_ ? own_ : given_; }
  /// Null if there are none.
  [[nodiscard]] RunEquations<T>* equations() const { return equations_.get(); }

 private:
  const Problem<T>& given_;
  std::unique_ptr<RunEquations<T>> equations_;
  Problem<T> own_;
};

}  // namespace odes::detail
