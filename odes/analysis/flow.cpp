#include <algorithm>
#include <cmath>
#include <memory>
#include <set>
#include <utility>

#include <odes/analysis/flow.hpp>
#include <odes/simulation/text_model.hpp>

namespace odes::analysis {
namespace {

/// The largest difference in column c, beside that column's size. NaN if it is 0 throughout.
double relative_change(const Vector& a, const Vector& b, std::size_t c, std::size_t columns) {
  double change = 0, size = 0;
  for (std::size_t k = c; k < a.size(); k += columns) {
    change = std::max(change, std::abs(a[k] - b[k]));
    size = std::max({size, std::abs(a[k]), std::abs(b[k])});
  }
  return change / size;
}

}  // namespace

void refuse(const std::string& cause) { throw simulation::Refusal(detail::refusal(cause)); }

Equations reopened(const Equations& model, const std::vector<std::string>& names) {
  std::set<std::string> seen;
  for (std::string name : names) {
    std::erase(name, ' ');
    if (!seen.insert(name).second) refuse(name + " is named twice");
  }
  return Equations::parse(model.compiled().text, model.compiled().settings, names, model.data());
}

Equations without_conditions(const Equations& model) {
  if (model.unknowns().empty()) return model;
  equations::System system = model.compiled().system;
  system.unknowns.clear();
  return Equations(std::make_shared<const equations::CompiledModel>(model.compiled(), std::move(system)));
}

std::vector<std::string> column_names(const Equations& model) {
  std::vector<std::string> names = model.names();
  for (const Equations::Column& column : model.columns()) names.push_back(column.name);
  return names;
}

Vector distinct_times(Vector times) {
  std::erase_if(times, [](double t) { return !std::isfinite(t); });
  std::ranges::sort(times);
  times.erase(std::unique(times.begin(), times.end()), times.end());
  return times;
}

std::vector<equations::Id> starts_of(const equations::System& system) {
  std::vector<equations::Id> starts;
  starts.reserve(system.states.size() + 1);
  for (const equations::System::State& state : system.states) starts.push_back(state.start);
  starts.push_back(system.t0);
  return starts;
}

Flow::Runner::Runner(const Equations& model) : equations(model) {
  const simulation::Model facts = simulation::basic_model_of(model);
  fine = simulation::Plan::flow(facts, {.t_end = facts.t0});
  sketch = simulation::Plan::sketch(facts, {.t_end = facts.t0});
}

Flow::Flow(const Equations& model, std::vector<std::size_t> columns, bool from_any_start,
           std::function<void()> poll)
    : plain_(without_conditions(model)),
      n_(model.compiled().system.states.size()),
      names_(model.compiled().open_values.size()),
      directions_(names_ + (from_any_start ? n_ : 0)),
      columns_(std::move(columns)),
      poll_(std::move(poll)),
      starts_(model.compiled(), starts_of(model.compiled().system)) {
  const equations::CompiledModel& compiled = plain_.equations.compiled();
  if (const std::optional<Equations> varied = with_variations(plain_.equations, directions_))
    varied_.emplace(*varied);
  if (varied_ && compiled.system.events.size() + compiled.system.switches.size() > 0)
    jumps_.emplace(compiled);
  std::vector<equations::Id> outputs;
  for (const std::size_t c : columns_) {
    if (c >= n_) outputs.push_back(compiled.system.columns[c - n_].value);
  }
  if (!outputs.empty()) outputs_.emplace(compiled, outputs);
}

bool Flow::set_start(const Trial& trial, Problem<double>& problem) {
  if (trial.start) {
    problem.t0 = trial.start->t;
    std::ranges::copy(trial.start->y, problem.y0.begin());
    for (std::size_t i = 0; i < n_ && problem.y0.size() > n_; ++i) problem.y0[(1 + names_ + i) * n_ + i] = 1;
    return true;
  }
  if (problem.y0.size() == n_) return true;
  starts_.set(trial.open_values);
  Vector slope(problem.y0.size());
  problem.f(problem.t0, problem.y0, slope);
  for (std::size_t d = 0; d < names_; ++d) {
    const Vector change = starts_.changes(problem.t0, problem.y0, 0, problem.y0, d);
    const double delay = change[n_];
    if (delay != 0 && !problem.mass.is_identity()) return false;
    for (std::size_t i = 0; i < n_; ++i)
      problem.y0[(1 + d) * n_ + i] = change[i] - (delay == 0 ? 0 : delay * slope[i]);
  }
  return true;
}

void Flow::record(const Row<double>& row, std::size_t number, Path& path) {
  for (std::size_t block = 0; block * n_ < row.y.size(); ++block) {
    const Values part = row.y.subspan(block * n_, n_);
    const Vector outputs = !outputs_    ? Vector()
                           : block == 0 ? outputs_->values(row.t, part)
                                        : outputs_->changes(row.t, row.y, 0, part, block - 1);
    double* to = (block == 0 ? path.values.data() : &path.slopes(0, block - 1)) + number * columns_.size();
    auto output = outputs.begin();
    for (const std::size_t c : columns_) *to++ = c < n_ ? part[c] : *output++;
  }
}

Path Flow::run(const Trial& trial, bool with_variations) {
  constexpr std::uint64_t steps_per_poll = 256;
  const Runner& runner = with_variations && varied_ ? *varied_ : plain_;
  const simulation::Plan& plan = trial.is_sketch ? runner.sketch : runner.fine;
  Path path{.values = Vector(trial.times.size() * columns_.size(), NAN),
            .error = plan.rtol,
            .slope_error = plan.rtol,
            .peaks = Vector(n_)};
  if (with_variations) path.slopes = {path.values.size(), directions_};
  const detail::Outcome no_slopes{Status::non_finite, "the sensitivities do not exist"};
  Problem<double> problem = runner.equations.problem<double>(trial.open_values);
  if (!set_start(trial, problem)) return {no_slopes};
  if (outputs_) outputs_->set(trial.open_values);

  const auto earlier =
      static_cast<std::size_t>(std::ranges::lower_bound(trial.times, problem.t0) - trial.times.begin());
  for (const bool is_backwards : {false, true}) {
    const Values times = is_backwards ? trial.times.first(earlier) : trial.times.subspan(earlier);
    if (times.empty()) continue;
    if (poll_) poll_();
    Options<double> options = plan.options<double>();
    options.max_steps = trial.most_steps;
    options.save_at.assign(times.begin(), times.end());
    if (is_backwards) std::ranges::reverse(options.save_at);
    problem.t_end = options.save_at.back();
    std::size_t rows = 0;
    options.on_row = [&](const Row<double>& row) {
      record(row, is_backwards ? earlier - 1 - rows : earlier + rows, path);
      ++rows;
    };
    const bool has_jumps = with_variations && jumps_;
    if (has_jumps) jumps_->start(trial.open_values, problem.t0, problem.y0);
    Integrator<double> integrator(problem, plan.method, std::move(options));
    while (integrator.step() && rows < times.size() && integrator.status() == Status::success) {
      for (std::size_t i = 0; i < n_; ++i)
        path.peaks[i] = std::max(path.peaks[i], std::abs(integrator.y()[i]));
      if (has_jumps && jumps_ && !jumps_->follow(integrator)) return {no_slopes};
      if (poll_ && integrator.stats().accepted % steps_per_poll == 0) poll_();
    }
    path.steps += integrator.stats().accepted;
    if (rows < times.size()) {
      path.outcome = {integrator.status() == Status::success ? Status::non_finite : integrator.status(),
                      integrator.cause()};
    }
  }
  return path;
}

/// Central, or one-sided where the other side has no run. The step follows its effect, as a value at or near
/// 0 tells nothing of its unit.
std::optional<Vector> Flow::difference(const Trial& trial, const Path& middle,
                                       const std::vector<std::size_t>& telling, std::size_t direction) {
  constexpr int most_rounds = 12;
  const double part = std::cbrt(middle.error) / 4;
  Vector values(trial.open_values.begin(), trial.open_values.end());
  Trial moved = trial;
  moved.open_values = values;
  double& x = direction >= names_ && moved.start ? moved.start->y[direction - names_] : values[direction];
  const double centre = x;
  double h = part * (centre == 0 ? 1 : std::abs(centre));
  std::optional<Vector> slopes;
  for (int round = 0; round < most_rounds; ++round) {
    const auto side = [&](double shift) {
      x = centre + shift;
      Path path = run(moved, false);
      return path.ok() ? std::pair(x, std::move(path.values)) : std::pair(centre, middle.values);
    };
    auto [high, above] = side(h);
    const auto [low, below] = side(-h);
    if (high == low) {
      if (slopes) break;
      h *= part;
      continue;
    }
    double change = 0;
    for (const std::size_t c : telling)
      change = std::fmax(change, relative_change(above, below, c, columns_.size()));
    for (std::size_t k = 0; k < above.size(); ++k) above[k] = (above[k] - below[k]) / (high - low);
    slopes = std::move(above);
    const bool is_too_long = change >= 100 * part && (centre == 0 || round > 0);
    if (telling.empty() || (!is_too_long && change > (centre == 0 ? part / 100 : 1000 * middle.error))) break;
    h *= change > 0.1 ? part : std::min(part / change, 1 / part);
  }
  return slopes;
}

Path Flow::operator()(const Trial& trial) {
  // Past so many, as where a root is taken of 0, the exact ones are not worth another try.
  constexpr int most_exact_failures = 3;
  if (!trial.needs_slopes) return run(trial, false);
  if (varied_ && exact_failures_ < most_exact_failures) {
    Path path = run(trial, true);
    bool is_finite = path.ok();
    for (std::size_t k = 0; is_finite && k < path.slopes.rows() * directions_; ++k)
      is_finite = std::isfinite(path.slopes.data()[k]) || !std::isfinite(path.values[k % path.values.size()]);
    if (is_finite) {
      exact_failures_ = 0;
      return path;
    }
  }
  Trial fine = trial;
  fine.is_sketch = false;
  Path path = run(fine, false);
  if (!path.ok()) return path;
  ++exact_failures_;
  // A column that is 0, or only rounding noise as an energy may be, changes wholly with any step.
  Trial rough = trial;
  rough.is_sketch = true;
  const Vector sketch = run(rough, false).values;
  std::vector<std::size_t> telling;
  for (std::size_t c = 0; c < columns_.size(); ++c) {
    const equations::System& system = plain_.equations.compiled().system;
    const bool is_conserved = columns_[c] >= n_ && system.columns[columns_[c] - n_].conserved;
    if (!is_conserved && relative_change(path.values, sketch, c, columns_.size()) < 1e-3)
      telling.push_back(c);
  }
  // Variables are the surer guides, where there are any.
  const auto is_derived = [&](std::size_t c) {
    return columns_[c] >= n_ || plain_.equations.is_algebraic(columns_[c]);
  };
  if (!std::ranges::all_of(telling, is_derived)) std::erase_if(telling, is_derived);
  path.is_exact = false;
  path.slope_error = 10 * std::pow(path.error, 2.0 / 3);
  path.slopes = {path.values.size(), directions_};
  for (std::size_t d = 0; d < directions_; ++d) {
    const std::optional<Vector> slopes = difference(fine, path, telling, d);
    if (!slopes) return {{Status::non_finite, "the runs on both sides of these values fail"}, path.values};
    std::ranges::copy(*slopes, path.slopes.data() + d * path.values.size());
  }
  return path;
}

}  // namespace odes::analysis
