#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include <odes/detail/radau/residuals.hpp>

namespace odes::detail::radau {

/// Checks that a DAE's start satisfies its constraints, hidden ones included. If only algebraic variables are
/// wrong, Newton's method corrects them and leaves M y as it is. Any other start is refused.
template <Real T>
class ConsistentStart {
 public:
  /// `f` holds f at the point, and is kept up to date.
  ConsistentStart(Task<T>& task, Linearization<T>& J, Point<T>& point, std::span<T> f)
      : task_(task), J_(J), n_(task.size()), t_(point.t), point_(point), y_(point.y), f_(f) {}

  Outcome establish() {
    Outcome refusal;
    for (int round = 0; round < most_rounds && all_finite<T>(f_); ++round) {
      if (const Status status = J_.update(t_, y_, f_, true); status != Status::success)
        return J_.failure(status);
      if (!J_.is_finite()) return round == 0 ? at_start(J_.failure(Status::non_finite)) : refusal;
      const Constraints<T> constraints(J_, static_cast<bool>(task_.problem.jacobian));
      if (Outcome outcome = check_index(constraints); !outcome.ok()) return round == 0 ? outcome : refusal;

      const std::vector<Residual> residuals = Residuals<T>(task_, J_, t_, y_, f_).of(constraints);
      std::vector<T> demands(n_ + residuals.size(), T(0));
      for (std::size_t k = 0; k < residuals.size(); ++k) {
        const Constraint<T>& constraint = constraints.all[k];
        if (abs(residuals[k].value) <= residuals[k].doubt) continue;
        demands[n_ + k] = -residuals[k].value;
        if (refusal.ok() && constraint.algebraic) refusal = refuse(constraint, residuals[k].value);
      }
      if (!move(constraints, residuals, constraints.rows.solve(demands)))
        return finish(constraints, residuals, demands);
    }
    return refusal;
  }

 private:
  static constexpr int most_rounds = 50;

  using Residual = typename Residuals<T>::Residual;

  [[nodiscard]] Outcome at_start(Outcome outcome) const {
    outcome.message.insert(0, "at the start, t = " + show(t_) + ", ");
    return outcome;
  }

  [[nodiscard]] Outcome check_index(const Constraints<T>& constraints) const {
    if (constraints.undetermined) {
      return at_start({Status::singular_matrix,
                       "the constraint in equation " +
                           std::to_string(constraints.all[*constraints.undetermined].equation) +
                           " determines no variable; check that the equations are independent, that each "
                           "variable appears in them, and that the index is at most 3"});
    }
    const int declared = task_.highest_index();
    if (constraints.index <= declared) return {};
    return at_start({Status::invalid_input,
                     "the equations have index " + std::to_string(constraints.index) +
                         ", but problem.index says " + std::to_string(declared) +
                         "; give each variable's index: in a mechanism, positions 1, velocities 2 and "
                         "multipliers 3"});
  }

  [[nodiscard]] Outcome refuse(const Constraint<T>& constraint, const T& residual) const {
    const std::array<const char*, highest_index> names{"", "the hidden constraint that is the derivative of ",
                                                       "the second derivative of "};
    return at_start({Status::inconsistent_start,
                     std::string("y0 is inconsistent: ") + names[static_cast<std::size_t>(constraint.depth)] +
                         "the constraint in equation " + std::to_string(constraint.equation) +
                         " has the residual " + show(residual) + "; start from values that satisfy it"});
  }

  [[nodiscard]] T tolerance(std::size_t i) const {
    // Differences cannot place a variable of index 3 any closer.
    const bool rough = !task_.problem.index.empty() && task_.problem.index[i] == highest_index;
    return task_.tolerance(i, abs(y_[i])) +
           (rough ? T(sqrt(epsilon<T>()) * (abs(y_[i]) + 1)) : T(16 * epsilon<T>() * abs(y_[i])));
  }

  /// How far the algebraic equations themselves are from holding.
  static T misfit(const Constraints<T>& constraints, const std::vector<Residual>& residuals) {
    T sum = 0;
    for (std::size_t k = 0; k < residuals.size(); ++k) {
      const bool counts = constraints.all[k].algebraic && constraints.all[k].depth == 0;
      if (counts && abs(residuals[k].value) > residuals[k].doubt) sum += abs(residuals[k].value);
    }
    return sum;
  }

  /// Applies a correction, halved while it makes matters worse, as a full one does to a diode's exponential.
  /// Returns whether it was large enough to need another.
  bool move(const Constraints<T>& constraints, const std::vector<Residual>& residuals,
            const std::vector<T>& correction) {
    bool large = false;
    for (std::size_t i = 0; i < n_; ++i) large = large || !(100 * abs(correction[i]) <= tolerance(i));
    if (!large) return false;
    const std::vector<T> from = y_;
    const T before = misfit(constraints, residuals);
    T part = 1;
    for (int halvings = 0; halvings < most_rounds; ++halvings, part /= 2) {
      for (std::size_t i = 0; i < n_; ++i) y_[i] = from[i] + part * correction[i];
      task_.f(t_, y_, f_);
      if (!all_finite<T>(f_)) continue;
      if (before == 0 || misfit(constraints, Residuals<T>(task_, J_, t_, y_, f_).of(constraints)) <= before)
        break;
    }
    return true;
  }

  /// With the algebraic variables right, the other constraints must hold by themselves.
  Outcome finish(const Constraints<T>& constraints, const std::vector<Residual>& residuals,
                 const std::vector<T>& demands) {
    for (std::size_t k = 0; k < residuals.size(); ++k) {
      const Constraint<T>& constraint = constraints.all[k];
      if (constraint.algebraic || demands[n_ + k] == 0) continue;
      T allowed = residuals[k].doubt;
      for (const auto& term : constraint.gradient) {
        // A run holds its hidden constraints only to the tolerance over h, and must be able to go on from its
        // end.
        const T loose = std::min<T>(1000 * tolerance(term.col), (abs(y_[term.col]) + 1) / 20);
        allowed += abs(term.value) * std::max<T>(tolerance(term.col), constraint.depth > 0 ? loose : T(0));
      }
      if (!(abs(residuals[k].value) <= allowed)) return refuse(constraint, residuals[k].value);
    }
    project(constraints, residuals);

    std::size_t changed = 0;
    std::string example;
    for (std::size_t i = 0; i < n_; ++i) {
      if (abs(y_[i] - point_.y[i]) > tolerance(i) && changed++ == 0) {
        example = "y0[" + std::to_string(i) + "] from " + show(point_.y[i]) + " to " + show(y_[i]);
      }
      point_.unwrapped[i] = point_.turns[i] == 0 ? y_[i] : T(point_.unwrapped[i] + (y_[i] - point_.y[i]));
    }
    point_.y = y_;
    if (changed == 0) return {};
    return {Status::success, "the start was inconsistent, and was repaired by changing " + example +
                                 (changed > 1 ? " and " + std::to_string(changed - 1) + " more" : "")};
  }

  /// A position that misses its constraint by less than the tolerance would still jolt the multipliers by
  /// that over h^2. Kaczmarz's projections remove it.
  void project(const Constraints<T>& constraints, const std::vector<Residual>& residuals) {
    bool moved = false;
    std::vector<T> shift(n_, T(0));
    for (int sweep = 0; sweep == 0 || (moved && sweep < most_rounds); ++sweep) {
      for (std::size_t k = 0; k < residuals.size(); ++k) {
        const Constraint<T>& constraint = constraints.all[k];
        if (constraint.depth > 0 || constraint.algebraic) continue;
        T residual = residuals[k].value;
        T squares = 0;
        for (const auto& term : constraint.gradient) {
          residual += term.value * shift[term.col];
          squares += term.value * term.value;
        }
        if (abs(residual) <= residuals[k].doubt) continue;
        for (const auto& term : constraint.gradient) shift[term.col] -= residual * term.value / squares;
        moved = true;
      }
    }
    if (!moved) return;
    for (std::size_t i = 0; i < n_; ++i) y_[i] += shift[i];
    task_.f(t_, y_, f_);
  }

  Task<T>& task_;
  Linearization<T>& J_;
  std::size_t n_;
  T t_;
  Point<T>& point_;
  std::vector<T> y_;
  std::span<T> f_;
};

}  // namespace odes::detail::radau
