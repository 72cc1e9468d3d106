#include <algorithm>
#include <cmath>
#include <numbers>
#include <string>

#include <lufac/detail/reflector.hpp>
#include <odes/analysis/measurements.hpp>

namespace odes::analysis {
namespace {

constexpr double whole_turn = 2 * std::numbers::pi;

/// Of each column of the request, among the model's.
std::vector<std::size_t> places_in(const Equations& model, const FitRequest& request) {
  const std::vector<std::string> names = column_names(model);
  std::vector<std::size_t> places;
  for (const FitRequest::Column& column : request.columns) {
    const auto found = std::ranges::find(names, column.name);
    if (found == names.end()) {
      refuse("the model has no variable or output " + column.name +
             equations::suggestion(column.name, {names.begin(), names.end()},
                                   "add output " + column.name + " = ..."));
    }
    places.push_back(static_cast<std::size_t>(found - names.begin()));
  }
  return places;
}

void add_points(const FitRequest& request, std::size_t c, std::vector<Measurements::Point>& points) {
  const auto& [name, values, sigmas] = request.columns[c];
  if (values.size() != request.t.size() || (sigmas.size() > 1 && sigmas.size() != values.size()))
    refuse(name + " and its sigmas need a value for each of the " + std::to_string(request.t.size()) +
           " times");
  for (std::size_t k = 0; k < values.size(); ++k) {
    if (std::isnan(values[k])) continue;
    const double t = request.t[k], sigma = sigmas.empty() ? 1 : sigmas[sigmas.size() == 1 ? 0 : k];
    if (!std::isfinite(t))
      refuse("row " + std::to_string(k + 1) + " has a value of " + name + ", but no time");
    if (std::isinf(values[k])) refuse(name + " is infinite at t = " + detail::show(t));
    if (!(sigma > 0 && std::isfinite(sigma)))
      refuse("the sigma of " + name + " must be positive, but is " + detail::show(sigma) +
             " at t = " + detail::show(t));
    points.push_back({t, values[k], 1 / sigma, c});
  }
}

double spread_of(std::span<const Measurements::Point> points) {
  double sum = 0, weights = 0;
  for (const Measurements::Point& point : points) {
    sum += std::pow(point.weight / points[0].weight, 2) * (point.value - points[0].value);
    weights += std::pow(point.weight / points[0].weight, 2);
  }
  Vector about_mean, about_zero;
  for (const Measurements::Point& point : points) {
    about_mean.push_back(point.weight * (point.value - points[0].value - sum / weights));
    about_zero.push_back(point.weight * point.value);
  }
  const double length = lufac::detail::norm2(about_mean);
  return (length > 0 ? length : lufac::detail::norm2(about_zero)) /
         std::sqrt(std::max(1.0, static_cast<double>(points.size())));
}

/// Whether the values lie within a turn, and leap across most of it. They are in the order of time.
bool looks_wrapped(std::span<const Measurements::Point> points) {
  double leap = 0, least = HUGE_VAL, most = -HUGE_VAL;
  for (std::size_t k = 0; k < points.size(); ++k) {
    if (k > 0) leap = std::max(leap, std::abs(points[k].value - points[k - 1].value));
    least = std::min(least, points[k].value);
    most = std::max(most, points[k].value);
  }
  return leap > 0.75 * whole_turn && most - least < 1.1 * whole_turn;
}

}  // namespace

Measurements::Measurements(const Equations& model, const FitRequest& request)
    : guess_(model.compiled().open_values),
      width_(request.columns.size()),
      cost_(20 + model.compiled().f.code.size()),
      flow_(model, places_in(model, request), false, request.poll) {
  const std::vector<std::size_t> places = places_in(model, request);
  for (std::size_t c = 0; c < width_; ++c) {
    const std::size_t first = points_.size();
    add_points(request, c, points_);
    const std::span own = std::span(points_).subspan(first);
    std::ranges::stable_sort(own, {}, &Point::t);
    const bool is_angle = places[c] < model.compiled().system.states.size() && model.is_angle(places[c]);
    columns_.push_back({is_angle && looks_wrapped(own), spread_of(own)});
  }
  const double t0 = model.problem<double>().t0;
  std::ranges::stable_sort(points_, {}, [t0](const Point& point) { return std::abs(point.t - t0); });
  for (std::size_t j = 0; j < guess_.size(); ++j)
    guess_[j] = std::clamp(guess_[j], request.free[j].lower, request.free[j].upper);
}

Path Measurements::run(Values x, const View& view, bool needs_slopes) {
  // A trial that takes far longer than the runs so far has strayed, and is given up.
  constexpr std::uint64_t most_steps = 1'000'000, spare_steps = 300, growth = 15;
  times_.clear();
  for (const Point& point : std::span(points_).first(view.count)) times_.push_back(point.t);
  times_ = distinct_times(std::move(times_));
  const bool is_trial = runs > 0 && needs_slopes;
  Path path = flow_(
      {.open_values = x,
       .times = times_,
       .needs_slopes = needs_slopes,
       .is_sketch = view.is_sketch,
       .most_steps = is_trial ? std::min(most_steps, spare_steps + growth * usual_steps_) : most_steps});
  ++runs;
  work += (path.steps + times_.size() / 100 + 1) * cost_ * (needs_slopes ? 1 + x.size() : 1);
  if (!path.ok()) failure = path.outcome;
  if (path.ok()) usual_steps_ = std::max(is_trial ? usual_steps_ : 0, path.steps);
  return path;
}

std::size_t Measurements::place_of(double t, std::size_t column) const {
  return static_cast<std::size_t>(std::ranges::lower_bound(times_, t) - times_.begin()) * width_ + column;
}

double Measurements::miss(double model, double value, std::size_t column) const {
  return columns_[column].is_wrapped ? std::remainder(model - value, whole_turn) : model - value;
}

double Measurements::weight(const Point& point, const View& view) const {
  const double spread = columns_[point.column].spread;
  return !view.is_levelled ? point.weight : spread > 0 ? point.weight / spread : 0;
}

Vector Measurements::misses(Values x, const View& view) {
  const Path path = run(x, view, false);
  Vector r;
  for (const Point& point : std::span(points_).first(view.count))
    r.push_back(weight(point, view) *
                miss(path.values[place_of(point.t, point.column)], point.value, point.column));
  return r;
}

std::optional<Residuals> Measurements::residuals(Values x, const View& view) {
  const Path path = run(x, view, true);
  if (!path.ok()) return {};
  is_exact = path.is_exact;
  Residuals result{.r = Vector(view.count),
                   .J = {view.count, x.size()},
                   .rank_tolerance = std::clamp(1000 * path.slope_error, 1e-10, path.is_exact ? 1e-8 : 1e-6)};
  Vector sizes(view.count);
  for (std::size_t i = 0; i < view.count; ++i) {
    const Point& point = points_[i];
    const std::size_t place = place_of(point.t, point.column);
    const double factor = weight(point, view);
    result.r[i] = factor * miss(path.values[place], point.value, point.column);
    sizes[i] = factor * path.values[place];
    for (std::size_t j = 0; j < x.size(); ++j) result.J(i, j) = factor * path.slopes(place, j);
    if (std::isfinite(result.r[i])) continue;
    failure = {Status::non_finite, "an output is NaN or infinite at t = " + detail::show(point.t)};
    return {};
  }
  const double size = lufac::detail::norm2(sizes);
  result.noise = path.error * size;
  // What cancels from the equations, as a pendulum's mass does, leaves a column of rounding errors.
  for (std::size_t j = 0; j < x.size(); ++j) {
    const std::span column(result.J.data() + j * view.count, view.count);
    const double effect = lufac::detail::norm2(column) * std::max(std::abs(guess_[j]), std::abs(x[j]));
    if (!std::isfinite(effect)) return {};
    if (guess_[j] != 0 && effect <= (path.is_exact ? 1e-13 : path.slope_error) * size)
      std::ranges::fill(column, 0.0);
  }
  return result;
}

std::vector<Vector> Measurements::model_at(Values x, const FitRequest& request) {
  times_ = distinct_times(request.t);
  const Path path = flow_({.open_values = x, .times = times_, .needs_slopes = false});
  std::vector<Vector> model(width_);
  for (std::size_t c = 0; c < width_; ++c) {
    for (std::size_t k = 0; k < request.t.size(); ++k) {
      const double y = std::isfinite(request.t[k]) ? path.values[place_of(request.t[k], c)] : NAN;
      const double value = request.columns[c].values[k];
      model[c].push_back(columns_[c].is_wrapped && !std::isnan(value) ? value + miss(y, value, c) : y);
    }
  }
  return model;
}

}  // namespace odes::analysis
