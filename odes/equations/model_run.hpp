#pragma once

#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <type_traits>
#include <vector>

#include <odes/detail/equations_link.hpp>
#include <odes/detail/radau/reordered_systems.hpp>
#include <odes/equations/bounds/model_bounds.hpp>
#include <odes/equations/collocation/stepper.hpp>
#include <odes/equations/compiled_model.hpp>
#include <odes/equations/diagnosis.hpp>
#include <odes/equations/evaluation/lane_evaluator.hpp>
#include <odes/equations/series/expander.hpp>

namespace odes::equations {

/// A model with values for its open symbols.
template <Real T>
struct Instance {
  std::shared_ptr<const CompiledModel> model;
  std::vector<T> symbols;

  bool operator==(const Instance&) const = default;

  [[nodiscard]] Evaluator<T> evaluator(const Program& program) const { return {program, symbols}; }
  [[nodiscard]] bool has_lanes() const {
    return std::is_same_v<T, double> && model->f.largest_matrix <= LaneEvaluator::largest_matrix;
  }
};

/// The smallest margin that has a sign. It stands for an exact zero, which a comparison puts on one side.
template <Real T>
T with_side(const T& margin, bool zero_holds) {
  return margin != 0 ? margin : T((zero_holds ? 1 : -1) * std::numeric_limits<T>::min());
}

template <Real T>
class SharedModel;

/// Evaluates a model for one run, or one caller at a time.
///
/// Once branches are chosen, f keeps to them past their switches, so that each step sees a smooth function.
/// Where that is not defined, as sqrt(max(h, 0)) is not, it falls back on the true f.
template <Real T>
class ModelRun final : public detail::RunEquations<T> {
 public:
  explicit ModelRun(Instance<T> instance)
      : instance_(std::move(instance)),
        model_(*instance_.model),
        f_(instance_.evaluator(model_.f)),
        bounds_(model_, detail::in_double<T>(instance_.symbols)) {}

  void f(const T& t, std::span<const T> y, std::span<T> dy) {
    f_.run(t, y, dy, held());
    if (held() != nullptr && !detail::all_finite<T>(dy)) f_.run(t, y, dy);
  }

  void f_batch(std::span<const T> t, std::span<const T> y, std::span<T> dy) {
    if constexpr (std::is_same_v<T, double>) {
      if (!lanes_) lanes_.emplace(f_).set_branches(branches_);
      if (!lanes_->run(t, y, dy, held() != nullptr) && held() != nullptr) lanes_->run(t, y, dy, false);
    }
  }

  void jacobian(const T& t, std::span<const T> y, JacobianRef<T> J) {
    if (!jacobian_) jacobian_ = instance_.evaluator((places_ = &model_.jacobian())->program);
    for (const T* const branches : {held(), static_cast<const T*>(nullptr)}) {
      jacobian_->run(t, y, branches);
      bool finite = true;
      for (std::size_t k = 0; k < places_->places.size(); ++k) {
        // An infinite slope, as of sqrt at 0, is no use to Newton's method, which does well without it.
        const bool usable = detail::all_finite<T>({&jacobian_->result(k), 1});
        J(places_->places[k].first, places_->places[k].second) = usable ? jacobian_->result(k) : T(0);
        finite = finite && usable;
      }
      if (finite || branches == nullptr) return;
    }
  }

  void bind(Problem<T>& problem) override {
    problem.f = [this](const T& t, std::span<const T> y, std::span<T> dy) { f(t, y, dy); };
    if (problem.f_batch.template target<typename SharedModel<T>::Batch>() != nullptr) {
      problem.f_batch = [this](std::span<const T> t, std::span<const T> y, std::span<T> dy) {
        f_batch(t, y, dy);
      };
    }
    if (problem.jacobian.template target<typename SharedModel<T>::Jacobian>() != nullptr) {
      problem.jacobian = [this](const T& t, std::span<const T> y, JacobianRef<T> J) { jacobian(t, y, J); };
    }
    operands_.resize(model_.system.switches.size());
    for (std::size_t k = 0; k < operands_.size(); ++k)
      switches_.push_back({.g = SwitchMargin{this, k}, .direction = Direction::falling});
  }

  bool choose_branches(const T& t, std::span<const T> y) override {
    if (switches_.empty()) return false;
    if (!switch_values_) switch_values_ = instance_.evaluator(model_.switch_values);
    switch_values_->run(t, y);
    bool changed = branches_.empty();
    branches_.resize(switches_.size(), T(0));
    for (std::size_t k = 0; k < branches_.size(); ++k) {
      // A switch inside a branch that is not taken may well be NaN.
      const T branch =
          detail::all_finite<T>({&switch_values_->result(k), 1}) ? switch_values_->result(k) : T(0);
      changed = changed || branch != branches_[k];
      branches_[k] = branch;
      bounds_.set_branch(k, static_cast<double>(branch));
    }
    if constexpr (std::is_same_v<T, double>) {
      if (lanes_) lanes_->set_branches(branches_);
    }
    return changed;
  }

  [[nodiscard]] const std::vector<Event<T>>& switches() const override { return switches_; }

  [[nodiscard]] detail::Lookout& lookout() override { return bounds_; }

  [[nodiscard]] std::optional<std::size_t> watch_of(const Event<T>& event) const override {
    if (const auto* const g = event.g.template target<SwitchMargin>())
      return model_.system.events.size() + g->k;
    const auto* const g = event.g.template target<typename SharedModel<T>::Margin>();
    if (g != nullptr && g->shared->instance() == instance_) return g->k;
    return {};
  }

  [[nodiscard]] bool is_steep_at_zero() const override { return model_.system.has_root_of_variable; }
  [[nodiscard]] std::size_t family_of(std::size_t variable) const override {
    return std::min<std::size_t>(model_.system.states[variable].family, variable);
  }

  void expand(const T& t, std::span<const T> y, detail::Expansion<T>& series) override {
    if (!expander_) expander_.emplace(model_.recurrences(), instance_.symbols);
    expander_->expand(t, y, held(), series);
  }

  [[nodiscard]] std::unique_ptr<detail::Stepper<T>> make_collocation(detail::Task<T>& task,
                                                                     const T& last_step) override {
    if constexpr (std::is_same_v<T, double>)
      return equations::make_collocation(task, model_, instance_.symbols, last_step);
    return nullptr;
  }

  detail::Outcome check_mass_matrices(const T& t, std::span<const T> y, bool has_failed) override {
    if (model_.varying_blocks.empty()) return {};
    if (!masses_) masses_ = instance_.evaluator(model_.varying_masses);
    masses_->run(t, y);
    std::vector<double> values(model_.varying_masses.results.size());
    for (std::size_t k = 0; k < values.size(); ++k) values[k] = static_cast<double>(masses_->result(k));
    if (first_masses_.empty()) first_masses_ = values;
    return model_.check_masses(values, first_masses_, static_cast<double>(t), has_failed);
  }

  detail::Outcome check_jumps(const T& t, std::span<const T> y) override {
    if (model_.system.differentiated.empty() || !switch_values_) return {};
    return bounds_.check_jumps(switching(t, y));
  }

  detail::Outcome check_tables(const T& t, std::span<const T> y) override {
    if (model_.system.outside == Graph::zero) return {};
    if (!outside_) outside_ = instance_.evaluator(model_.outside);
    outside_->run(t, y);
    const auto call = static_cast<double>(outside_->result(0));
    if (!(std::abs(call) > 0)) return {};
    return left_table(model_, detail::in_double<T>(instance_.symbols), static_cast<std::ptrdiff_t>(call),
                      static_cast<double>(t), detail::in_double(y));
  }

  bool release_branches(const T& t, std::span<const T> y) override {
    if (bounds_.f_jumps(switching(t, y))) return false;
    bounds_.release_branches();
    return is_released_ = true;
  }

  [[nodiscard]] std::string non_finite_term(std::size_t entry, const T& t,
                                            std::span<const T> y) const override {
    return equations::non_finite_term(model_, detail::in_double<T>(instance_.symbols), entry,
                                      static_cast<double>(t), detail::in_double(y));
  }

  [[nodiscard]] const std::string& name_of(std::size_t variable) const override {
    return model_.system.states.at(variable).name;
  }
  [[nodiscard]] std::size_t line_of(std::size_t variable) const override {
    return model_.system.states.at(variable).line;
  }
  [[nodiscard]] std::size_t line_of_event(std::size_t event) const override {
    return event < model_.system.events.size() ? model_.system.events[event].line : 0;
  }

  /// The branch of each switch, or null if f keeps to none.
  [[nodiscard]] const T* held() const {
    return branches_.empty() || is_released_ ? nullptr : branches_.data();
  }

 private:
  ModelBounds::Switching switching(const T& t, std::span<const T> y) {
    switch_values_->run(t, y);
    ModelBounds::Switching point{static_cast<double>(t), detail::in_double(y), {}};
    for (std::size_t k = 0; k < switches_.size(); ++k)
      point.next.push_back(static_cast<double>(switch_values_->result(k)));
    return point;
  }

  struct SwitchMargin {
    T operator()(const T& t, std::span<const T> y) const { return run->margin(k, t, y); }
    ModelRun* run;
    std::size_t k;
  };

  T margin(std::size_t k, const T& t, std::span<const T> y) {
    Evaluator<T>& operand =
        operands_[k] ? *operands_[k]
                     : operands_[k].emplace(model_.watch(model_.system.events.size() + k), instance_.symbols);
    operand.run(t, y, held());
    if (!detail::all_finite<T>({&operand.result(0), 1})) operand.run(t, y);
    const T& x = operand.result(0);
    if (!detail::all_finite<T>({&x, 1})) return 1;
    // A branch holds up to and at zero, so that a path which slides is not caught on the switch by luck.
    const T& branch = branches_[k];
    const bool is_floor = model_.system.graph.op(model_.system.switches[k]) == Op::floor;
    return with_side<T>(is_floor ? T((x - branch) * (branch + 1 - x)) : branch != 0 ? x : T(-x), true);
  }

  Instance<T> instance_;
  const CompiledModel& model_;
  Evaluator<T> f_;
  ModelBounds bounds_;
  std::optional<LaneEvaluator> lanes_;
  std::optional<Expander<T>> expander_;
  std::optional<Evaluator<T>> jacobian_, switch_values_, masses_, outside_;
  const CompiledModel::Jacobian* places_ = nullptr;
  std::vector<std::optional<Evaluator<T>>> operands_;
  std::vector<Event<T>> switches_;
  std::vector<T> branches_;
  std::vector<double> first_masses_;
  bool is_released_ = false;
};

/// What a Problem's own callbacks use. They take turns, as threads may share the Problem; each run has a
/// ModelRun of its own, and needs no lock for f.
template <Real T>
class SharedModel final : public detail::EquationsFunction<T>::Source {
 public:
  struct Batch {
    void operator()(std::span<const T> t, std::span<const T> y, std::span<T> dy) const {
      const std::lock_guard lock(shared->mutex_);
      shared->run().f_batch(t, y, dy);
    }
    std::shared_ptr<SharedModel> shared;
  };

  struct Jacobian {
    void operator()(const T& t, std::span<const T> y, JacobianRef<T> J) const {
      const std::lock_guard lock(shared->mutex_);
      shared->run().jacobian(t, y, J);
    }
    std::shared_ptr<SharedModel> shared;
  };

  struct Margin {
    T operator()(const T& t, std::span<const T> y) const { return shared->margin(k, t, y); }
    std::shared_ptr<SharedModel> shared;
    std::size_t k;
  };

  explicit SharedModel(Instance<T> instance) : instance_(std::move(instance)) {
    for (std::size_t k = 0; k < instance_.model->system.events.size(); ++k)
      margins_.push_back(instance_.evaluator(instance_.model->watch(k)));
    for (const Program& program : instance_.model->guards) guards_.push_back(instance_.evaluator(program));
    for (const Program& program : instance_.model->actions) actions_.push_back(instance_.evaluator(program));
  }

  void f(const T& t, std::span<const T> y, std::span<T> dy) override {
    const std::lock_guard lock(mutex_);
    run().f(t, y, dy);
  }

  [[nodiscard]] const Instance<T>& instance() const { return instance_; }

  [[nodiscard]] std::unique_ptr<detail::RunEquations<T>> for_one_run() const override {
    return std::make_unique<ModelRun<T>>(instance_);
  }

  T margin(std::size_t k, const T& t, std::span<const T> y) {
    const std::lock_guard lock(mutex_);
    margins_[k].run(t, y);
    const Trigger::Kind kind = instance_.model->system.events[k].kind;
    return kind == Trigger::Kind::equal ? margins_[k].result(0)
                                        : with_side(margins_[k].result(0), kind == Trigger::Kind::closed);
  }

  bool guard_holds(std::size_t k, const T& t, std::span<const T> y) {
    const std::lock_guard lock(mutex_);
    guards_[k].run(t, y);
    return guards_[k].result(0) != 0;
  }

  void act(std::size_t k, const T& t, std::span<T> y) {
    const std::lock_guard lock(mutex_);
    actions_[k].run(t, y);
    const std::vector<std::size_t>& changed = instance_.model->system.events[k].changed;
    for (std::size_t j = 0; j < changed.size(); ++j) y[changed[j]] = actions_[k].result(j);
  }

 private:
  ModelRun<T>& run() { return run_ ? *run_ : run_.emplace(instance_); }

  Instance<T> instance_;
  std::mutex mutex_;
  std::optional<ModelRun<T>> run_;
  std::vector<Evaluator<T>> margins_, guards_, actions_;
};

template <Real T>
Problem<T> make_problem(const Instance<T>& instance) {
  const System& system = instance.model->system;
  const std::size_t n = system.states.size();
  const auto shared = std::make_shared<SharedModel<T>>(instance);
  const Evaluator<T> constants = instance.evaluator(instance.model->constants);

  Problem<T> problem{.f = detail::EquationsFunction<T>{shared},
                     .t0 = constants.result(n + 1),
                     .t_end = constants.result(n),
                     .band = system.band};
  if (instance.has_lanes()) problem.f_batch = typename SharedModel<T>::Batch{shared};
  if (instance.model->has_jacobian()) problem.jacobian = typename SharedModel<T>::Jacobian{shared};
  if (instance.model->reordered_band()) {
    const auto& places = instance.model->jacobian().places;
    problem.sparsity = std::make_shared<const detail::Sparsity<T>>(
        detail::Sparsity<T>{{places.begin(), places.end()}, detail::radau::make_reordered_systems<T>});
  }
  for (std::size_t i = 0; i < n; ++i) {
    problem.y0.push_back(constants.result(i));
    if (system.index > 1) problem.index.push_back(system.states[i].index);
    if (!system.states[i].is_angle) continue;
    problem.period.resize(n, T(0));
    problem.period[i] = 2 * detail::pi<T>();
  }
  std::vector<typename Mass<T>::Entry> entries;
  for (const System::MassEntry& entry : system.mass)
    entries.push_back({entry.row, entry.col, constants.result(n + 2 + entries.size())});
  if (!system.is_explicit) problem.mass = Mass<T>::sparse(n, std::move(entries));

  for (std::size_t k = 0; k < system.events.size(); ++k) {
    const System::Event& event = system.events[k];
    problem.events.push_back(
        {.g = typename SharedModel<T>::Margin{shared, k},
         .direction = event.kind == Trigger::Kind::equal ? Direction::any : Direction::rising,
         .stop_after = event.stops ? 1U : 0U});
    if (event.guard != Graph::one) {
      problem.events.back().only_if = [shared, k](const T& t, std::span<const T> y) {
        return shared->guard_holds(k, t, y);
      };
    }
    if (!event.changed.empty())
      problem.events.back().action = [shared, k](const T& t, std::span<T> y) { shared->act(k, t, y); };
  }
  return problem;
}

extern template Problem<double> make_problem(const Instance<double>&);

}  // namespace odes::equations
