#pragma once

#include <cmath>
#include <cstdint>

#include <odes/detail/loop/controller.hpp>
#include <odes/detail/loop/time_grid.hpp>

namespace odes::detail {

/// Steps along an even grid. A step that a limit or an event cuts short is completed by the next. For a
/// method that subdivides, a step that fails is taken in halves, quarters and so on, which grow back as soon
/// as they can.
template <Real T>
class FixedController final : public Controller<T> {
 public:
  FixedController(const Task<T>& task, const T& step)
      : grid_(task.problem.t0, task.problem.t_end, step),
        direction_(task.direction()),
        subdivides_(task.traits.subdivides),
        piece_start_(task.problem.t0) {
    // A variable of higher index comes from differentiating, which a very short step would spoil.
    if (task.highest_index() > 1) grid_.avoid_short_ending();
    locate_piece();
  }

  Stride<T> propose(const T& t, const T& limit) override {
    while (!is_last() && (t == piece_.t_end || direction_ * (piece_.t_end - t) <= rounding(t))) next_piece();
    Stride<T> stride = piece_;
    if (t != piece_start_) stride.h = stride.t_end - t;
    if (direction_ * (limit - stride.t_end) <= rounding(t) && limit != stride.t_end)
      stride = {limit - t, limit};
    return stride;
  }

  Verdict judge(const T& t, const Attempt& attempt) override {
    if (attempt.status == Status::success && (!subdivides_ || attempt.error <= 1)) {
      accepted_ = attempt;
      return Verdict::accept;
    }
    if (!subdivides_ || units_ == 1 || abs(piece_.h) / 2 <= shortest_step(t)) return Verdict::give_up;
    halve();
    locate_piece();
    return Verdict::retry;
  }

 private:
  static constexpr std::uint64_t whole = std::uint64_t{1} << 40;  // the units of one grid interval
  /// An error that has risen past this would probably fail the next piece.
  static constexpr double warning_error = 0.03;
  /// An estimate at the level of rounding says nothing of a longer piece, so one is tried after so many.
  static constexpr int patience = 8;

  static T fraction(std::uint64_t count) { return T(count) / T(whole); }

  /// Times that differ by no more are one and the same.
  [[nodiscard]] T rounding(const T& t) const { return std::min<T>(2 * shortest_step(t), abs(piece_.h) / 4); }
  [[nodiscard]] bool is_last() const { return k_ + 1 >= grid_.intervals() && done_ + units_ == whole; }

  void locate_piece() {
    piece_ = {grid_.length(k_), grid_.time(k_ + 1)};
    if (units_ == whole) return;
    piece_ = {piece_.h * fraction(units_), piece_.time(grid_.time(k_), fraction(done_ + units_))};
  }

  void next_piece() {
    piece_start_ = piece_.t_end;
    done_ += units_;
    if (subdivides_) choose_length();
    if (done_ == whole) {
      done_ = 0;
      ++k_;
    }
    locate_piece();
  }

  void halve() {
    units_ /= 2;
    streak_ = 0;
  }

  void choose_length() {
    const bool heading_for_failure = accepted_.error > warning_error && accepted_.error > last_error_;
    last_error_ = accepted_.error;
    if (heading_for_failure && units_ > 1) return halve();
    if (units_ == whole) return;
    const bool promising = std::ldexp(accepted_.error, accepted_.error_order) < 1 || ++streak_ >= patience;
    if (promising && (done_ & (2 * units_ - 1)) == 0) {
      units_ *= 2;
      streak_ = 0;
    }
  }

  TimeGrid<T> grid_;
  T direction_;
  bool subdivides_;
  T piece_start_;
  Stride<T> piece_{};
  std::uint64_t k_ = 0;
  std::uint64_t done_ = 0;
  std::uint64_t units_ = whole;
  int streak_ = 0;
  Attempt accepted_;
  double last_error_ = 0;
};

}  // namespace odes::detail
