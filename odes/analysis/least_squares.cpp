#include <algorithm>
#include <cmath>
#include <cstddef>
#include <utility>

#include <lufac/detail/reflector.hpp>
#include <odes/analysis/least_squares.hpp>

namespace odes::analysis {
namespace {

using lufac::detail::norm2;

lufac::Matrix<double> normalised(lufac::Matrix<double> J, std::vector<double>& lengths) {
  for (std::size_t j = 0; j < J.cols(); ++j) {
    const std::span column(J.data() + j * J.rows(), J.rows());
    lengths.push_back(norm2(column));
    for (double& entry : column) entry = lengths[j] > 0 ? entry / lengths[j] : 0;
  }
  return J;
}

/// Without the unknowns that the slope holds against a bound.
lufac::Matrix<double> free_part(const Minimum& now, const Search& search) {
  lufac::Matrix<double> J = now.at.J;
  for (std::size_t j = 0; j < search.lower.size(); ++j) {
    double slope = 0;
    for (std::size_t i = 0; i < J.rows(); ++i) slope += J(i, j) * now.at.r[i];
    if (slope > 0 ? now.x[j] <= search.lower[j] : now.x[j] >= search.upper[j])
      std::fill_n(J.data() + j * J.rows(), J.rows(), 0.0);
  }
  return J;
}

/// |r + J s| near one point, in the unknowns that are free there.
class LinearModel {
 public:
  LinearModel(const Minimum& now, const Search& search)
      : J_(free_part(now, search)), c_(J_.qr.rotated(now.at.r)) {
    c_.resize(J_.qr.rank(now.at.rank_tolerance));
  }

  [[nodiscard]] double promise() const { return norm2(c_); }
  [[nodiscard]] double length(std::size_t j) const { return J_.lengths[j]; }

  /// The s that minimises it with |D s| no more than about `radius`.
  [[nodiscard]] std::vector<double> step(const std::vector<double>& D, double radius) const {
    constexpr int most_halvings = 40;
    // Where the columns are dependent, a little damping picks the shortest of the equal steps.
    const double least = 1e-13,
                 most = std::sqrt(std::sqrt(static_cast<double>(D.size())) * promise() / radius);
    double low = least, high = std::max(most, least);
    std::vector<double> s = damped(D, c_.size() < D.size() ? least : 0);
    for (int k = 0; k < most_halvings; ++k) {
      const double excess = scaled_length(D, s) / radius;
      if (excess <= 1.1 && (k == 0 || excess > 0.8)) break;
      if (k > 0) (excess > 1 ? low : high) = std::sqrt(low * high);
      s = damped(D, std::sqrt(low * high));
    }
    return s;
  }

  static double scaled_length(const std::vector<double>& D, std::vector<double> s) {
    for (std::size_t j = 0; j < s.size(); ++j) s[j] *= D[j];
    return norm2(s);
  }

 private:
  /// Minimises |r + J s|^2 + |damping D s|^2, from the factors of J.
  [[nodiscard]] std::vector<double> damped(const std::vector<double>& D, double damping) const {
    const std::size_t p = D.size(), rank = c_.size();
    lufac::Matrix<double> A(rank + p, p);
    for (std::size_t k = 0; k < p; ++k) {
      const std::size_t j = J_.qr.order()[k];
      for (std::size_t i = 0; i < rank; ++i) A(i, j) = J_.qr.R(i, k);
      A(rank + j, j) = length(j) > 0 ? damping * D[j] / length(j) : 1;
    }
    std::vector<double> b = c_;
    b.resize(rank + p);
    std::vector<double> s = lufac::QR(std::move(A)).solve(std::move(b));
    for (std::size_t j = 0; j < p; ++j) s[j] = length(j) > 0 ? -s[j] / length(j) : 0;
    return s;
  }

  ScaledJacobian J_;
  std::vector<double> c_;  // the part of Q' r that a step can remove
};

/// x + s within the bounds, to which s is cut too.
std::vector<double> stepped(std::vector<double> x, std::vector<double>& s, const Search& search) {
  for (std::size_t j = 0; j < x.size(); ++j) {
    const double from = x[j];
    x[j] = search.lower.empty() ? from + s[j] : std::clamp(from + s[j], search.lower[j], search.upper[j]);
    s[j] = x[j] - from;
  }
  return x;
}

/// |r|^2 - |r + J s|^2, as a part of |r|^2.
double predicted_gain(const Residuals& at, const std::vector<double>& s, double size) {
  double gain = 0;
  for (std::size_t i = 0; i < at.r.size(); ++i) {
    double change = 0;
    for (std::size_t j = 0; j < s.size(); ++j) change += at.J(i, j) * s[j];
    gain -= change / size * ((2 * at.r[i] + change) / size);
  }
  return gain;
}

}  // namespace

ScaledJacobian::ScaledJacobian(lufac::Matrix<double> J) : qr(normalised(std::move(J), lengths)) {}

Minimum minimise(const ResidualFunction& function, Minimum from, const Search& search) {
  // The slopes still show the way where the sum of squares is lost in its noise, but only for a few steps.
  constexpr int most_blind_steps = 8;
  Minimum now = std::move(from);
  const std::size_t p = now.x.size();
  std::vector<double> longest(p), D(p);
  double radius = 0;
  for (int trials = 0, blind_steps = 0;;) {
    const LinearModel model(now, search);
    const double size = norm2(now.at.r);
    now.promise = model.promise();
    now.end = Minimum::End::converged;
    if (now.promise <= std::max(search.tolerance * size, now.at.noise / 100) ||
        blind_steps == most_blind_steps)
      return now;
    // Scaling by the columns makes it free of units. One with a short column must not fly off, though.
    for (std::size_t j = 0; j < p; ++j) {
      longest[j] = std::max(longest[j] / 2, model.length(j));
      const bool has_size = !search.sizes.empty() && search.sizes[j] > 0;
      D[j] = std::max(longest[j], has_size ? size / (3 * std::max(search.sizes[j], std::abs(now.x[j]))) : 0);
    }
    const double reach = LinearModel::scaled_length(D, now.x), blur = 2 * now.at.noise / size;
    if (trials == 0) radius = std::max(size, reach / 4);

    for (bool has_failed = false;;) {
      now.end = has_failed ? Minimum::End::blocked : Minimum::End::stalled;
      if (radius <= std::max(1e-15 * reach, 1e-12 * size)) return now;
      now.end = Minimum::End::exhausted;
      if (++trials > search.most_trials) return now;
      std::vector<double> s = model.step(D, radius);
      const double length = LinearModel::scaled_length(D, s);
      std::vector<double> x = stepped(now.x, s, search);
      const double predicted = predicted_gain(now.at, s, size);
      std::optional<Residuals> next = predicted > 0 ? function(x) : std::nullopt;
      has_failed = has_failed || (predicted > 0 && !next);
      const auto gain_of = [&](const std::optional<Residuals>& at) {
        return at ? 1 - std::pow(norm2(at->r) / size, 2) : -HUGE_VAL;
      };
      // A good step along a curved valley climbs its side, from where a short one leads back down.
      if (next && gain_of(next) < -blur) {
        s = LinearModel({x, *next}, search).step(D, length / 8);
        x = stepped(x, s, search);
        if (const double after = (1 - gain_of(next)) * (1 - predicted_gain(*next, s, norm2(next->r)));
            after < 1 - predicted / 4)
          next = function(x);
      }
      const double gain = gain_of(next);
      const bool is_blind = std::pow(now.promise / size, 2) <= blur && gain >= -blur;
      if (!is_blind && !(gain > predicted / 4)) radius = std::fmin(radius, length) / (gain > 0 ? 2 : 4);
      if (gain > 3 * predicted / 4) radius = std::max(radius, 3 * length);
      if (!next || !(is_blind || gain > 1e-4 * predicted)) continue;
      blind_steps += is_blind ? 1 : 0;
      now.x = std::move(x);
      now.at = std::move(*next);
      break;
    }
  }
}

}  // namespace odes::analysis
