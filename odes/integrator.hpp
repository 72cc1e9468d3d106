#pragma once

#include <cstddef>
#include <initializer_list>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <utility>

#include <odes/detail/loop/time_loop.hpp>
#include <odes/detail/recipe.hpp>
#include <odes/detail/validate.hpp>
#include <odes/options.hpp>
#include <odes/problem.hpp>
#include <odes/solution.hpp>

namespace odes {
namespace detail {
/// Marks the Integrator of `solve`, which borrows its arguments and must come to an end by itself.
struct WholeRun {};
}  // namespace detail

/// A run that the caller drives. It keeps its step size, order and Jacobian from call to call.
///
/// Bad input and numerical failure come back as the status. A refused argument changes nothing else: the
/// status is invalid_input until the next call.
template <Real T>
class Integrator {
 public:
  /// Copies the problem and the options. f is called at t0 at most.
  template <MethodOrVariant<T> M>
  Integrator(Problem<T> problem, const M& method, Options<T> options = {})
      : inputs_(std::make_unique<Inputs>(Inputs{std::move(problem), std::move(options)})) {
    prepare(inputs_->problem, detail::recipe<T>(method), inputs_->options, false);
  }
  Integrator(detail::WholeRun /*tag*/, const Problem<T>& problem, const detail::Recipe<T>& recipe,
             const Options<T>& options);
  Integrator(Integrator&&) noexcept;
  Integrator& operator=(Integrator&&) noexcept;
  ~Integrator();

  /// Takes one step towards t_end. Returns false if it could not, because the run has ended or has just
  /// failed.
  bool step();

  /// Steps until t() is exactly `t`, and does not call f past it. Returns false if the run ends before.
  bool advance_to(const T& t);

  /// Restarts from this state at t(), also after f has changed or an event has stopped the run. A DAE's state
  /// is made consistent. Returns ok().
  bool set_state(std::span<const T> y);
  bool set_state(std::initializer_list<T> y) { return set_state(std::span(y.begin(), y.size())); }

  /// Where the run stands. The spans last until it moves.
  [[nodiscard]] T t() const;
  [[nodiscard]] std::span<const T> y() const;
  /// y() less whole periods; see Step::y_reduced.
  [[nodiscard]] std::span<const T> y_reduced() const;

  /// The step just taken, until the run moves or restarts, and the degree of a polynomial that follows it.
  /// Throws std::logic_error before the first step.
  [[nodiscard]] const Step<T>& last_step() const;
  [[nodiscard]] std::size_t last_degree() const;

  /// As for a Solution. While the run goes on, the status is success.
  [[nodiscard]] bool ok() const { return outcome().ok(); }
  [[nodiscard]] Status status() const { return outcome().status; }
  [[nodiscard]] std::string message() const { return outcome().message(); }
  [[nodiscard]] const std::string& cause() const { return outcome().cause; }
  [[nodiscard]] const std::string& advice() const { return outcome().advice; }
  [[nodiscard]] Remedy remedy() const { return outcome().remedy; }
  [[nodiscard]] std::optional<std::size_t> variable() const { return outcome().variable; }
  [[nodiscard]] std::size_t line() const { return outcome().line; }
  [[nodiscard]] const Stats& stats() const;
  [[nodiscard]] const std::vector<EventHit<T>>& events() const;

  /// The rows, events and dense output so far.
  [[nodiscard]] Solution<T> solution() const&;
  [[nodiscard]] Solution<T> solution() &&;

 private:
  struct Inputs {
    Problem<T> problem;
    Options<T> options;
  };

  void prepare(const Problem<T>& problem, const detail::Recipe<T>& recipe, const Options<T>& options,
               bool whole_run);
  [[nodiscard]] const detail::Outcome& outcome() const;
  bool refuse(std::string cause);
  /// Forgets a refused argument, and returns whether there is a run.
  bool is_usable();

  std::unique_ptr<Inputs> inputs_;
  std::unique_ptr<detail::TimeLoop<T>> loop_;  // null if the inputs were refused
  detail::Record<T> refusal_;
};

// The members are not inline, so that those for double are compiled once, in the library.

template <Real T>
Integrator<T>::Integrator(detail::WholeRun /*tag*/, const Problem<T>& problem,
                          const detail::Recipe<T>& recipe, const Options<T>& options) {
  prepare(problem, recipe, options, true);
}

template <Real T>
Integrator<T>::Integrator(Integrator&&) noexcept = default;
template <Real T>
Integrator<T>& Integrator<T>::operator=(Integrator&&) noexcept = default;
template <Real T>
Integrator<T>::~Integrator() = default;

template <Real T>
void Integrator<T>::prepare(const Problem<T>& problem, const detail::Recipe<T>& recipe,
                            const Options<T>& options, bool whole_run) {
  refusal_.outcome = detail::check_inputs(problem, options, recipe.traits, whole_run);
  if (refusal_.outcome.ok()) {
    loop_ = std::make_unique<detail::TimeLoop<T>>(problem, options, recipe);
    if (!whole_run) loop_->settle();
    return;
  }
  refusal_.t_final = problem.t0;
  refusal_.y_final = refusal_.y_final_reduced = problem.y0;
}

template <Real T>
bool Integrator<T>::is_usable() {
  if (loop_ && !refusal_.outcome.ok()) refusal_.outcome = {};
  return loop_ != nullptr;
}

template <Real T>
bool Integrator<T>::refuse(std::string cause) {
  refusal_.outcome = detail::refusal(std::move(cause));
  return false;
}

template <Real T>
bool Integrator<T>::step() {
  return is_usable() && loop_->step();
}

template <Real T>
bool Integrator<T>::advance_to(const T& t) {
  if (!is_usable()) return false;
  if (loop_->can_aim_at(t)) return loop_->advance_to(t);
  return refuse("advance_to(" + detail::show(t) + ") does not lie ahead of t = " + detail::show(this->t()));
}

template <Real T>
bool Integrator<T>::set_state(std::span<const T> y) {
  if (!is_usable()) return false;
  if (y.size() != this->y().size()) return refuse("set_state needs one value per variable");
  if (!detail::all_finite(y)) return refuse("set_state was given NaN or infinity");
  loop_->set_state(y);
  return ok();
}

template <Real T>
T Integrator<T>::t() const {
  return loop_ ? loop_->last_step().t() : refusal_.t_final;
}

template <Real T>
std::span<const T> Integrator<T>::y() const {
  return loop_ ? loop_->last_step().y() : refusal_.y_final;
}

template <Real T>
std::span<const T> Integrator<T>::y_reduced() const {
  return loop_ ? loop_->last_step().y_reduced() : refusal_.y_final;
}

template <Real T>
const Step<T>& Integrator<T>::last_step() const {
  if (stats().accepted == 0) throw std::logic_error("Integrator: no step has been taken");
  return loop_->last_step();
}

template <Real T>
std::size_t Integrator<T>::last_degree() const {
  static_cast<void>(last_step());
  return loop_->last_degree();
}

template <Real T>
const detail::Outcome& Integrator<T>::outcome() const {
  return refusal_.outcome.ok() ? loop_->record().outcome : refusal_.outcome;
}

template <Real T>
const Stats& Integrator<T>::stats() const {
  return loop_ ? loop_->stats() : refusal_.stats;
}

template <Real T>
const std::vector<EventHit<T>>& Integrator<T>::events() const {
  return loop_ ? loop_->record().events : refusal_.events;
}

template <Real T>
Solution<T> Integrator<T>::solution() const& {
  return Solution<T>(loop_ ? loop_->completed(loop_->record()) : refusal_);
}

template <Real T>
Solution<T> Integrator<T>::solution() && {
  return Solution<T>(loop_ ? loop_->completed(std::move(loop_->record())) : std::move(refusal_));
}

extern template class Integrator<double>;

}  // namespace odes
