#include <algorithm>
#include <cfenv>
#include <cmath>
#include <utility>

#include <lufac/lu.hpp>
#include <lufac/qr.hpp>
#include <odes/analysis/flow.hpp>
#include <odes/analysis/rest_points.hpp>

namespace odes::analysis {

RestFinder::RestFinder(const Equations& model, const std::vector<Side>& box)
    : model_(model.compiled()),
      box_(box),
      f_(model_.f, model_.open_values),
      jacobian_(model_.jacobian().program, model_.open_values),
      bounds_(model_.f, model_.open_values),
      start_(model.problem<double>().y0) {
  const equations::System& system = model_.system;
  std::vector<bool> is_known(start_.size());
  for (std::size_t i = 0; i < start_.size(); ++i) {
    const equations::Id f = system.states[i].f;
    const bool is_rate = system.graph.op(f) == equations::Op::state;
    const std::size_t settles = is_rate ? static_cast<std::size_t>(system.graph.data(f)) : i;
    if ((!is_rate && !model.is_discrete(i)) || is_known[settles]) {
      rows_.push_back(i);
      continue;
    }
    is_known[settles] = true;
    if (is_rate) start_[settles] = 0;
  }
  for (std::size_t i = 0; i < start_.size(); ++i) {
    widths_.push_back(std::isnan(box[i].low) ? 0 : box[i].high - box[i].low);
    if (is_known[i]) continue;
    unknowns_.push_back(i);
    if (widths_[i] == 0 && !model.is_algebraic(i))
      refuse("the box needs a range for " + box[i].name + " too");
  }
}

Vector RestFinder::residuals(Values y) {
  f_.run(0, y);
  Vector r(rows_.size());
  for (std::size_t k = 0; k < r.size(); ++k) r[k] = f_.result(rows_[k]);
  return r;
}

Vector RestFinder::noise(Values y) {
  bounds_.run(equations::Bound(0), [&](std::size_t i) { return equations::Bound::rounded(y[i]); });
  Vector errors(rows_.size());
  for (std::size_t k = 0; k < errors.size(); ++k)
    errors[k] = bounds_.result(rows_[k]).is_smooth() ? bounds_.result(rows_[k]).noise() : 0;
  return errors;
}

bool RestFinder::is_at_rest(Values y, double roundings) {
  // The tail of exp(-x) is 0 only for want of smaller numbers.
#ifdef FE_UNDERFLOW
  std::feclearexcept(FE_UNDERFLOW | FE_OVERFLOW);
  const Vector r = residuals(y);
  const bool has_left_range = std::fetestexcept(FE_UNDERFLOW | FE_OVERFLOW) != 0;
  const auto is_out_of_range = [&](std::size_t /*k*/) { return has_left_range; };
#else
  // WebAssembly has no such flags. Unlike a root, a tail is as small a little way off.
  const Vector r = residuals(y);
  const auto is_out_of_range = [&](std::size_t k) {
    return std::ranges::all_of(unknowns_, [&](std::size_t i) {
      Vector beside(y.begin(), y.end());
      for (const std::size_t j : unknowns_) beside[j] += (j == i ? 2e-6 : 1e-6) * width(j);
      return std::abs(residuals(beside)[k]) < 1e-280;
    });
  };
#endif
  const Vector errors = noise(y);
  for (std::size_t k = 0; k < r.size(); ++k) {
    if (!(std::abs(r[k]) <= roundings * errors[k]) ||
        (errors[k] < 1e-290 && y[unknowns_[k]] != 0 && is_out_of_range(k)))
      return false;
  }
  return true;
}

lufac::Matrix<double> RestFinder::jacobian(Values y) {
  jacobian_.run(0, y);
  lufac::Matrix<double> J(y.size(), y.size());
  const auto& places = model_.jacobian().places;
  for (std::size_t k = 0; k < places.size(); ++k) J(places[k].first, places[k].second) = jacobian_.result(k);
  return J;
}

Vector RestFinder::step(Values y, Vector r) {
  constexpr double least_pivot = 1e-14;
  const std::size_t m = unknowns_.size();
  const lufac::Matrix<double> J = jacobian(y);
  const auto unit = [&](std::size_t i) {
    return widths_[i] > 0 ? widths_[i] : y[i] != 0 ? std::abs(y[i]) : 1;
  };
  lufac::Matrix<double> A(m, m);
  for (std::size_t k = 0; k < m; ++k) {
    double largest = 0;
    for (std::size_t j = 0; j < m; ++j) {
      const double entry = J(rows_[k], unknowns_[j]) * unit(unknowns_[j]);
      largest = std::max(largest, std::abs(A(k, j) = std::isfinite(entry) ? entry : 0));
    }
    for (std::size_t j = 0; j < m && largest > 0; ++j) A(k, j) /= largest;
    r[k] = largest > 0 ? -r[k] / largest : 0;
  }
  lufac::Matrix<double> LU = A;
  std::vector<std::size_t> p;
  Vector s = r;
  bool is_regular = lufac::LUfac(LU, p).ok();
  for (std::size_t k = 0; k < m; ++k) is_regular = is_regular && std::abs(LU(k, k)) > least_pivot;
  // A conserved quantity makes it singular everywhere.
  if (!is_regular || !lufac::Lsolve(LU, p, s).ok() || !lufac::Usolve(LU, s).ok())
    s = lufac::QR(std::move(A)).solve(r, least_pivot);
  Vector whole(y.size());
  for (std::size_t j = 0; j < m; ++j) whole[unknowns_[j]] = s[j] * unit(unknowns_[j]);
  return whole;
}

std::optional<RestPoint> RestFinder::find(Vector y) {
  // A multiple root takes many steps, each a little shorter than the last.
  constexpr int most_steps = 300, patience = 12, most_halvings = 60;
  double shortest = HUGE_VAL;
  Vector r = residuals(y);
  for (int k = 0, idle = 0; k < most_steps && idle < patience && detail::all_finite<double>(r); ++k, ++idle) {
    ++steps;
    const Vector s = step(y, r);
    double length = 0, own_length = 0;
    for (const std::size_t i : unknowns_) {
      if (widths_[i] > 0) length = std::max(length, std::abs(s[i]) / widths_[i]);
      if (s[i] != 0)
        own_length = std::max(own_length, std::abs(s[i]) / std::max(std::abs(y[i]), 1e-25 * widths_[i]));
      if (y[i] < box_[i].low - widths_[i] || y[i] > box_[i].high + widths_[i]) return {};
    }
    if (!(own_length > 1e-16) || (length < 1e-3 && is_at_rest(y, 1))) break;
    if (length < 0.999 * shortest) idle = 0;
    shortest = std::min(shortest, length);
    // Half the box at most, and less where f is not defined.
    const Vector from = y;
    for (int halvings = 0; halvings < most_halvings; ++halvings) {
      for (const std::size_t i : unknowns_)
        y[i] = from[i] + std::ldexp(s[i], -halvings) / std::max(1.0, 2 * length);
      if (detail::all_finite<double>(r = residuals(y))) break;
    }
  }
  return settled(std::move(y));
}

std::optional<RestPoint> RestFinder::settled(Vector y) {
  constexpr double roundings = 8, most_doubt = 1e-4;
  // An entry that only tends to 0 would never be small beside itself.
  for (const double small : {1e-13, 1e-22, 0.0}) {
    Vector round = y;
    for (const std::size_t i : unknowns_)
      round[i] = std::abs(y[i]) <= small * (widths_[i] > 0 ? widths_[i] : 1) ? 0 : y[i];
    // But it may be a root of its own.
    Vector between = y;
    for (const std::size_t i : unknowns_) between[i] = (y[i] + round[i]) / 2;
    if (small > 1e-20 && is_at_rest(y, roundings) && !is_at_rest(between, roundings)) continue;
    if (!is_at_rest(round, roundings)) continue;
    RestPoint point{round, Vector(y.size())};
    // The signs of the errors are not known, so two patterns are tried.
    Vector errors = noise(round);
    for (const double sign : {1.0, -0.7}) {
      for (std::size_t k = 1; k < errors.size(); k += 2) errors[k] *= sign;
      const Vector s = step(round, errors);
      for (const std::size_t i : unknowns_)
        point.doubt[i] = std::fmin(std::fmax(point.doubt[i], roundings * std::abs(s[i])),
                                   most_doubt * (widths_[i] > 0 ? widths_[i] : std::abs(y[i])));
    }
    for (std::size_t i = 0; i < y.size(); ++i) {
      if (round[i] < box_[i].low - point.doubt[i] || round[i] > box_[i].high + point.doubt[i]) return {};
    }
    for (const std::size_t i : unknowns_) round[i] = std::abs(round[i]) <= point.doubt[i] ? 0 : round[i];
    if (is_at_rest(round, roundings)) point.y = round;
    return point;
  }
  return {};
}

}  // namespace odes::analysis
