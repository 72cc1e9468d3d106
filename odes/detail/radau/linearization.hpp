#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <span>
#include <vector>

#include <odes/detail/stepper.hpp>

namespace odes::detail::radau {

/// M and J = df/dy, from which every Newton matrix is made. A dense J is held as a full band.
template <Real T>
class Linearization {
 public:
  using MassEntry = typename Mass<T>::Entry;

  explicit Linearization(Task<T>& task)
      : task_(task),
        n_(task.size()),
        band_{std::min(task.problem.band ? task.problem.band->lower : n_, n_ - 1),
              std::min(task.problem.band ? task.problem.band->upper : n_, n_ - 1)},
        identity_mass_(task.problem.mass.is_identity()),
        mass_(task.problem.mass.entries()),
        stride_(is_banded() ? band_.lower + band_.upper : n_),
        entries_(n_ + (n_ - 1) * stride_, T(0)) {
    for (std::size_t i = mass_.size(); identity_mass_ && i < n_; ++i) mass_.push_back({i, i, T(1)});
    if (!task.problem.jacobian) moved_y_ = moved_f_ = task.problem.y0;
  }

  [[nodiscard]] std::size_t size() const { return n_; }
  [[nodiscard]] lufac::Band band() const { return band_; }
  /// Whether band storage, with its room for fill-in, is the smaller.
  [[nodiscard]] bool is_banded() const { return 2 * band_.lower + band_.upper + 1 < n_; }
  [[nodiscard]] bool has_identity_mass() const { return identity_mass_; }
  /// The entries of M that are not zero, row by row.
  [[nodiscard]] const std::vector<MassEntry>& mass() const { return mass_; }

  /// column(j)[i] is J(i, j), for i from first_row(j) up to end_row(j).
  [[nodiscard]] const T* column(std::size_t j) const { return entries_.data() + j * stride_; }
  [[nodiscard]] std::size_t stride() const { return stride_; }
  [[nodiscard]] std::size_t first_row(std::size_t j) const { return j - std::min(j, band_.upper); }
  [[nodiscard]] std::size_t end_row(std::size_t j) const { return std::min(n_, j + band_.lower + 1); }

  /// The size below which variable i counts as zero, as far as the tolerances tell.
  [[nodiscard]] T typical_size(std::size_t i) const {
    const Options<T>& options = task_.options;
    return options.atol[i] < options.rtol ? T(options.atol[i] / options.rtol) : T(1);
  }

  /// Evaluates J at a point where f is known, if need be by one-sided or by `central` differences. The status
  /// is invalid_input if the callback left the band.
  Status update(const T& t, std::span<const T> y, std::span<const T> f, bool central = false) {
    ++task_.stats.jacobians;
    if (!task_.problem.jacobian) {
      take_differences(t, y, f, central);
      return Status::success;
    }
    std::fill(entries_.begin(), entries_.end(), T(0));
    std::array<T, 2> stray{};
    task_.problem.jacobian(t, y, JacobianRef<T>(entries_.data(), stride_, n_, band_, stray));
    return stray[0] == 0 && stray[1] == 0 ? Status::success : Status::invalid_input;
  }

  [[nodiscard]] bool is_finite() const { return all_finite<T>(entries_); }

  /// What to say if update() fails, or leaves J not finite.
  [[nodiscard]] static Outcome failure(Status status) {
    if (status == Status::non_finite) {
      return {status, "the Jacobian is NaN or infinite there; check problem.jacobian, and that f is smooth"};
    }
    return {status, "problem.jacobian wrote outside the matrix or outside problem.band; widen the band"};
  }

 private:
  /// Columns that share no row are moved together (Curtis, Powell and Reid, 1974).
  void take_differences(const T& t, std::span<const T> y, std::span<const T> f, bool central) {
    const std::size_t groups = std::min(n_, band_.lower + band_.upper + 1);
    const T fraction = central ? T(pow(epsilon<T>(), T(0.375))) : T(sqrt(epsilon<T>()));
    // A constraint adds small variables to large ones, and must still notice a change in the small.
    T least_size = epsilon<T>() * epsilon<T>();
    if (!identity_mass_) {
      for (const T& value : y) least_size = std::max<T>(least_size, std::min<T>(abs(value), T(1)) / 256);
    }
    std::copy(y.begin(), y.end(), moved_y_.begin());
    for (std::size_t group = 0; group < groups; ++group) {
      bool found = false;
      bool both_sides = central;
      bool too_long = false;
      for (const int side : {1, -1}) {  // f may end just beside y
        for (std::size_t j = group; j < n_; j += groups) {
          const T size = std::max<T>(abs(y[j]), typical_size(j));
          moved_y_[j] = y[j] + side * fraction * std::max<T>(size, least_size);
          both_sides = both_sides || least_size > 100 * size;  // over so long a move, curvature must cancel
          too_long = too_long || 1000 * fraction * least_size > size;
        }
        task_.f(t, moved_y_, moved_f_);
        const bool finite = all_finite<T>(moved_f_);
        for (std::size_t j = group; j < n_; j += groups) {
          const T per_change = 1 / (moved_y_[j] - y[j]);
          for (std::size_t i = first_row(j); i < end_row(j) && (finite || !found); ++i) {
            const T quotient = (moved_f_[i] - f[i]) * per_change;
            T& entry = entries_[i + j * stride_];
            entry = found ? T((entry + quotient) / 2) : quotient;
          }
          moved_y_[j] = y[j];
        }
        found = finite;
        if (found && !both_sides) break;
      }
      if (too_long) correct_by_short_moves(t, y, f, group, groups);
    }
  }

  /// A variable that is small by nature, as a charge in coulombs is, has just been moved far out of its
  /// range. Equations that notice a move on its own scale get their entries from that.
  void correct_by_short_moves(const T& t, std::span<const T> y, std::span<const T> f, std::size_t group,
                              std::size_t groups) {
    for (std::size_t j = group; j < n_; j += groups) {
      moved_y_[j] = y[j] + sqrt(epsilon<T>()) * std::max<T>(abs(y[j]), typical_size(j));
    }
    task_.f(t, moved_y_, moved_f_);
    for (std::size_t j = group; j < n_; j += groups) {
      for (std::size_t i = first_row(j); i < end_row(j); ++i) {
        const T change = moved_f_[i] - f[i];
        const bool noticed = isfinite(change) && abs(change) > 10000 * epsilon<T>() * (1 + abs(f[i]));
        if (noticed && moved_y_[j] != y[j]) entries_[i + j * stride_] = change / (moved_y_[j] - y[j]);
      }
      moved_y_[j] = y[j];
    }
  }

  Task<T>& task_;
  std::size_t n_;
  lufac::Band band_;
  bool identity_mass_;
  std::vector<MassEntry> mass_;
  std::size_t stride_;
  std::vector<T> entries_;
  std::vector<T> moved_y_;
  std::vector<T> moved_f_;
};

}  // namespace odes::detail::radau
