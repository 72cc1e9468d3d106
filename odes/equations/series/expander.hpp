#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include <odes/detail/expansion.hpp>
#include <odes/equations/evaluation/evaluator.hpp>
#include <odes/equations/series/limb_sums.hpp>
#include <odes/equations/series/rules.hpp>

namespace odes::equations {

/// Finds the solution's Taylor coefficients by automatic differentiation (Jorba and Zou, Experimental
/// Mathematics 14, 2005, section 2). The recurrences must outlive it.
template <Real T>
class Expander {
 public:
  Expander(const Recurrences& recurrences, std::span<const T> symbols)
      : rules_(recurrences), constant_terms_(recurrences.constant_terms, symbols), sums_(recurrences.roles) {}

  /// Fills in the coefficients. See `interpret` for the branches.
  void expand(const T& t, std::span<const T> y, const T* branches, detail::Expansion<T>& result);

  // What apply_rule needs.
  const T& select(Slot condition, Slot a, Slot b, std::size_t k) {
    return term(term(condition, 0) == 0 ? b : a, k);
  }
  T times_order(const T& x) const { return x * order_; }
  T over_order(const T& x, bool negative) const { return x / (negative ? negative_order_ : order_); }

  /// An Elastic type's convolutions read LimbSums. So of the series that are no state, only the constant and
  /// the newest term are kept, which lets all fit into the cache.
  T& term(Slot series, std::size_t k) {
    if (!Elastic<T> || series < rules_.f.size()) return of(series)[k];
    return of(static_cast<Slot>(rules_.f.size()))[2 * series + (k == 0 ? 0 : 1)];
  }

  void set(Slot series, std::size_t k, const T& value) {
    if constexpr (Elastic<T>) sums_.record(series, k, value.binary());
    term(series, k) = value;
  }

  /// The sum of a[j] b[k - j] from j = first. The terms before that must be zero or still unknown.
  T convolve(Slot a, Slot b, std::size_t k, std::size_t first) {
    if constexpr (Elastic<T>) {
      return T(sums_.convolve(a, b, k));
    } else {
      const T* const left = of(a);
      const T* const right = of(b);
      // The two terms with a new coefficient come last, so that the others need not wait for it.
      T sum = 0;
      for (std::size_t j = 1; j < k; ++j) sum += left[j] * right[k - j];
      return sum + (first == 0 ? T(left[k] * right[0] + left[0] * right[k]) : T(left[k] * right[0]));
    }
  }

  void solve(Slot number, std::size_t k);

 private:
  T* of(Slot series) { return coefficients_.data() + series * length_; }

  const Recurrences& rules_;
  Evaluator<T> constant_terms_;
  LimbSums sums_;
  std::size_t length_ = 0;
  T order_ = 0, negative_order_ = 0;  // k and -k
  std::vector<T> coefficients_;
  std::vector<T> unknowns_;
};

template <Real T>
void Expander<T>::expand(const T& t, std::span<const T> y, const T* branches, detail::Expansion<T>& result) {
  if (length_ != result.order + 1) {
    length_ = result.order + 1;
    const std::size_t count = rules_.roles.size();
    coefficients_.assign(Elastic<T> ? y.size() * length_ + 2 * count : count * length_, T(0));
  }
  Precision<T> precision(result.bits);
  result.bits_of_order.assign(length_, result.bits);
  if constexpr (Elastic<T>) sums_.begin(result.order, result.bits);

  constant_terms_.run(t, y, branches);
  for (Slot series = 0; series < rules_.roles.size(); ++series)
    set(series, 0, constant_terms_.result(series));
  if (rules_.time != none) set(rules_.time, 1, result.scale);
  for (std::size_t k = 1; k <= result.order; ++k) {
    if constexpr (Elastic<T>) precision.set(result.bits_of_order[k] = sums_.bits_for(k));
    negative_order_ = -(order_ = T(k));
    for (Slot i = 0; i < y.size(); ++i) set(i, k, term(rules_.f[i], k - 1) * result.scale / order_);
    if (k == result.order) break;
    if (Elastic<T> && k == 2 && rules_.time != none) term(rules_.time, k) = 0;
    for (const Recurrence& rule : rules_.rules) apply_rule(rule, k, *this);
  }
  result.coefficients.assign(of(0), of(static_cast<Slot>(y.size())));
}

/// M[0] u[k] = f[k] - M[1] u[k - 1] - ... - M[k] u[0], solved with LUfac's factors of M[0].
template <Real T>
void Expander<T>::solve(Slot number, std::size_t k) {
  const Recurrences::LinearSystem& system = rules_.systems[number];
  const std::size_t n = system.u.size();
  unknowns_.resize(n);
  for (std::size_t i = 0; i < n; ++i) unknowns_[i] = term(system.f[i], k);
  for (const auto& [row, col, series] : system.varying)
    unknowns_[row] -= convolve(series, system.u[col], k, 1);
  const Instruction& factoring = rules_.constant_terms.code[system.factoring];
  ScalarMath<T>::substitute(n, &constant_terms_.registers()[factoring.to],
                            &constant_terms_.swaps()[factoring.c], unknowns_.data());
  for (std::size_t i = 0; i < n; ++i) set(system.u[i], k, unknowns_[i]);
}

}  // namespace odes::equations
