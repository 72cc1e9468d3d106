#include "homework/tools/run/figures/follower.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

#include "homework/io/output/plot/figure.hpp"

namespace homework {
namespace {

void drop_every_other(std::vector<double>& values) {
  for (std::size_t k = 0; 2 * k < values.size(); ++k) values[k] = values[2 * k];
  values.resize((values.size() + 1) / 2);
}

}  // namespace

Follower::Follower(std::vector<std::string> names, Values values, double span, std::size_t most_points,
                   bool may_jump)
    : values_(std::move(values)),
      span_(span),
      most_points_(most_points),
      jumps_(may_jump ? names.size() : 0),
      pending_jumps_(jumps_.size()) {
  trace_.columns.resize(names.size());
  trace_.names = std::move(names);
}

void Follower::add(const odes::Step<double>& step) {
  if (!jumps_.empty() && !last_row_.empty()) {
    const std::vector<double> first = values_(step.t_start(), step.polynomial_at(step.t_start()));
    for (std::size_t i = 0; i < first.size(); ++i)
      pending_jumps_[i] = std::fmax(pending_jumps_[i], std::abs(first[i] - last_row_[i]));
  }
  // A column may swing many times in a step that the variables find easy.
  constexpr double least_per_step = 16;
  const double least_points = static_cast<double>(most_points_) / 5;
  // Steps may repeat with the motion. An odd count and a jitter keep the thinned points from doing so too.
  const std::size_t per_step =
      static_cast<std::size_t>(
          std::max(least_per_step, least_points * std::abs(step.t() - step.t_start()) / span_)) |
      1;
  for (; next_ < per_step; next_ += stride_) {
    jitter_ = std::remainder(jitter_ + std::numbers::phi, 1.0);
    const double place = static_cast<double>(next_) + (next_ == 0 || next_ + 1 == per_step ? 0 : jitter_);
    const double t = std::lerp(step.t_start(), step.t(), place / static_cast<double>(per_step - 1));
    add_point(t, values_(t, step.polynomial_at(t)));
  }
  next_ -= per_step;
  last_time_ = step.t();
  last_row_ = values_(step.t(), step.polynomial_at(step.t()));
  if (trace_.t.size() >= most_points_) thin_out();
}

void Follower::add_point(double t, const std::vector<double>& row) {
  trace_.add(t, row);
  for (std::size_t i = 0; i < jumps_.size(); ++i) jumps_[i].push_back(std::exchange(pending_jumps_[i], 0));
}

void Follower::thin_out() {
  stride_ *= 2;
  drop_every_other(trace_.t);
  std::ranges::for_each(trace_.columns, drop_every_other);
  for (std::size_t i = 0; i < jumps_.size(); ++i) {
    std::vector<double>& jumps = jumps_[i];
    for (std::size_t k = 1; k < jumps.size(); k += 2) {
      double& heir = k + 1 < jumps.size() ? jumps[k + 1] : pending_jumps_[i];
      heir = std::max(heir, jumps[k]);
    }
    drop_every_other(jumps);
  }
}

void Follower::cut_blow_up() {
  const std::vector<double>& t = trace_.t;
  const auto is_early = [&](double time) {
    return std::abs(time - t[0]) <= 0.99 * std::abs(t.back() - t[0]);
  };
  const std::ptrdiff_t early = std::ranges::partition_point(t, is_early) - t.begin();
  std::ptrdiff_t kept = std::ssize(t);
  for (const std::vector<double>& column : trace_.columns) {
    const Range usual = range_of({column.begin(), column.begin() + early});
    if (!(usual.length() > 0)) continue;
    const Range scale = at_least(usual, 3 * usual.length());
    kept = std::find_if(column.begin() + early, column.begin() + kept,
                        [&](double value) { return value < scale.min || value > scale.max; }) -
           column.begin();
  }
  trace_.t.resize(static_cast<std::size_t>(kept));
  for (std::vector<double>& column : trace_.columns) column.resize(trace_.t.size());
}

Trace Follower::broken_at_jumps() const {
  std::vector<double> visible;
  for (const std::vector<double>& column : trace_.columns) {
    const Range range = range_of(column);
    visible.push_back(std::max(range.length() / 200, 1e-9 * std::abs(range.max)));
  }
  Trace broken{.t = {}, .names = trace_.names, .columns = std::vector<std::vector<double>>(visible.size())};
  std::vector<double> row(visible.size());
  for (std::size_t k = 0; k < trace_.t.size(); ++k) {
    bool breaks = false;
    for (std::size_t i = 0; i < row.size(); ++i) {
      if (!(jumps_[i][k] > visible[i])) continue;
      row[i] = NAN;
      breaks = true;
    }
    if (breaks && k > 0) broken.add(trace_.t[k - 1], row);
    for (std::size_t i = 0; i < row.size(); ++i) row[i] = trace_.columns[i][k];
    broken.add(trace_.t[k], row);
  }
  return broken;
}

Trace Follower::finish(bool has_failed) && {
  if (trace_.t.empty()) return {};
  add_point(last_time_, last_row_);
  if (has_failed) cut_blow_up();
  return jumps_.empty() ? std::move(trace_) : broken_at_jumps();
}

bool is_scattered(const std::vector<double>& values) {
  constexpr std::size_t many = 5000;
  const double range = range_of(values).length();
  // Points are then typically over a sixteenth of their range from their neighbours. A break counts as a
  // quarter.
  double squares = 0;
  for (std::size_t k = 1; k < values.size(); ++k)
    squares += std::pow(std::fmin(std::abs(values[k] - values[k - 1]) / range, 0.25), 2);
  return values.size() >= many && range > 0 && squares > static_cast<double>(values.size()) / 256;
}

}  // namespace homework
