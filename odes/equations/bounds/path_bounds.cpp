#include <odes/equations/bounds/path_bounds.hpp>

namespace odes::equations {

Bound Path::time_over(Interval theta) const { return Bound(outline.t + outline.h * theta, outline.h); }

/// Taylor's theorem about the middle, with a bound on the second derivative.
Bound Path::state_over(std::size_t i, Interval theta) const {
  const std::span<const double> c = outline.of(i);
  const double middle = theta.middle(), radius = theta.width() / 2;
  double value = 0, slope = 0, size = 0, steepness = 0, half_bend = 0;
  for (std::size_t k = c.size(); k-- > 0;) {
    slope = slope * middle + value;
    value = value * middle + c[k];
    half_bend = half_bend * theta.high + steepness;
    steepness = steepness * theta.high + size;
    size = size * theta.high + std::abs(c[k]);
  }
  const double rounding = steepness > 0 && radius > 0 ? rounding_unit * size : 0;
  return Bound(Interval::around(value, (std::abs(slope) + half_bend * radius) * radius + rounding),
               Interval::around(slope, 2 * half_bend * radius));
}

const Bound& Path::over(Bounder& program, Interval theta) const {
  program.run(
      time_over(theta), [&](std::size_t i) { return state_over(i, theta); }, held());
  return program.result(0);
}

const Bound& Path::at(Bounder& program, double theta) const {
  const auto state = [&](std::size_t i) {
    const double y = state_over(i, theta).value.low;
    return Bound::rounded(y, std::max(std::abs(y), std::abs(outline.of(i)[0])));
  };
  program.run(Bound::rounded(outline.t + outline.h * theta), state, held());
  return program.result(0);
}

bool halve_until_settled(const Path& path, Bounder& program, const std::size_t& budget,
                         const std::function<Verdict(const Piece&)>& judge) {
  constexpr double off_centre = 0.47;  // so that a periodic expression is not always met in the same phase
  constexpr double finest = 1e-30;
  struct Waiting {
    Interval theta;
    bool was_noise;
  };
  const double start = std::abs(path.outline.t / path.outline.h);
  std::vector<Waiting> waiting{{{0, 1}, false}};
  for (std::size_t count = 0; !waiting.empty(); ++count) {
    if (count > budget) return false;
    const auto [theta, was_noise] = waiting.back();
    waiting.pop_back();
    const double cut = theta.low + off_centre * theta.width();
    Bound bound = path.over(program, theta);
    const Bound inside = path.at(program, cut);
    if (bound.is_smooth() && !inside.value.is_empty()) {  // the mean value theorem
      const Interval near = inside.value + inside.slope + bound.slope * (theta - cut);
      bound.value = {std::max(bound.value.low, near.low), std::min(bound.value.high, near.high)};
    }
    const bool is_noise = bound.is_smooth() && inside.value.most() <= 2 * inside.noise();
    const bool is_least = (is_noise && was_noise) ||
                          theta.width() <= std::max(4 * rounding_unit * (start + theta.high), finest);
    const Verdict verdict = judge({theta, bound, is_least});
    if (verdict == Verdict::enough) break;
    if (verdict == Verdict::next || is_least) continue;
    waiting.push_back({{cut, theta.high}, is_noise});
    waiting.push_back({{theta.low, cut}, is_noise});
  }
  return true;
}

}  // namespace odes::equations
