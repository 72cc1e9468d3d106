// A chain of equal point masses on massless rods, pinned at the origin: a banded DAE of index 3.
#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <stdexcept>
#include <vector>

#include <lufac/lu.hpp>
#include <odes/problem.hpp>

namespace odes::models {

/// A state is (x, y, vx, vy, lambda) for each link in turn, with y upwards. With r_k the rod that ends at
/// mass k, and lambda_k its tension over its length,
///
///   m v_k' = -lambda_k r_k + lambda_(k+1) r_(k+1) - (0, m g),   0 = |r_k|^2 - l^2.
template <Real T>
struct Chain {
  static constexpr std::size_t per_link = 5;
  using Vector = std::array<T, 2>;

  std::size_t links = 20;
  /// Of the whole chain.
  T mass = 1;
  T length = 1;
  T g = T(980665) / 100000;

  /// At rest along +x.
  [[nodiscard]] std::vector<T> straight() const { return folded(T(1)); }

  /// At rest, with the first half of the rods pointing down and the others up, and the tip `gap` lengths to
  /// the side of the pin. Throws std::invalid_argument unless there is a link and 0 < gap <= 1.
  [[nodiscard]] std::vector<T> folded(const T& gap) const {
    if (links == 0 || !(gap > 0 && gap <= 1))
      throw std::invalid_argument("Chain: needs links, and 0 < gap <= 1");
    using detail::sqrt;
    const T drop = sqrt(T((1 - gap) * (1 + gap)));
    const std::size_t down = (links + 1) / 2;
    std::vector<T> u(per_link * links, T(0));
    for (std::size_t k = 1; k <= links; ++k) {
      u[per_link * (k - 1)] = length * gap * T(k) / T(links);
      u[per_link * (k - 1) + 1] -= length * drop * T(k <= down ? k : 2 * down - k) / T(links);
    }
    set_tensions_at_rest(u);
    return u;
  }

  /// (x, y, vx, vy, lambda) of the last link.
  [[nodiscard]] static std::span<const T> tip(std::span<const T> u) { return u.last(per_link); }

  [[nodiscard]] T energy(std::span<const T> u) const {
    T sum = 0;
    for (std::size_t i = 0; i < u.size(); i += per_link) {
      sum += (u[i + 2] * u[i + 2] + u[i + 3] * u[i + 3]) / 2 + g * u[i + 1];
    }
    return sum * mass / T(links);
  }

  /// The motion from a state such as straight() or folded(). A wrong size throws std::invalid_argument.
  [[nodiscard]] Problem<T> problem(const std::vector<T>& start, const T& t_end) const {
    if (start.size() != per_link * links) throw std::invalid_argument("Chain: five values a link are needed");
    Problem<T> result{.y0 = start, .t_end = t_end, .band = lufac::Band{9, 7}};
    result.f = [model = *this](T /*t*/, std::span<const T> u, std::span<T> du) { model.equations(u, du); };
    result.jacobian = [model = *this](T /*t*/, std::span<const T> u, JacobianRef<T> J) {
      model.jacobian(u, J);
    };
    std::vector<T> diagonal;
    for (std::size_t k = 0; k < links; ++k) {
      diagonal.insert(diagonal.end(), {1, 1, 1, 1, 0});
      result.index.insert(result.index.end(), {1, 1, 2, 2, 3});
    }
    result.mass = Mass<T>::diagonal(diagonal);
    return result;
  }

 private:
  /// The rod of the link whose variables start at i.
  static Vector rod(std::span<const T> u, std::size_t i) {
    if (i == 0) return {u[0], u[1]};
    return {T(u[i] - u[i - per_link]), T(u[i + 1] - u[i + 1 - per_link])};
  }

  void equations(std::span<const T> u, std::span<T> du) const {
    const T per_mass = T(links) / mass;
    const T l = length / T(links);
    Vector outer_pull{};
    for (std::size_t i = u.size(); i > 0;) {
      i -= per_link;
      const Vector r = rod(u, i);
      const Vector pull{T(per_mass * u[i + 4] * r[0]), T(per_mass * u[i + 4] * r[1])};
      du[i] = u[i + 2];
      du[i + 1] = u[i + 3];
      du[i + 2] = outer_pull[0] - pull[0];
      du[i + 3] = outer_pull[1] - pull[1] - g;
      du[i + 4] = r[0] * r[0] + r[1] * r[1] - l * l;
      outer_pull = pull;
    }
  }

  void jacobian(std::span<const T> u, JacobianRef<T> J) const {
    const T per_mass = T(links) / mass;
    for (std::size_t i = 0; i < u.size(); i += per_link) {
      const Vector r = rod(u, i);
      const T stiffness = per_mass * u[i + 4];
      for (std::size_t d = 0; d < 2; ++d) {
        const std::size_t x = i + d;
        J(x, x + 2) = 1;
        J(x + 2, x) -= stiffness;
        J(x + 2, i + 4) = -per_mass * r[d];
        J(i + 4, x) = 2 * r[d];
        if (i == 0) continue;
        const std::size_t inner = x - per_link;
        J(x + 2, inner) = J(inner + 2, x) = stiffness;
        J(inner + 2, inner) -= stiffness;
        J(inner + 2, i + 4) = per_mass * r[d];
        J(i + 4, inner) = -2 * r[d];
      }
    }
  }

  /// No rod may begin to stretch: r_k . (v_k' - v_(k-1)') = 0, a positive definite tridiagonal system.
  void set_tensions_at_rest(std::vector<T>& u) const {
    const auto product = [&](std::size_t j, std::size_t k) -> T {
      const Vector a = rod(u, per_link * j);
      const Vector b = rod(u, per_link * k);
      return a[0] * b[0] + a[1] * b[1];
    };
    lufac::BandMatrix<T> A(links, {1, 1});
    for (std::size_t k = 0; k < links; ++k) {
      A(k, k) = (k == 0 ? 1 : 2) * product(k, k);
      if (k > 0) A(k, k - 1) = A(k - 1, k) = -product(k - 1, k);
    }
    std::vector<T> lambda(links, T(0));
    lambda[0] -= mass / T(links) * g * u[1];
    std::vector<std::size_t> p;
    const bool solved =
        lufac::LUfac(A, p).ok() && lufac::Lsolve(A, p, lambda).ok() && lufac::Usolve(A, lambda).ok();
    for (std::size_t k = 0; k < links; ++k)
      u[per_link * k + 4] = solved ? lambda[k] : detail::not_a_number<T>();
  }
};

}  // namespace odes::models
