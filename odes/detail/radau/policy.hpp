// The solver's judgements, which are the same in every precision.
#pragma once

#include <cstddef>
#include <optional>

namespace odes::detail::radau {

/// The share of the tolerance that Newton's iteration may leave. A step's end is far more accurate than the
/// error estimate says, and the iteration must not spoil that.
[[nodiscard]] double newton_share(double relative_tolerance);

/// Follows the corrections of one simplified Newton iteration (Hairer and Wanner, Solving ODEs II, IV.8).
class Convergence {
 public:
  /// Corrections that are small but do not shrink are `stuck`: they are rounding, or J is far too large.
  enum class Verdict { proceed, converged, stuck, failed };

  Convergence(int most_iterations, double share) : most_iterations_(most_iterations), share_(share) {}

  /// `size` is that of the latest correction, over the error that the iteration may leave.
  Verdict judge(double size);

  [[nodiscard]] int iterations() const { return iterations_; }
  [[nodiscard]] double first_size() const { return first_size_; }
  /// By how much the next step may be longer and still converge well.
  [[nodiscard]] double greatest_growth() const;
  /// The factor by which each correction shrinks.
  [[nodiscard]] double rate() const { return rate_; }

 private:
  int most_iterations_;
  double share_;
  int iterations_ = 0;
  double first_size_ = 0;
  double last_size_ = 0;
  double last_ratio_ = 0;
  double rate_ = 0;
};

/// Chooses among 3, 5 and 7 stages. While accuracy limits the steps, the best order follows from the
/// tolerance alone. When something else does, the stages of a high order are wasted, and a lower one takes
/// over.
class OrderSelector {
 public:
  OrderSelector(std::optional<int> fixed_stages, bool is_sparse)
      : fixed_(fixed_stages), is_sparse_(is_sparse) {}

  [[nodiscard]] std::size_t stages(double relative_tolerance);
  /// After each attempt. `error` is over the tolerance, and `growth` is the step over the one before.
  void record(bool converged, double error, double growth);

 private:
  [[nodiscard]] int stages_for(double tolerance) const;

  std::optional<int> fixed_;
  bool is_sparse_;
  int suited_ = 0;
  int demotion_ = 0;
  int wasted_steps_ = 0;
  int limited_steps_ = 0;
};

}  // namespace odes::detail::radau
