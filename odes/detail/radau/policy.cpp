#include <algorithm>
#include <cmath>

#include <odes/detail/radau/policy.hpp>

namespace odes::detail::radau {

double newton_share(double relative_tolerance) {
  // The root is Hairer and Wanner's. The cap is for tolerances so loose that f is far from linear across
  // them.
  return std::min(std::sqrt(relative_tolerance), 2e-5 / std::min(relative_tolerance, 1.0));
}

Convergence::Verdict Convergence::judge(double size) {
  if (!std::isfinite(size)) return Verdict::failed;
  if (++iterations_ == 1) {
    first_size_ = last_size_ = size;
    return size == 0 ? Verdict::converged : Verdict::proceed;
  }
  // The corrections of a high-index problem shrink unevenly, so two ratios are averaged. The first ratio
  // flatters, as the first correction removes the linear part of the error.
  const double ratio = size / last_size_;
  const double rate = iterations_ == 2 ? ratio : std::sqrt(ratio * last_ratio_);
  const double cautious = std::max(ratio, iterations_ == 2 ? 0.05 : rate);
  last_size_ = size;
  last_ratio_ = ratio;
  if (size > 1 || iterations_ == 2) rate_ = rate;  // smaller corrections may be rounding
  if (size * cautious <= 1 - cautious) return Verdict::converged;

  // Rounding in f makes small corrections rise and fall. A steady slow fall is a Jacobian that is too large.
  const bool has_fallen = size < 0.01 * first_size_;
  if (size <= (has_fallen ? std::clamp(1e-3 / share_, 1.0, 100.0) : 1)) {
    if (ratio > 1.03) return Verdict::converged;
    return ratio > 0.97 || iterations_ >= most_iterations_ ? Verdict::stuck : Verdict::proceed;
  }

  if (iterations_ == 2) return ratio < 2 ? Verdict::proceed : Verdict::failed;
  double last_hope = size;
  for (int k = iterations_; k <= most_iterations_ && last_hope > 1; ++k) last_hope *= rate;
  return iterations_ < most_iterations_ && last_hope <= 1 ? Verdict::proceed : Verdict::failed;
}

double Convergence::greatest_growth() const {
  constexpr double best_rate = 0.15;  // the rate grows with the step, and past this, iterations outweigh it
  return std::max(iterations_ <= 3 ? 1.5 : 0.8, best_rate / std::max(rate_, 1e-3));
}

std::size_t OrderSelector::stages(double relative_tolerance) {
  if (fixed_) return static_cast<std::size_t>(*fixed_);
  const auto suited_to = [](double tolerance) { return tolerance > 5e-3 ? 3 : tolerance > 5e-6 ? 5 : 7; };
  // Only a clear change of the tolerance changes the order.
  if (suited_ < suited_to(4 * relative_tolerance) || suited_ > suited_to(relative_tolerance / 4)) {
    suited_ = suited_to(relative_tolerance);
  }
  demotion_ = std::min(demotion_, suited_ - 3);
  return static_cast<std::size_t>(suited_ - demotion_);
}

void OrderSelector::record(bool converged, double error, double growth) {
  constexpr int patience = 6;
  const bool limited_by_accuracy = converged && error > 0.02;
  const bool wasted = !converged || (error < 1e-4 && growth < 1.4);
  limited_steps_ = limited_by_accuracy ? limited_steps_ + 1 : 0;
  wasted_steps_ = limited_by_accuracy ? 0 : wasted_steps_ + (wasted ? 1 : 0);
  if (wasted_steps_ >= patience) {
    demotion_ += 2;
    wasted_steps_ = 0;
  } else if (limited_steps_ >= patience && demotion_ > 0) {
    demotion_ -= 2;
    limited_steps_ = 0;
  }
}

}  // namespace odes::detail::radau
