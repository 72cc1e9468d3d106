#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include <odes/detail/jacobian/differences.hpp>
#include <odes/detail/jacobian/jacobian.hpp>
#include <odes/detail/task.hpp>

namespace odes::detail {

/// M and J = df/dy, from which every Newton matrix is made.
template <Real T>
class Linearization : public Jacobian<T> {
 public:
  using MassEntry = typename Mass<T>::Entry;

  explicit Linearization(Task<T>& task)
      : Jacobian<T>(task.problem),
        task_(task),
        identity_mass_(task.problem.mass.is_identity()),
        mass_(task.problem.mass.entries()) {
    for (std::size_t i = mass_.size(); identity_mass_ && i < task.size(); ++i) mass_.push_back({i, i, T(1)});
    if (!task.problem.jacobian) differences_.emplace(task, this->independent_columns());
  }

  [[nodiscard]] bool has_identity_mass() const { return identity_mass_; }
  /// The entries of M that are not zero, row by row.
  [[nodiscard]] const std::vector<MassEntry>& mass() const { return mass_; }

  /// Only if it is sparse. Unlike the pattern, it has no diagonal added.
  [[nodiscard]] const std::vector<Place>& given_places() const { return task_.problem.sparsity->places; }

  /// Calls `change(row, entry)` for the entries of J and of M.
  template <std::invocable<std::size_t, T&> Change>
  void change_rows(const Change& change) {
    for (std::size_t j = 0; j < task_.size(); ++j) this->for_column(j, change);
    for (MassEntry& entry : mass_) change(entry.row, entry.value);
  }

  /// Evaluates J at a point where f is known, if need be by one-sided or by `central` differences. The status
  /// is invalid_input if an entry was noticed outside the band or the pattern.
  Status update(const T& t, std::span<const T> y, std::span<const T> f, bool central = false) {
    ++task_.stats.jacobians;
    if (differences_)
      return differences_->take(t, y, f, central, *this) ? Status::success : Status::invalid_input;
    this->clear();
    std::array<T, 2> stray{};
    task_.problem.jacobian(task_.confined(t), y, this->ref(stray));
    return stray[0] == 0 && stray[1] == 0 ? Status::success : Status::invalid_input;
  }

  /// What to say if update() fails, or leaves J not finite.
  [[nodiscard]] Outcome failure(Status status) const {
    if (status == Status::non_finite) {
      return {status, "the Jacobian is NaN or infinite there", Remedy::check_equations,
              listed({suggest("check ", task_.terms().jacobian), "check that f is smooth"}, ", and ")};
    }
    if (this->pattern()) {
      return {status, "df/dy has an entry that the sparse pattern lacks", Remedy::correct_input,
              "list every variable that each equation depends on"};
    }
    return {status,
            words({task_.terms().jacobian, " wrote outside the matrix",
                   suggest(" or outside ", task_.terms().band)}),
            Remedy::correct_input, "widen the band"};
  }

 private:
  Task<T>& task_;
  bool identity_mass_;
  std::vector<MassEntry> mass_;
  std::optional<Differences<T>> differences_;
};

}  // namespace odes::detail
