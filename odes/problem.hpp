#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include <lufac/band_matrix.hpp>
#include <odes/detail/jacobian/pattern.hpp>
#include <odes/event.hpp>
#include <odes/mass.hpp>
#include <odes/real.hpp>

namespace odes {
namespace detail {

template <Real T>
class Linearization;
namespace radau {
template <Real T>
class Systems;
}

/// Where df/dy may be nonzero, and who solves such systems.
template <Real T>
struct Sparsity {
  std::vector<Place> places;
  std::unique_ptr<radau::Systems<T>> (*make_systems)(const Linearization<T>& J, std::size_t most_stages);
};

}  // namespace detail

/// Where a Jacobian callback writes: J(i, j) is the derivative of f_i by y_j. It comes zeroed.
template <Real T>
class JacobianRef {
 public:
  /// Entry (i, j) is origin[i + j * stride]. Whatever is written outside the matrix or the band is added up
  /// in `stray`, by which the solver can refuse a wrong band.
  JacobianRef(T* origin, std::size_t stride, std::size_t n, lufac::Band band, std::span<T, 2> stray)
      : origin_(origin), stride_(stride), n_(n), band_(band), stray_(stray) {}
  /// The same for the entries of a pattern.
  JacobianRef(T* entries, const detail::Pattern& pattern, std::span<T, 2> stray)
      : origin_(entries), stride_(0), n_(0), band_{}, stray_(stray), pattern_(&pattern) {}

  T& operator()(std::size_t i, std::size_t j) const {
    if (i < n_ && j < n_ && i <= j + band_.lower && j <= i + band_.upper) return origin_[i + j * stride_];
    return pattern_ == nullptr ? stray() : in_pattern(i, j);
  }

  [[nodiscard]] std::size_t rows() const { return pattern_ == nullptr ? n_ : pattern_->columns(); }
  [[nodiscard]] std::size_t cols() const { return rows(); }

 private:
  [[gnu::noinline]] T& in_pattern(std::size_t i, std::size_t j) const {
    const std::optional<std::size_t> k = pattern_->find(i, j);
    return k ? origin_[*k] : stray();
  }

  T& stray() const {
    stray_[1] += lufac::detail::magnitude(stray_[0]);
    return stray_[0] = 0;
  }

  T* origin_;
  std::size_t stride_;
  std::size_t n_;
  lufac::Band band_;
  std::span<T, 2> stray_;
  const detail::Pattern* pattern_ = nullptr;
};

/// M y' = f(t, y) with y(t0) = y0, from t0 to t_end, forwards or backwards.
template <Real T>
struct Problem {
  /// Writes every entry of dy. It is called only at times inside the span.
  std::function<void(T t, std::span<const T> y, std::span<T> dy)> f{};
  std::vector<T> y0{};
  T t0 = 0;
  /// May be infinite, if something else ends the run.
  T t_end = 0;

  /// Optional: f at several points at once. Variable i of point k is at [i * t.size() + k].
  std::function<void(std::span<const T> t, std::span<const T> y, std::span<T> dy)> f_batch{};
  /// Optional: for each variable the period of f in it, or 0. The solver keeps such a variable within half a
  /// period of zero and counts its turns; results are not wrapped. A period that is a multiple of pi to
  /// within rounding stands for that multiple exactly.
  std::vector<T> period{};

  /// Only RadauIIA takes a mass matrix other than the identity.
  Mass<T> mass{};
  /// Optional: each variable's index, 1, 2 or 3, in any order. For a mechanism: positions 1, velocities 2 and
  /// multipliers 3.
  std::vector<int> index{};
  /// Optional: df/dy. Without it, RadauIIA takes differences.
  std::function<void(T t, std::span<const T> y, JacobianRef<T> J)> jacobian{};
  /// Optional: the band that holds both df/dy and M.
  std::optional<lufac::Band> band{};

  /// Events that belong to the equations, such as impacts. They are numbered after those of the options.
  std::vector<Event<T>> events{};

  /// Set by use_sparse, in <odes/sparse.hpp>, and by Equations where another order narrows the band.
  std::shared_ptr<const detail::Sparsity<T>> sparsity{};
};

}  // namespace odes
