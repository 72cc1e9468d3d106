#pragma once

#include <algorithm>
#include <cstddef>
#include <limits>
#include <span>
#include <vector>

#include <odes/detail/jacobian/jacobian.hpp>
#include <odes/detail/task.hpp>

namespace odes::detail {

/// The size below which variable i counts as zero, as far as the tolerances tell.
template <Real T>
T typical_size(const Task<T>& task, std::size_t i) {
  return task.given_atol()[i] < task.options.rtol ? T(task.atol[i] / task.options.rtol) : T(1);
}

/// Finds df/dy by differences. Columns that share no row are moved together (Curtis, Powell and Reid, 1974).
///
/// No one move suits a small variable: an equation that adds it to large terms notices only a long move, and
/// one that squares it is misled by that. So it is moved both far and on its own scale, and each entry takes
/// the move that its equation can resolve.
template <Real T>
class Differences {
 public:
  /// `groups` is as from Jacobian::independent_columns.
  Differences(Task<T>& task, Pattern groups)
      : task_(task),
        n_(task.size()),
        groups_(std::move(groups)),
        moved_y_(n_),
        up_(n_),
        down_(n_),
        moves_(n_),
        term_sizes_(n_) {}

  /// f is that at (t, y). Central differences take twice the calls, for more digits. Returns false if
  /// a sparse pattern proves to lack an entry.
  bool take(const T& t, std::span<const T> y, std::span<const T> f, bool central, Jacobian<T>& J) {
    const T fraction = central ? T(pow(epsilon<T>(), T(0.375))) : T(sqrt(epsilon<T>()));
    // A constraint adds small variables to large ones, and must still notice a change in the small.
    T least_size = epsilon<T>() * epsilon<T>();
    if (!task_.problem.mass.is_identity()) {
      for (const T& value : y) least_size = std::max<T>(least_size, std::min<T>(abs(value), T(1)) / 256);
    }
    for (std::size_t j = 0; j < n_; ++j) {
      moves_[j] = fraction * std::max<T>({abs(y[j]), typical_size(task_, j), least_size});
    }
    std::copy(y.begin(), y.end(), moved_y_.begin());
    for (std::size_t group = 0; group < groups_.columns(); ++group) {
      move_far(t, y, f, group, central, J);
      if (J.pattern() && !explains_every_change(*J.pattern(), group, t, y, f)) return false;
    }
    if (choose_short_moves(y)) correct_by_short_moves(t, y, f, J);
    return true;
  }

 private:
  /// The two short moves go up by 1 and down by this, so that their rounding errors seldom agree.
  static constexpr double down_part = 0.618;

  /// Returns whether f is finite there.
  bool evaluate(const T& t, std::span<const T> y, std::size_t group, const T& part, std::vector<T>& f) {
    for (const std::size_t j : groups_.rows_of(group)) moved_y_[j] = y[j] + part * moves_[j];
    task_.f(t, moved_y_, f);
    for (const std::size_t j : groups_.rows_of(group)) moved_y_[j] = y[j];
    return all_finite<T>(f);
  }

  /// The move as rounding has left it.
  [[nodiscard]] T actual_move(std::span<const T> y, std::size_t j, const T& part) const {
    const T moved = y[j] + part * moves_[j];
    return moved - y[j];
  }

  void move_far(const T& t, std::span<const T> y, std::span<const T> f, std::size_t group, bool central,
                Jacobian<T>& J) {
    // y may lie at the edge of f's domain, so a move that gives NaN is made to the other side.
    const bool has_up = evaluate(t, y, group, T(1), up_);
    const bool has_down = (central || !has_up) && evaluate(t, y, group, T(-1), down_);
    const bool uses_up = has_up || !has_down;
    const T* const high = uses_up ? up_.data() : f.data();
    const T* const low = has_down ? down_.data() : f.data();
    for (const std::size_t j : groups_.rows_of(group)) {
      const T per_move =
          1 / (actual_move(y, j, T(uses_up ? 1 : 0)) - actual_move(y, j, T(has_down ? -1 : 0)));
      J.for_column(j, [&](std::size_t i, T& entry) { entry = (high[i] - low[i]) * per_move; });
    }
  }

  /// Whether the group's move left each equation alone that, by the pattern, depends on none of it.
  bool explains_every_change(const Pattern& pattern, std::size_t group, const T& t, std::span<const T> y,
                             std::span<const T> f) {
    const auto agrees = [&](std::span<const T> before) {
      for (const std::size_t j : groups_.rows_of(group)) {
        for (const std::size_t i : pattern.rows_of(j)) up_[i] = before[i];
      }
      return !all_finite<T>(up_) || std::equal(up_.begin(), up_.end(), before.begin());
    };
    if (agrees(f)) return true;
    task_.f(t, y, down_);  // the given f may come from f_batch, which rounds otherwise
    return agrees(down_);
  }

  /// Gives a short move to each variable that was moved out of its own range, and 0 to the rest. Returns
  /// whether there are any. The move is longer than the usual root of epsilon: curvature spoils all the
  /// equations of a conserved sum alike, which does no harm, and rounding does not.
  bool choose_short_moves(std::span<const T> y) {
    bool any = false;
    for (std::size_t j = 0; j < n_; ++j) {
      const T size = y[j] != 0 ? T(abs(y[j])) : task_.atol[j];
      const T move = short_fraction_ * size;
      moves_[j] = 8 * move < moves_[j] && move > tiny_ ? move : T(0);
      any = any || moves_[j] != 0;
    }
    return any;
  }

  void correct_by_short_moves(const T& t, std::span<const T> y, std::span<const T> f, Jacobian<T>& J) {
    for (std::size_t i = 0; i < n_; ++i) term_sizes_[i] = abs(f[i]);
    J.add_term_sizes(y, term_sizes_);
    for (std::size_t group = 0; group < groups_.columns(); ++group) {
      bool needed = false;
      for (const std::size_t j : groups_.rows_of(group)) needed = needed || moves_[j] != 0;
      if (!needed) continue;
      evaluate(t, y, group, T(1), up_);
      evaluate(t, y, group, T(-down_part), down_);
      for (const std::size_t j : groups_.rows_of(group)) {
        if (moves_[j] != 0)
          correct_column(j, actual_move(y, j, T(1)), actual_move(y, j, T(-down_part)), f, J);
      }
    }
  }

  void correct_column(std::size_t j, const T& up, const T& down, std::span<const T> f, Jacobian<T>& J) {
    J.for_column(j, [&](std::size_t i, T& entry) {
      const T above = (up_[i] - f[i]) / up;
      const T below = (down_[i] - f[i]) / down;
      if (above == 0 || below == 0) return;
      const T slope = (below * up - above * down) / (up - down);  // of the parabola through the three values
      const T uncertainty = abs(above - below) + epsilon<T>() * term_sizes_[i] / up;
      if (isfinite(slope) && !(abs(entry - slope) <= 4 * uncertainty)) entry = slope;
    });
  }

  Task<T>& task_;
  std::size_t n_;
  Pattern groups_;
  T short_fraction_ = sqrt(sqrt(epsilon<T>()));
  T tiny_ = std::numeric_limits<T>::min() / epsilon<T>();
  std::vector<T> moved_y_, up_, down_, moves_, term_sizes_;
};

}  // namespace odes::detail
