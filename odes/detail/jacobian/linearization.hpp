#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include <odes/detail/jacobian/band_jacobian.hpp>
#include <odes/detail/jacobian/differences.hpp>
#include <odes/detail/task.hpp>

namespace odes::detail {

/// M and J = df/dy, from which every Newton matrix is made.
template <Real T>
class Linearization : public BandJacobian<T> {
 public:
  using MassEntry = typename Mass<T>::Entry;

  explicit Linearization(Task<T>& task)
      : BandJacobian<T>(task.size(), task.problem.band.value_or(lufac::Band{task.size(), task.size()})),
        task_(task),
        identity_mass_(task.problem.mass.is_identity()),
        mass_(task.problem.mass.entries()) {
    for (std::size_t i = mass_.size(); identity_mass_ && i < task.size(); ++i) mass_.push_back({i, i, T(1)});
    if (!task.problem.jacobian) differences_.emplace(task);
  }

  [[nodiscard]] bool has_identity_mass() const { return identity_mass_; }
  /// The entries of M that are not zero, row by row.
  [[nodiscard]] const std::vector<MassEntry>& mass() const { return mass_; }

  /// Evaluates J at a point where f is known, if need be by one-sided or by `central` differences. The status
  /// is invalid_input if the callback left the band.
  Status update(const T& t, std::span<const T> y, std::span<const T> f, bool central = false) {
    ++task_.stats.jacobians;
    if (differences_) {
      differences_->take(t, y, f, central, *this);
      return Status::success;
    }
    this->clear();
    std::array<T, 2> stray{};
    task_.problem.jacobian(
        task_.confined(t), y,
        JacobianRef<T>(this->column(0), this->stride(), this->size(), this->band(), stray));
    return stray[0] == 0 && stray[1] == 0 ? Status::success : Status::invalid_input;
  }

  /// What to say if update() fails, or leaves J not finite.
  [[nodiscard]] static Outcome failure(Status status) {
    if (status == Status::non_finite) {
      return {status, "the Jacobian is NaN or infinite there", Remedy::check_equations,
              "check problem.jacobian, and that f is smooth"};
    }
    return {status, "problem.jacobian wrote outside the matrix or outside problem.band",
            Remedy::correct_input, "widen the band"};
  }

 private:
  Task<T>& task_;
  bool identity_mass_;
  std::vector<MassEntry> mass_;
  std::optional<Differences<T>> differences_;
};

}  // namespace odes::detail
