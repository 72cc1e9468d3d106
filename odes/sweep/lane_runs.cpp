#include <bit>
#include <numbers>

#include <odes/detail/loop/row_saver.hpp>
#include <odes/detail/validate.hpp>
#include <odes/sweep/lane_runs.hpp>

namespace odes::equations {
namespace {

/// A larger model's series would not stay in the cache.
constexpr std::size_t most_variables = 100;
constexpr std::size_t most_series = 4096;
constexpr std::uint64_t steps_per_look = 64;
/// A run is given up when it has looked stiff so many times more often than not.
constexpr int most_stiff_looks = 3;

LaneProgram lane_program(const Program& program) {
  return {code_of(program, program.setup, program.code.size()),
          program.time,
          program.states.data(),
          program.states.size(),
          program.results.data(),
          program.results.size()};
}

Program screen_of(const CompiledModel& model) {
  std::vector<Id> results = model.watched;
  std::ranges::copy(model.system.switches, results.begin() + std::ssize(model.system.events));
  return model.compile(results);
}

/// Convolutions are cheap across lanes, so the quickest order is a little above TaylorStepper's. Each must
/// still be worth over two bits, or the run would look stiff.
std::size_t order_for(const Options<double>& options) {
  const double bits = std::clamp(
      -std::log2(options.rtol > 0 ? options.rtol : options.own_atol.value_or(options.atol)[0]), 12.0, 53.0);
  return static_cast<std::size_t>(std::clamp(bits / 2.25, 6.0, bits / 4 + 7));
}

/// Nothing if the request is refused, which an Integrator then explains.
std::optional<Options<double>> lane_options(const SweepTask& task, bool is_repeat, double t_end) {
  try {
    return task.plan(is_repeat, t_end, [] { return false; }).options<double>();
  } catch (const simulation::Refusal&) {
    return {};
  }
}

}  // namespace

/// The time loop's parts that find events and make rows, for one run. As their stepper, it replays the step
/// of a lane.
class LaneRuns::Events final : detail::Stepper<double> {
 public:
  Events(const Instance<double>& instance, ModelRun<double>& equations,
         const detail::Expansion<double>& series)
      : series_(series),
        problem_(bound(make_problem(instance), equations)),
        task_{problem_, options_, {}, &equations},
        step(problem_, *this),
        finder(task_, record) {}

  /// Returns false if the options are not valid.
  bool start_rows(Options<double> options, double t_end) {
    row_options_ = std::move(options);
    const Problem<double> span{.y0 = problem_.y0, .t0 = problem_.t0, .t_end = t_end};
    if (!detail::check_output(span, row_options_).ok() || !(row_options_.save_interval.value_or(1) > 0))
      return false;
    rows.emplace(detail::Task<double>{span, row_options_}, record).catch_up(step.end());
    return true;
  }

  /// Returns false at a row that is not finite.
  bool catch_up_rows(bool has_stopped = false) {
    if (!rows) return true;
    if (!rows->catch_up(step)) return false;
    if (has_stopped) rows->stop_at(step.end());
    return true;
  }

 private:
  static Problem<double> bound(Problem<double> problem, ModelRun<double>& equations) {
    equations.bind(problem);
    problem.t_end = detail::infinity<double>();
    return problem;
  }

  detail::Attempt attempt(const detail::Point<double>& /*from*/, const detail::Stride<double>& stride,
                          std::span<double> change) override {
    h_ = stride.h;
    polynomial(1, change);
    return {};
  }

  void polynomial(const double& theta, std::span<double> change) override {
    const double s = theta * h_ / series_.scale;
    for (std::size_t i = 0; i < change.size(); ++i) {
      const std::span<const double> terms = series_.of(i);
      double sum = 0;
      for (std::size_t k = series_.order; k > 0; --k) sum = (sum + terms[k]) * s;
      change[i] = sum;
    }
  }

  [[nodiscard]] std::size_t degree() const override { return series_.order; }
  void outline(detail::Outline& outline) const override { series_.outline(h_, outline); }

  const detail::Expansion<double>& series_;
  double h_ = 0;
  Problem<double> problem_;
  Options<double> options_, row_options_;
  detail::Task<double> task_;

 public:
  detail::Record<double> record;
  detail::CurrentStep<double> step;
  detail::EventFinder<double> finder;
  std::optional<detail::RowSaver<double>> rows;
};

struct LaneRuns::Lane {
  SweepJob job;
  std::uint64_t first_step = 0;
  std::uint64_t next_look = 0;
  int stiff_looks = 0;
  std::optional<ModelRun<double>> equations;
  /// Made when the run first comes near an event, unless it has switches or rows.
  std::unique_ptr<Events> events;
};

bool LaneRuns::can_serve(const SweepTask& task) {
  const CompiledModel& model = task.model.compiled();
  return task.may_use_series() && lane_options(task, false, task.facts.t0 + 1) &&
         model.system.states.size() <= most_variables &&
         model.f.largest_matrix <= LaneEvaluator::largest_matrix &&
         model.recurrences().roles.size() <= most_series;
}

LaneRuns::LaneRuns(const SweepTask& task)
    : task_(task),
      model_(task.model.compiled()),
      rules_(model_.recurrences()),
      kernel_(lufac::simd::dispatch([](auto isa) { return lane_step_kernel<isa()>(); })),
      log2_width_(std::countr_zero(kernel_.width)),
      screen_(screen_of(model_)),
      lanes_(capacity()),
      point_(0, std::vector<double>(model_.system.states.size())),
      first_sizes_(detail::rates_of<double>({}, point_.y.size())),
      sizes_(point_.y) {
  std::vector<double> periods;
  for (const System::State& state : model_.system.states) {
    is_angle_.push_back(state.is_angle ? 1 : 0);
    families_.push_back(std::min<std::size_t>(state.family, sizes_.size()));
    periods.push_back(state.is_angle ? 2 * std::numbers::pi : 0);
  }
  job_.n = periods.size();
  sum_.emplace(periods, job_.n);
  job_.order = series_.order = order_for(*lane_options(task, false, task.facts.t0 + 1));
  series_.coefficients.resize(job_.n * (job_.order + 1));
  job_.is_angle = is_angle_.data();
  job_.families = families_.data();
  job_.features = model_.system.features.data();
  job_.feature_count = model_.system.features.size();
  job_.constant_terms = lane_program(rules_.constant_terms);
  job_.screen = lane_program(screen_);
  job_.margin_count = model_.system.events.size();
  lay_out_rows();
  lane_rules_.emplace(rules_, capacity(), job_);
}

LaneRuns::~LaneRuns() = default;

void LaneRuns::lay_out_rows() {
  LaneRows& rows = job_.rows;
  rows.all = LaneRows::count;
  const auto next = [&](std::size_t count) { return std::exchange(rows.all, rows.all + count); };
  for (std::size_t* const row :
       {&rows.y, &rows.carry, &rows.turns, &rows.y_before, &rows.carry_before, &rows.turns_before,
        &rows.allowed, &rows.slope, &rows.peaks, &rows.first_sizes, &rows.sizes})
    *row = next(job_.n);
  rows.registers = next(rules_.constant_terms.registers);
  rows.swaps = next(rules_.constant_terms.swaps);
  rows.branches = next(model_.system.switches.size());
  rows.ranges = next(2 * screen_.registers);
  memory_.assign(rows.all * capacity(), 0);
  job_.memory = memory_.data();
}

std::size_t LaneRuns::busy() const { return static_cast<std::size_t>(std::popcount(busy_)); }

void LaneRuns::write(std::size_t lane, std::size_t first_row, std::span<const double> values) {
  for (std::size_t k = 0; k < values.size(); ++k) cell(lane, first_row + k) = values[k];
  changed_ |= 1U << lane;
}

void LaneRuns::write(std::size_t lane, const detail::Point<double>& point) {
  cell(lane, LaneRows::t) = point.t;
  write(lane, job_.rows.y, point.y);
  write(lane, job_.rows.carry, point.carry);
  write(lane, job_.rows.turns, point.turns);
}

/// All but the time.
void LaneRuns::read(std::size_t lane, std::size_t y_row, detail::Point<double>& point) {
  for (std::size_t i = 0; i < job_.n; ++i) {
    point.y[i] = cell(lane, y_row + i);
    point.carry[i] = cell(lane, y_row + job_.n + i);
    point.turns[i] = cell(lane, y_row + 2 * job_.n + i);
    point.unwrapped[i] = point.y[i] + point.turns[i] * 2 * std::numbers::pi;
  }
}

void LaneRuns::read_series(std::size_t lane) {
  series_.scale = cell(lane, LaneRows::last_scale);
  for (std::size_t k = 0; k < series_.coefficients.size(); ++k)
    series_.coefficients[k] = lane_rules_->coefficients()[k * capacity() + lane];
}

bool LaneRuns::raise_size(std::size_t lane, std::size_t i, double size) {
  double& shared = cell(lane, job_.rows.sizes + std::min(families_[i], i));
  return size > 2 * std::exchange(shared, std::max(shared, size));
}

void LaneRuns::choose_branches(std::size_t lane, const detail::Point<double>& point) {
  ModelRun<double>& equations = *lanes_[lane].equations;
  if (equations.choose_branches(point.t, point.unwrapped))
    write(lane, job_.rows.branches, {equations.held(), model_.system.switches.size()});
}

bool LaneRuns::start(SweepJob job) {
  const auto lane = static_cast<std::size_t>(std::countr_one(busy_));
  const Instance<double> instance = task_.instance(job);
  const Evaluator<double> constants = instance.evaluator(model_.constants);
  const double t_end = task_.end_of_run(constants.result(job_.n));
  const double t0 = constants.result(job_.n + 1);
  for (std::size_t i = 0; i < job_.n; ++i) point_.y[i] = constants.result(i);
  task_.nudge(job, point_.y);
  // Lanes go only forwards.
  if (!(t_end > t0 && std::isfinite(t_end - t0) && detail::all_finite<double>(point_.y))) return false;
  auto& [planned_end, options] = plans_[job.is_repeat ? 1 : 0];
  if (std::exchange(planned_end, t_end) != t_end) options = lane_options(task_, job.is_repeat, t_end);
  if (!options) return false;

  point_.t = t0;
  point_.unwrapped = point_.y;
  for (auto* const part : {&point_.carry, &point_.turns}) std::fill(part->begin(), part->end(), 0);
  sum_->reduce(point_);

  Lane& run = lanes_[lane];
  run.events.reset();
  if (!run.equations.emplace(instance).check_mass_matrices(t0, point_.unwrapped, false).ok() ||
      !run.equations->check_tables(t0, point_.unwrapped).ok())
    return false;
  run.job = job;
  run.first_step = steps_;
  run.next_look = steps_ + 4 * steps_per_look;
  run.stiff_looks = 0;
  if (!model_.system.switches.empty() || task_.keeps_rows(job))
    run.events = std::make_unique<Events>(instance, *run.equations, series_);
  if (task_.keeps_rows(job) && !start_rows(lane, t_end)) return false;
  if (!model_.system.switches.empty()) choose_branches(lane, point_);

  write(lane, point_);
  const Evaluator<double> terms = instance.evaluator(rules_.constant_terms);
  write(lane, job_.rows.registers, terms.registers());
  for (std::size_t k = 0; k < terms.swaps().size(); ++k)
    cell(lane, job_.rows.swaps + k) = static_cast<double>(terms.swaps()[k]);
  const Evaluator<double> screen = instance.evaluator(screen_);
  for (std::size_t k = 0; k < screen_.registers; ++k)
    cell(lane, job_.rows.ranges + 2 * k) = screen.registers()[k];

  const auto f = [&](double t, std::span<const double> y, std::span<double> dy) {
    run.equations->f(t, y, dy);
  };
  std::ranges::transform(point_.y, sizes_.begin(), [](double y) { return std::abs(y); });
  write(lane, job_.rows.peaks, sizes_);
  const double quick_time = first_sizes_.find(f, t0, point_.y, t_end - t0, sizes_);
  write(lane, job_.rows.first_sizes, sizes_);
  for (std::size_t i = 0; i < job_.n; ++i) cell(lane, job_.rows.sizes + i) = detail::least_size<double>();

  cell(lane, LaneRows::t_end) = t_end;
  cell(lane, LaneRows::ceiling) = cell(lane, LaneRows::longest) = t_end - t0;
  cell(lane, LaneRows::scale) = quick_time;
  cell(lane, LaneRows::rtol) = options->rtol;
  cell(lane, LaneRows::atol) = options->atol[0];
  cell(lane, LaneRows::own_atol) =
      options->own_atol ? std::ranges::min(options->own_atol->values()) : INFINITY;
  busy_ |= 1U << lane;
  watched_ &= ~(1U << lane);
  return true;
}

bool LaneRuns::start_rows(std::size_t lane, double t_end) {
  Options<double> options;
  try {
    task_.ask_for_rows(lanes_[lane].job, point_.t, t_end, options);
  } catch (const simulation::Refusal&) {
    return false;
  }
  return !options.on_row || lanes_[lane].events->start_rows(std::move(options), t_end);
}

bool LaneRuns::is_row_due(std::size_t lane) {
  const Events* const events = lanes_[lane].events.get();
  return events != nullptr && events->rows && events->rows->is_due(cell(lane, LaneRows::t));
}

void LaneRuns::advance(std::vector<SweepJob>& finished, std::vector<SweepJob>& given_up) {
  for (const std::uint64_t pause = steps_ + 256;
       busy_ != 0 && steps_ < pause && finished.empty() && given_up.empty();) {
    const LaneNews news = kernel_.step(job_, std::exchange(changed_, 0));
    ++steps_;
    std::uint32_t due = news.at_end | news.eventful | news.in_trouble | watched_;
    for (std::size_t lane = 0; lane < lanes_.size(); ++lane)
      due |= lanes_[lane].next_look == steps_ || is_row_due(lane) ? 1U << lane : 0U;
    for (due &= busy_; due != 0; due &= due - 1) {
      const auto lane = static_cast<std::size_t>(std::countr_zero(due));
      const Fate fate = follow_up(lane, news);
      if (fate == Fate::goes_on) continue;
      if (fate != Fate::given_up) record_end(lane, fate == Fate::stopped ? Status::stopped : Status::success);
      (fate == Fate::given_up ? given_up : finished).push_back(lanes_[lane].job);
      busy_ &= ~(1U << lane);
      cell(lane, LaneRows::scale) = 0;  // which brings the lane to rest
    }
  }
}

LaneRuns::Fate LaneRuns::follow_up(std::size_t lane, LaneNews news) {
  const std::uint32_t bit = 1U << lane;
  if (lanes_[lane].next_look == steps_ && is_hopeless(lane)) return Fate::given_up;
  if ((news.in_trouble & bit) != 0) return allow_for_noise(lane) ? Fate::goes_on : Fate::given_up;
  if (((news.eventful | watched_) & bit) != 0 && cell(lane, LaneRows::t) > cell(lane, LaneRows::t_before)) {
    if (const Fate fate = find_events(lane); fate != Fate::goes_on) return fate;
  } else if (is_row_due(lane)) {
    // Nothing is written back, so asking for rows changes no bit of the run.
    Events& events = *lanes_[lane].events;
    if (!replay_step(lane, false) || !events.catch_up_rows()) return Fate::given_up;
  }
  return cell(lane, LaneRows::t) == cell(lane, LaneRows::t_end) ? Fate::at_end : Fate::goes_on;
}

void LaneRuns::take_step_back(std::size_t lane, double longest) {
  point_.t = cell(lane, LaneRows::t_before);
  read(lane, job_.rows.y_before, point_);
  write(lane, point_);
  cell(lane, LaneRows::longest) = longest;
}

/// A variable that is small beside its terms, as in a slight swing about a balance, may miss the equations
/// by their rounding alone. Returns whether the step is worth trying again, with that allowed for.
bool LaneRuns::allow_for_noise(std::size_t lane) {
  constexpr std::uint64_t steps_of_a_start = 24;  // in which a first slope may be terms that cancel
  constexpr double most_terms_over_peak = 1e6;    // beyond which the allowance would have to follow them
  const double t = cell(lane, LaneRows::t), h = t - cell(lane, LaneRows::t_before);
  if (task_.options.atol) return false;
  read(lane, job_.rows.y, point_);
  for (std::size_t i = 0; i < job_.n; ++i) point_.carry[i] = std::abs(point_.y[i]);
  lanes_[lane].equations->lookout().terms_of_f(t, point_.y, point_.carry, sizes_);
  bool has_grown = false;
  for (std::size_t i = 0; i < job_.n; ++i) {
    const double peak = std::max(cell(lane, job_.rows.peaks + i), std::abs(point_.y[i]));
    const double size = detail::noise_margin(cell(lane, LaneRows::rtol)) * std::abs(h) * sizes_[i] *
                        equations::rounding_unit / cell(lane, LaneRows::own_atol);
    if (std::abs(h) * sizes_[i] <= most_terms_over_peak * peak) {
      has_grown |= raise_size(lane, i, size);
    } else if (steps_ - lanes_[lane].first_step <= steps_of_a_start) {
      double& first = cell(lane, job_.rows.first_sizes + i);
      has_grown |= size > 2 * std::exchange(first, std::max(first, size));
    }
  }
  take_step_back(lane, h);
  return has_grown;
}

bool LaneRuns::replay_step(std::size_t lane, bool is_for_events) {
  Events& events = *lanes_[lane].events;
  detail::Point<double>& point = events.step.end();
  // A watched lane stands where the events left it.
  if ((watched_ >> lane & 1) == 0) {
    point.t = cell(lane, LaneRows::t_before);
    read(lane, job_.rows.y_before, point);
  }
  read_series(lane);
  const double t_next = cell(lane, LaneRows::t);
  if ((is_for_events && !events.finder.start(point).ok()) ||
      events.step.attempt({t_next - point.t, t_next}).status != Status::success)
    return false;
  events.step.accept();
  return true;
}

LaneRuns::Fate LaneRuns::find_events(std::size_t lane) {
  Lane& run = lanes_[lane];
  if (!run.events) run.events = std::make_unique<Events>(task_.instance(run.job), *run.equations, series_);
  if (!replay_step(lane, true)) return Fate::given_up;
  Events& events = *run.events;
  const detail::Point<double>& point = events.step.end();
  const double t_next = point.t;
  detail::Lookout& lookout = run.equations->lookout();
  events.step.show_to(lookout);
  if (const detail::TamePart tame = lookout.tame_part(); tame.theta < 1) {
    const double t = events.step.t_start(), longest = std::min(tame.theta, 0.98) * (t_next - t);
    events.step.cut(t);
    take_step_back(lane, longest);
    return tame.pole || longest < 64 * detail::shortest_step(t) ? Fate::given_up : Fate::goes_on;
  }
  const detail::Outcome outcome = events.finder.search(events.step);
  if (!events.catch_up_rows(outcome.status == Status::stopped)) return Fate::given_up;
  const bool acts = events.finder.must_act();
  if (!model_.system.switches.empty() && run.equations->held() == nullptr) return Fate::given_up;
  if (acts && events.finder.hit_only_switches() && !run.equations->check_jumps(point.t, point.unwrapped).ok())
    return Fate::given_up;
  if (!outcome.ok() || (acts && !events.finder.act(events.step).ok())) return Fate::given_up;
  if (!task_.keeps_events(run.job)) events.record.events.clear();

  write(lane, point);
  if (acts) {
    if (!run.equations->check_tables(point.t, point.unwrapped).ok()) return Fate::given_up;
    choose_branches(lane, point);
    cell(lane, LaneRows::longest) = events.finder.longest_next_step();
  }
  watched_ = (watched_ & ~(1U << lane)) | (acts || events.finder.is_on_a_root() ? 1U << lane : 0U);
  return outcome.status == Status::stopped ? Fate::stopped : Fate::goes_on;
}

/// Whether the run is stiff, or has passed the limit on steps.
bool LaneRuns::is_hopeless(std::size_t lane) {
  Lane& run = lanes_[lane];
  read_series(lane);
  for (std::size_t i = 0; i < job_.n; ++i) point_.y[i] = cell(lane, job_.rows.allowed + i);
  const double stretch = std::log2(cell(lane, LaneRows::scale) / series_.scale);
  run.stiff_looks =
      std::max(run.stiff_looks + (detail::looks_stiff<double>(series_, point_.y, stretch) ? 1 : -1), 0);
  run.next_look = steps_ + (run.stiff_looks > 0 ? 1 : 4) * steps_per_look;
  run.job.is_stiff = run.stiff_looks > most_stiff_looks;
  return run.job.is_stiff || steps_ - run.first_step > detail::step_limit(Options<double>{});
}

void LaneRuns::record_end(std::size_t lane, Status status) {
  Lane& run = lanes_[lane];
  read(lane, job_.rows.y, point_);
  task_.record_end(run.job, {status}, {cell(lane, LaneRows::t), point_.unwrapped, point_.y});
  if (!run.job.is_repeat && (task_.options.nudge || task_.options.atol)) {
    run.job.entry->peaks.resize(job_.n);
    for (std::size_t i = 0; i < job_.n; ++i)
      run.job.entry->peaks[i] = std::max(cell(lane, job_.rows.peaks + i), std::abs(point_.y[i]));
  }
  if (run.events) run.job.result().events = std::move(run.events->record.events);
}

}  // namespace odes::equations
