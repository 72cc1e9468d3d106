#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include <odes/detail/dae_start/residuals.hpp>
#include <odes/detail/stepper.hpp>

namespace odes::detail::dae {

/// Makes a DAE's state satisfy its constraints, hidden ones included.
///
/// Newton's method corrects the algebraic variables and leaves M y as it is. A constraint that they cannot
/// mend may be missed by as much as a run's own output misses it, and the state is then moved onto it. A
/// larger miss is refused, except that in a run under way the constraint forces take up a wrong velocity, as
/// an impulse.
template <Real T>
class ConsistentStart {
 public:
  /// `f` holds f at the point, and is kept up to date.
  ConsistentStart(Task<T>& task, Linearization<T>& J, Point<T>& point, std::span<T> f, const Start<T>& start)
      : task_(task), J_(J), n_(task.size()), t_(point.t), start_(start), point_(point), y_(point.y), f_(f) {}

  Outcome establish() {
    Outcome refusal;
    for (int round = 0, projections = 0; round < most_rounds && all_finite<T>(f_); ++round) {
      if (const Status status = J_.update(t_, y_, f_, true); status != Status::success)
        return J_.failure(status);
      if (!J_.is_finite()) return refusal.ok() ? at_start(J_.failure(Status::non_finite)) : refusal;
      const Constraints<T> constraints(J_, static_cast<bool>(task_.problem.jacobian));
      if (Outcome outcome = check_index(constraints); !outcome.ok()) return refusal.ok() ? outcome : refusal;

      const std::vector<Residual> residuals = measure(constraints);
      std::vector<T> misses(residuals.size(), T(0));
      for (std::size_t k = 0; k < residuals.size(); ++k) {
        if (abs(residuals[k].value) <= residuals[k].uncertainty) continue;
        misses[k] = residuals[k].value;
        if (refusal.ok() && constraints.all[k].algebraic) refusal = refuse(constraints.all[k], misses[k]);
      }
      if (correct_algebraic_variables(constraints, residuals, misses)) continue;
      if (Outcome outcome = check_misses(constraints, residuals); !outcome.ok()) return outcome;
      if (projections++ == most_projections || !project(constraints, misses)) return finish();
    }
    return refusal.ok() ? at_start(J_.failure(Status::non_finite)) : refusal;
  }

 private:
  static constexpr int most_rounds = 50;
  static constexpr int most_projections = 6;
  /// A correction below this part of the tolerance needs no other after it.
  static constexpr double negligible_part = 0.01;
  /// The tolerances by which a run's output may miss a constraint. Between steps the problem's own
  /// constraints hold to about the tolerance, and hidden ones to that over the step.
  static constexpr int own_miss = 10;
  static constexpr int hidden_miss = 1000;
  /// However loose the tolerance, no miss of more than this part of a variable is a solver's error.
  static constexpr double greatest_miss = 0.05;

  using Residual = typename Residuals<T>::Residual;

  std::vector<Residual> measure(const Constraints<T>& constraints) {
    return Residuals<T>(task_, J_, t_, y_, f_, start_.reach).of(constraints);
  }

  [[nodiscard]] Outcome at_start(Outcome outcome) const {
    outcome.cause.insert(
        0, std::string(start_.again ? "at the restart" : "at the start") + ", t = " + show(t_) + ", ");
    return outcome;
  }

  [[nodiscard]] std::string constraint_name(std::size_t equation) const {
    const std::size_t line = task_.line_of(equation);
    return "the constraint " +
           (line > 0 ? "on line " + std::to_string(line) : "in equation " + std::to_string(equation));
  }

  [[nodiscard]] Outcome check_index(const Constraints<T>& constraints) const {
    if (constraints.undetermined) {
      const std::size_t equation = constraints.all[*constraints.undetermined].equation;
      return at_start({Status::singular_matrix, constraint_name(equation) + " determines no variable",
                       Remedy::check_equations,
                       "check that the equations are independent, that each variable appears in them, and "
                       "that the index is at most 3",
                       task_.line_of(equation)});
    }
    const int declared = task_.highest_index();
    if (constraints.index <= declared) return {};
    const std::string_view source = task_.equations != nullptr ? "their structure" : task_.terms().index;
    return at_start(
        {Status::invalid_input,
         "the equations have index " + std::to_string(constraints.index) +
             words({", but ", source, " says "}) + std::to_string(declared),
         Remedy::declare_index,
         "give each variable's index: in a mechanism, positions 1, velocities 2 and multipliers 3"});
  }

  [[nodiscard]] Outcome refuse(const Constraint<T>& constraint, const T& residual) const {
    const std::array<const char*, highest_index> names{"", "the hidden constraint that is the derivative of ",
                                                       "the second derivative of "};
    return at_start({Status::inconsistent_start,
                     std::string(start_.again ? "the state" : "y0") +
                         " is inconsistent: " + names[static_cast<std::size_t>(constraint.depth)] +
                         constraint_name(constraint.equation) + " has the residual " + show(residual),
                     Remedy::consistent_start, "start from values that satisfy it",
                     task_.line_of(constraint.equation)});
  }

  [[nodiscard]] T tolerance(std::size_t i) const {
    // Differences cannot place a variable of index 3 any closer.
    const bool rough = task_.index(i) == highest_index;
    return task_.tolerance(i, abs(y_[i])) +
           (rough ? T(sqrt(epsilon<T>()) * (abs(y_[i]) + 1)) : T(16 * epsilon<T>() * abs(y_[i])));
  }

  [[nodiscard]] bool is_negligible(const std::vector<T>& correction) const {
    for (std::size_t i = 0; i < n_; ++i) {
      if (!(abs(correction[i]) <= T(negligible_part) * tolerance(i))) return false;
    }
    return true;
  }

  /// How far the algebraic equations themselves are from holding.
  static T misfit(const Constraints<T>& constraints, const std::vector<Residual>& residuals) {
    T sum = 0;
    for (std::size_t k = 0; k < residuals.size(); ++k) {
      const bool counts = constraints.all[k].algebraic && constraints.all[k].depth == 0;
      if (counts && abs(residuals[k].value) > residuals[k].uncertainty) sum += abs(residuals[k].value);
    }
    return sum;
  }

  /// A step of Newton's method, halved while it makes matters worse, as a full one does to a diode's
  /// exponential. Returns whether it was large enough to need another.
  bool correct_algebraic_variables(const Constraints<T>& constraints, const std::vector<Residual>& residuals,
                                   const std::vector<T>& misses) {
    const std::vector<T> correction = constraints.algebraic_change(misses);
    if (is_negligible(correction)) return false;
    const std::vector<T> from = y_;
    const T before = misfit(constraints, residuals);
    T part = 1;
    for (int halvings = 0; halvings < most_rounds; ++halvings, part /= 2) {
      for (std::size_t i = 0; i < n_; ++i) y_[i] = from[i] + part * correction[i];
      task_.f(t_, y_, f_);
      if (all_finite<T>(f_) && (before == 0 || misfit(constraints, measure(constraints)) <= before)) break;
    }
    return true;
  }

  /// The miss that errors of so many tolerances in the variables would explain. A variable that is passing
  /// through zero is judged by how far it moves in the time that the constraint's others take to change.
  [[nodiscard]] T explained_miss(const Constraints<T>& constraints, const Constraint<T>& constraint,
                                 const std::vector<T>& slope, int tolerances) const {
    T size = 0;
    T speed = 0;
    const auto include = [&](const Constraint<T>& one) {
      for (const auto& term : one.gradient) {
        size = std::max<T>(size, abs(y_[term.col]));
        speed = std::max<T>(speed, abs(slope[term.col]));
      }
    };
    include(constraint);
    for (const auto& parent : constraint.parents) include(constraints.all[parent.first]);
    T sum = 0;
    for (const auto& [j, derivative, uncertainty] : constraint.gradient) {
      const T travel = speed > 0 ? T(abs(slope[j]) * size / speed) : T(0);
      const T error = tolerances * (tolerance(j) + task_.options.rtol * travel);
      sum += abs(derivative) *
             std::max<T>(tolerance(j), std::min<T>(error, T(greatest_miss) * (abs(y_[j]) + travel + 1)));
    }
    return sum;
  }

  /// With the algebraic variables right, the other constraints must hold by themselves.
  Outcome check_misses(const Constraints<T>& constraints, const std::vector<Residual>& residuals) const {
    const std::vector<T> slope = constraints.slope(f_);
    for (std::size_t k = 0; k < residuals.size(); ++k) {
      const Constraint<T>& constraint = constraints.all[k];
      if (constraint.algebraic || (start_.again && constraints.all[constraint.derivative].algebraic))
        continue;
      // A fixed step does not keep to the tolerances.
      const int tolerances = start_.again && task_.options.fixed_step ? 1 << 30
                             : start_.again || constraint.depth > 0   ? hidden_miss
                                                                      : own_miss;
      const T allowed = residuals[k].uncertainty + explained_miss(constraints, constraint, slope, tolerances);
      if (!(abs(residuals[k].value) <= allowed)) return refuse(constraint, residuals[k].value);
    }
    return {};
  }

  /// Moves the state onto the constraints, as even a miss below the tolerance would change the multipliers by
  /// miss / h^2. Returns whether the move was large enough to need another round.
  bool project(const Constraints<T>& constraints, const std::vector<T>& misses) {
    bool large = false;
    for (int integrations = constraints.index - 1; integrations > 0 && !large; --integrations) {
      const std::vector<T> move = constraints.forced_change(J_, misses, integrations);
      if (std::all_of(move.begin(), move.end(), [](const T& x) { return x == 0; }) || !all_finite<T>(move))
        continue;
      large = !is_negligible(move);
      for (std::size_t i = 0; i < n_; ++i) y_[i] += move[i];
      task_.f(t_, y_, f_);
    }
    return large;
  }

  Outcome finish() {
    std::size_t changed = 0;
    std::string example;
    for (std::size_t i = 0; i < n_; ++i) {
      if (abs(y_[i] - point_.y[i]) > tolerance(i) && changed++ == 0) {
        example =
            task_.name_of(i, start_.again ? "y" : "y0") + " from " + show(point_.y[i]) + " to " + show(y_[i]);
      }
      point_.unwrapped[i] = point_.turns[i] == 0 ? y_[i] : T(point_.unwrapped[i] + (y_[i] - point_.y[i]));
    }
    point_.y = y_;
    if (changed == 0) return {};
    const std::string what = start_.again ? "the state at t = " + show(t_) + " was made consistent"
                                          : "the start was inconsistent, and was repaired";
    return {.note = what + " by changing " + example +
                    (changed > 1 ? " and " + std::to_string(changed - 1) + " more" : "")};
  }

  Task<T>& task_;
  Linearization<T>& J_;
  std::size_t n_;
  T t_;
  const Start<T>& start_;
  Point<T>& point_;
  std::vector<T> y_;
  std::span<T> f_;
};

}  // namespace odes::detail::dae
