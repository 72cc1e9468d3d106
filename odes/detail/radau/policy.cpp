#include <algorithm>
#include <cmath>

#include <odes/detail/radau/policy.hpp>

namespace odes::detail::radau {
namespace {

/// The iteration may leave no more than this part of the variables themselves, since under a loose tolerance
/// f is far from linear across the tolerance.
constexpr double largest_relative_error = 2e-5;

/// The first correction removes the linear part of the error, so the first ratio of corrections is lower than
/// the later ones will be. It is taken to be at least this.
constexpr double least_first_ratio = 0.05;
/// A second correction that is this many times the first shows divergence. Less may be a poor guess.
constexpr double diverging_ratio = 2;
/// Corrections that have fallen to this part of the first are near their limit, whatever they do next.
constexpr double fallen_part = 0.01;
/// Those may be rounding in f if they are below this part of the tolerance, and this many allowances.
constexpr double noise_part = 1e-3;
constexpr double largest_noise = 100;
/// Small corrections whose ratio is within this of 1 neither rise nor fall.
constexpr double level_ratio = 0.03;

/// The rate of contraction grows with the step. Past this one, the iterations outweigh the longer step.
constexpr double best_rate = 0.15;
/// An iteration that ends so soon leaves room for a step this much longer, whatever its rate. A slower one
/// shortens the step by this factor at most.
constexpr int quick_iterations = 3;
constexpr double growth_if_quick = 1.5;
constexpr double growth_if_slow = 0.8;

/// The relative tolerances below which 5 and 7 stages are the fastest on the stiff test set.
constexpr double five_stages_below = 5e-3;
constexpr double seven_stages_below = 5e-6;
/// Sparse systems share no SIMD lanes, so each one more costs in full. Measured on the Brusselator.
constexpr double seven_sparse_stages_below = 1e-9;
/// The tolerance must pass one of those by this factor to change the order.
constexpr double hysteresis = 4;
/// A step with more error than this was limited by accuracy. One with less than `idle_error` that did not
/// grow by `idle_growth` was held back by something else, such as max_step.
constexpr double limiting_error = 0.02;
constexpr double idle_error = 1e-4;
constexpr double idle_growth = 1.4;
/// So many steps of one kind change the order.
constexpr int patience = 6;

}  // namespace

double newton_share(double relative_tolerance) {
  // The root is Hairer and Wanner's.
  return std::min(std::sqrt(relative_tolerance), largest_relative_error / std::min(relative_tolerance, 1.0));
}

Convergence::Verdict Convergence::judge(double size) {
  if (!std::isfinite(size)) return Verdict::failed;
  if (++iterations_ == 1) {
    first_size_ = last_size_ = size;
    return size == 0 ? Verdict::converged : Verdict::proceed;
  }
  // The corrections of a high-index problem shrink unevenly, so two ratios are averaged.
  const double ratio = size / last_size_;
  const double rate = iterations_ == 2 ? ratio : std::sqrt(ratio * last_ratio_);
  const double cautious = std::max(ratio, iterations_ == 2 ? least_first_ratio : rate);
  last_size_ = size;
  last_ratio_ = ratio;
  if (size > 1) rate_ = rate;  // smaller corrections may be rounding, and no iteration ends sooner
  // The corrections still to come sum to size * rate / (1 - rate).
  if (size * cautious <= 1 - cautious) return Verdict::converged;

  // Rounding in f makes small corrections rise and fall. A steady slow fall is a Jacobian that is too large.
  const bool has_fallen = size < fallen_part * first_size_;
  if (size <= (has_fallen ? std::clamp(noise_part / share_, 1.0, largest_noise) : 1)) {
    if (ratio > 1 + level_ratio) return Verdict::converged;
    return ratio > 1 - level_ratio || iterations_ >= most_iterations_ ? Verdict::stuck : Verdict::proceed;
  }

  if (iterations_ == 2) return ratio < diverging_ratio ? Verdict::proceed : Verdict::failed;
  double final_size = size;  // if the rate holds for the iterations that are left
  for (int k = iterations_; k <= most_iterations_ && final_size > 1; ++k) final_size *= rate;
  return iterations_ < most_iterations_ && final_size <= 1 ? Verdict::proceed : Verdict::failed;
}

double Convergence::greatest_growth() const {
  return std::max(iterations_ <= quick_iterations ? growth_if_quick : growth_if_slow,
                  best_rate / std::max(rate_, 1e-3));
}

int OrderSelector::stages_for(double tolerance) const {
  if (tolerance > five_stages_below) return 3;
  return tolerance > (is_sparse_ ? seven_sparse_stages_below : seven_stages_below) ? 5 : 7;
}

std::size_t OrderSelector::stages(double relative_tolerance) {
  if (fixed_) return static_cast<std::size_t>(*fixed_);
  if (suited_ < stages_for(relative_tolerance * hysteresis) ||
      suited_ > stages_for(relative_tolerance / hysteresis)) {
    suited_ = stages_for(relative_tolerance);
  }
  demotion_ = std::min(demotion_, suited_ - 3);
  return static_cast<std::size_t>(suited_ - demotion_);
}

void OrderSelector::record(bool converged, double error, double growth) {
  const bool limited_by_accuracy = converged && error > limiting_error;
  const bool wasted = !converged || (error < idle_error && growth < idle_growth);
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
