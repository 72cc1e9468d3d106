#include <odes/equations/bounds/tameness.hpp>

namespace odes::equations {
namespace {

using FeatureKind = Feature::Kind;

Interval clamped(Interval x, double range) {
  return {std::clamp(x.low, -range, range), std::clamp(x.high, -range, range)};
}

/// The logarithm of what the operand does to f, where its humps matter.
Interval height(FeatureKind kind, Interval operand) {
  if (kind == FeatureKind::transition) return 0;
  if (kind == FeatureKind::radicand) operand = {std::max(operand.low, 0.0), std::max(operand.high, 0.0)};
  if (!dips(kind)) return clamped(operand, exponent_range);
  return -denominator_weight * clamped(bound(Op::log, {operand.least(), operand.most()}), exponent_range);
}

/// Where it stands in the range that a step may not cross.
Interval place(FeatureKind kind, Interval operand) {
  return kind == FeatureKind::exponent || kind == FeatureKind::transition ? clamped(operand, transition_range)
                                                                          : 0;
}

/// The step's tangent at a point. On it a zero can be approached more closely than t's rounding allows.
class Tangent {
 public:
  Tangent(const Path& path, double theta) : path_(path), t_(path.time_over(theta)) {
    for (std::size_t i = 0; i * (path.outline.degree + 1) < path.outline.coefficients.size(); ++i)
      y_.push_back(path.state_over(i, theta));
  }

  /// By Newton's method, and at most `reach` in theta.
  void move_to_zero_of(Bounder& program, double reach) {
    for (int round = 0; round < 3; ++round) {
      program.run(
          t_, [&](std::size_t i) { return y_[i]; }, path_.held());
      const double way = -program.result(0).value.middle() / program.result(0).slope.middle();
      if (!(std::abs(way) <= reach)) return;
      t_.value = moved(t_, way);
      for (Bound& y : y_) y.value = moved(y, way);
    }
  }

  /// The first result, with its noise, so much of a step back.
  const Bound& before(Bounder& program, double way) const {
    program.run(
        Bound::rounded(moved(t_, -way)), [&](std::size_t i) { return Bound::rounded(moved(y_[i], -way)); },
        path_.held());
    return program.result(0);
  }

  [[nodiscard]] std::vector<double> state_before(double way) const {
    std::vector<double> state;
    state.reserve(y_.size());
    for (const Bound& y : y_) state.push_back(moved(y, -way));
    return state;
  }

 private:
  static double moved(const Bound& x, double way) { return x.value.middle() + way * x.slope.middle(); }

  const Path& path_;
  Bound t_;
  std::vector<Bound> y_;
};

/// The state between these two ways back at which entry i of f changes its sign, if it does.
std::vector<double> landing(const Tangent& tangent, Bounder& f, std::size_t i, double near, double far) {
  const auto is_positive = [&](double way) {
    tangent.before(f, way);
    return f.result(i).value.low > 0;
  };
  const bool at_pole = is_positive(near);
  if (is_positive(far) == at_pole) return {};
  for (int round = 0; round < 64; ++round) {
    const double middle = std::sqrt(near * far);
    (is_positive(middle) == at_pole ? near : far) = middle;
  }
  return tangent.state_before(far);
}

/// Finds whether an entry of f grows towards the denominator's zero at theta.
void look_for_pole(const Path& path, double theta, Bounder& denominator, Bounder& f,
                   detail::TamePart& found) {
  constexpr double nearest = 1e-40, clear_of_noise = 64, farther = 4096, growth = 1.5;
  Tangent tangent(path, theta);
  tangent.move_to_zero_of(denominator, 1);
  const double rest = tangent.before(denominator, 0).value.most();
  double way = nearest;
  for (; way < 1; way *= 16) {
    const Bound& value = tangent.before(denominator, way);
    if (value.value.most() > clear_of_noise * value.noise() + 4 * rest) break;
  }
  tangent.before(f, farther * way);
  std::vector<double> far;
  for (std::size_t i = 0; i < f.size(); ++i) far.push_back(f.result(i).value.most() + f.result(i).noise());
  tangent.before(f, way);
  for (std::size_t i = 0; i < f.size(); ++i) {
    if (!(f.result(i).value.most() - 2 * f.result(i).noise() > growth * far[i])) continue;
    found.pole = i;
    found.landing = landing(tangent, f, i, way, 1);
    return;
  }
}

}  // namespace

bool is_tame(FeatureKind kind, Interval operand) {
  if (dips(kind) && operand.most() < 32 * operand.least()) return true;  // for speed
  return !(std::max(height(kind, operand).width(), place(kind, operand).width()) > widest_swing);
}

detail::TamePart find_tame_part(const Path& path, FeatureKind kind, Bounder& operand,
                                const std::function<Bounder&()>& f) {
  constexpr std::size_t most_pieces = 4096;
  constexpr double short_of_a_pole = 63.0 / 64;
  const Interval first = path.at(operand, 0).value;
  Interval places = place(kind, first);
  double foot = height(kind, first).low, top = foot, top_theta = 0;
  detail::TamePart found;
  halve_until_settled(path, operand, most_pieces, [&](const Piece& piece) {
    const Interval values = piece.bound.value;
    const bool has_zero = kind == FeatureKind::denominator && values.holds(0) && !values.is_point();
    if (!piece.is_least && (has_zero || place(kind, values).width() > widest_swing / 4 ||
                            (height(kind, values).width() > widest_swing / 4 && !piece.bound.is_monotonic())))
      return Verdict::halve;
    const Interval last = path.at(operand, piece.theta.high).value;
    const double now = height(kind, last).low;
    if (has_zero) {
      const bool leaves_it = piece.theta.low == 0 && last.low * first.low >= 0 && last.most() >= first.most();
      if (!leaves_it) look_for_pole(path, piece.theta.middle(), operand, f(), found);
      foot = top = INFINITY;
      if (!found.pole) return Verdict::next;
      found.theta = short_of_a_pole * piece.theta.low;
      return Verdict::enough;
    }
    places = Interval::hull(places, place(kind, last));
    if (places.width() > widest_swing) {
      found.theta = piece.is_least ? piece.theta.high : piece.theta.low;
    } else if (top > foot + widest_swing && now < top - widest_swing / 2) {
      found.theta = top_theta;
    } else if (!(now >= foot)) {
      foot = top = now;
    } else if (now > top) {
      top = now;
      top_theta = piece.theta.high;
    }
    return found.theta < 1 ? Verdict::enough : Verdict::next;
  });
  return found;
}

}  // namespace odes::equations
