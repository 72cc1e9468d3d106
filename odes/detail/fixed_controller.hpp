#pragma once

#include <cmath>
#include <cstdint>

#include <odes/detail/controller.hpp>
#include <odes/detail/time_grid.hpp>

namespace odes::detail {

/// Steps along an even grid. For a method that subdivides, a step that fails is taken in halves, quarters and
/// so on, which grow back as soon as they can.
template <Real T>
class FixedController final : public Controller<T> {
 public:
  FixedController(const Task<T>& task, const T& step)
      : grid_(task.problem.t0, task.problem.t_end, step), subdivides_(task.abilities.subdivides) {
    // A variable of higher index comes from differentiating, which a very short step would spoil.
    if (task.highest_index() > 1) grid_.avoid_short_ending();
  }

  Stride<T> propose(const T& /*t*/) override {
    Stride<T> whole{grid_.length(k_), grid_.time(k_ + 1)};
    if (piece_ == units) return whole;
    return {whole.h * fraction(piece_), whole.time(grid_.time(k_), fraction(done_ + piece_))};
  }

  Verdict judge(const T& t, const Attempt& attempt) override {
    if (attempt.status != Status::success || (subdivides_ && !(attempt.error <= 1))) {
      piece_ /= 2;
      streak_ = 0;
      const bool possible = piece_ > 0 && abs(grid_.length(k_)) * fraction(piece_) > shortest_step(t);
      return subdivides_ && possible ? Verdict::retry : Verdict::give_up;
    }

    done_ += piece_;
    if (subdivides_) plan_next_piece(attempt);
    if (done_ == units) {
      done_ = 0;
      ++k_;
    }
    return Verdict::accept;
  }

 private:
  static constexpr std::uint64_t units = std::uint64_t{1} << 40;  // of one grid interval
  static constexpr int patience = 8;

  void plan_next_piece(const Attempt& attempt) {
    const bool heading_for_failure = attempt.error > 0.03 && attempt.error > last_error_;
    last_error_ = attempt.error;
    if (heading_for_failure && piece_ > 1) {
      piece_ /= 2;
      streak_ = 0;
    } else if (piece_ < units) {
      // An estimate at the level of rounding says nothing of a longer step, so one is tried now and then.
      const bool promising = std::ldexp(attempt.error, attempt.error_order) < 1 || ++streak_ >= patience;
      if (promising && (done_ & (2 * piece_ - 1)) == 0) {
        piece_ *= 2;
        streak_ = 0;
      }
    }
  }

  static T fraction(std::uint64_t count) { return T(count) / T(units); }

  TimeGrid<T> grid_;
  bool subdivides_;
  std::uint64_t k_ = 0;
  std::uint64_t done_ = 0;
  std::uint64_t piece_ = units;
  int streak_ = 0;
  double last_error_ = 0;
};

}  // namespace odes::detail
