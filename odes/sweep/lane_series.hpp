// Taylor's recurrences across lanes, written once for the kernel and for machine code.
#pragma once

#include <cstddef>

#include <odes/equations/series/rules.hpp>
#include <odes/sweep/lane_step.hpp>

namespace odes::equations {

/// The coefficients while order k is found, as apply_rule needs them. A Term has a number for each lane; the
/// `Memory` loads and stores them.
template <class Memory>
class LaneSeries {
 public:
  using Term = typename Memory::Term;

  LaneSeries(const LaneStepJob& job, Memory& memory, std::size_t k)
      : job_(job),
        memory_(memory),
        latest_(job.terms + k * job.series_count),
        order_(static_cast<double>(k)),
        reciprocal_(1 / order_) {
    if (k == 0) __builtin_unreachable();
  }

  /// As Expander::expand.
  [[gnu::always_inline]] void find_order(std::size_t k) {
    {
      const Term factor = over_order(memory_.load(job_.scale), false);
      for (Slot i = 0; i < job_.n; ++i)
        set(i, k, memory_.load((latest_ - job_.series_count)[job_.f[i]]) * factor);
    }
    if (k == job_.order) return;
    if (k % 2 == 0) sum_inner_products<Memory::convolutions_at_once>(job_.convolutions, k);
    for (const LaneRule *next = job_.rules, *end = next + job_.rule_count; next != end; ++next) {
      if (next->is_sum) {
        sum(next->rule.to, job_.parts + next->rule.a, job_.parts + next->rule.b, k);
      } else {
        apply_rule(next->rule, k, *this);
      }
    }
  }

  /// Of order 0 or k.
  [[nodiscard]] Term term(Slot series, std::size_t k) const {
    return memory_.load((k == 0 ? job_.terms : latest_)[series]);
  }
  void set(Slot series, std::size_t /*k*/, const Term& value) const { memory_.store(latest_[series], value); }
  [[nodiscard]] Term times_order(const Term& x) const { return x * order_; }
  [[nodiscard]] Term over_order(const Term& x, bool negative) const {
    return x * (negative ? -reciprocal_ : reciprocal_);
  }
  [[nodiscard]] Term select(Slot condition, Slot a, Slot b, std::size_t k) const {
    return memory_.select(term(condition, 0), term(a, k), term(b, k));
  }

  /// Call it for each of the job's convolutions in the order of their sums.
  [[nodiscard, gnu::always_inline]] Term convolve(Slot a, Slot b, std::size_t k, std::size_t first) {
    const Row left = row(a), right = row(b);
    Term sum = k == 1 ? memory_.zero() : Row{memory_, next_sums_}[k % 2];
    next_sums_ += 2 * memory_.lanes();
    if (k % 2 == 1 && k > 1) {
      add_product(sum, left[1], right[k - 1]);
      add_product(sum, left[k - 1], right[1]);
    }
    if (first == 0) add_product(sum, left[0], right[k]);
    add_product(sum, left[k], right[0]);
    return sum;
  }

  [[gnu::always_inline]] void solve(Slot number, std::size_t k) const {
    const LaneSystem& system = job_.systems[number];
    const std::size_t n = system.factoring->b;
    const Row inverse{memory_, system.inverse};
    for (std::size_t i = 0; i < n; ++i) {
      Term u = inverse[i] * term(system.side, k);
      for (Slot j = 1; j < n; ++j) add_product(u, inverse[i + j * n], term(system.side + j, k));
      set(system.u[i], k, u);
    }
  }

 private:
  struct Row {
    Term operator[](std::size_t k) const { return memory.load(first + k * memory.lanes()); }

    Memory& memory;
    const double* first;
  };

  [[nodiscard]] Row row(Slot series) const { return {memory_, job_.terms[series]}; }

  /// Sums left[j] right[k - j] over 0 < j < k, which is most of the work, for `count` convolutions at once so
  /// that none waits for its last product. An even order has all but two products of the next in its
  /// registers too.
  template <std::size_t count>
  [[gnu::always_inline]] void sum_inner_products(const LaneConvolution* group, std::size_t k) const {
    const LaneConvolution* const end = job_.convolutions + job_.convolution_count;
    for (; end - group >= static_cast<std::ptrdiff_t>(count); group += count) {
      Term now[count], later[count], right[count];
      for (std::size_t m = 0; m < count; ++m) {
        right[m] = memory_.held(row(group[m].right)[k - 1]);
        now[m] = row(group[m].left)[1] * right[m];
        later[m] = memory_.zero();
      }
      for (std::size_t j = 2; j < k; ++j) {
        for (std::size_t m = 0; m < count; ++m) {
          const Term left = memory_.held(row(group[m].left)[j]);
          add_product(later[m], left, right[m]);
          right[m] = memory_.held(row(group[m].right)[k - j]);
          add_product(now[m], left, right[m]);
        }
      }
      for (std::size_t m = 0; m < count; ++m) {
        double* const sums = job_.sums + 2 * group[m].number * memory_.lanes();
        memory_.store(sums, now[m]);
        memory_.store(sums + memory_.lanes(), later[m]);
      }
    }
    if constexpr (count > 1) sum_inner_products<count - 1>(group, k);
  }

  [[gnu::always_inline]] void sum(Slot to, const LanePart* part, const LanePart* end, std::size_t k) {
    Term total = memory_.zero();
    for (; part != end; ++part) {
      add_product(total, memory_.load(part->factor),
                  part->b == none ? term(part->a, k) : convolve(part->a, part->b, k, part->first));
    }
    set(to, k, total);
  }

  const LaneStepJob& job_;
  Memory& memory_;
  double* const* latest_;
  double order_, reciprocal_;
  const double* next_sums_ = job_.sums;
};

}  // namespace odes::equations
