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
  [[gnu::always_inline]] void find_order(std::size_t k) const {
    {
      const Term factor = over_order(memory_.load(job_.scale), false);
      for (Slot i = 0; i < job_.n; ++i)
        set(i, k, memory_.load((latest_ - job_.series_count)[job_.f[i]]) * factor);
    }
    if (k == job_.order) return;
    for (const LaneRule *next = job_.rules, *end = next + job_.rule_count; next != end; ++next) {
      if (next->form == LaneRule::Form::sum) {
        sum(next->rule.to, job_.parts + next->rule.a, job_.parts + next->rule.b, k);
      } else if (next->form == LaneRule::Form::twin_chains) {
        twin_chains(*next, k);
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

  /// Terms j and k - j go to separate sums, and the new coefficients come last, so that little has to wait.
  [[nodiscard, gnu::always_inline]] Term convolve(Slot a, Slot b, std::size_t k, std::size_t first) const {
    const Row left = row(a), right = row(b);
    Term low = memory_.zero(), high = memory_.zero();
    std::size_t j = 1, rest = k - 1;
    if (first == 0 && a == b) {
      for (; j < rest; ++j, --rest) add_product(low, left[j], left[rest]);
      if (j == rest) high = left[j] * left[j];
      add_product(low, left[k], left[0]);
      return low + low + high;
    }
    for (; j < rest; ++j, --rest) {
      add_product(low, left[j], right[rest]);
      add_product(high, left[rest], right[j]);
    }
    if (j == rest) add_product(low, left[j], right[j]);
    if (first == 0) add_product(high, left[0], right[k]);
    return multiply_add(left[k], right[0], low + high);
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

  /// Sums left[j] right[k - j] over 0 < j < k for each right side. An even order has all but two products of
  /// the next in its registers, and leaves their sum in `ahead`.
  template <std::size_t count>
  [[gnu::always_inline]] void sum_inner_products(const Row& left, const Row (&rights)[count], std::size_t k,
                                                 double* ahead, Term (&sums)[count]) const {
    if (k % 2 == 1) {
      for (std::size_t m = 0; m < count; ++m) {
        sums[m] = k == 1 ? memory_.zero() : multiply_add(left[1], rights[m][k - 1], Row{memory_, ahead}[m]);
        if (k > 1) add_product(sums[m], left[k - 1], rights[m][1]);
      }
      return;
    }
    Term right[count], later[count];
    for (std::size_t m = 0; m < count; ++m) {
      right[m] = memory_.held(rights[m][k - 1]);
      sums[m] = left[1] * right[m];
      later[m] = memory_.zero();
    }
    for (std::size_t j = 2; j < k; ++j) {
      const Term shared = memory_.held(left[j]);
      for (std::size_t m = 0; m < count; ++m) {
        add_product(later[m], shared, right[m]);
        right[m] = memory_.held(rights[m][k - j]);
        add_product(sums[m], shared, right[m]);
      }
    }
    for (std::size_t m = 0; m < count; ++m) memory_.store(ahead + m * memory_.lanes(), later[m]);
  }

  [[gnu::always_inline]] void sum(Slot to, const LanePart* part, const LanePart* end, std::size_t k) const {
    Term total = memory_.zero();
    for (; part != end; ++part) {
      if (part->b == none) {
        add_product(total, memory_.load(part->factor), term(part->a, k));
        continue;
      }
      const Row left = row(part->a), right[] = {row(part->b)};
      Term inner[1];
      sum_inner_products(left, right, k, part->ahead, inner);
      if (part->first == 0) add_product(inner[0], left[0], right[0][k]);
      add_product(inner[0], left[k], right[0][0]);
      add_product(total, memory_.load(part->factor), inner[0]);
    }
    set(to, k, total);
  }

  [[gnu::always_inline]] void twin_chains(const LaneRule& both, std::size_t k) const {
    const Row slopes[] = {row(both.rule.b), row(both.twin.b)};
    Term sums[2];
    sum_inner_products(row(both.rule.a), slopes, k, both.ahead, sums);
    const Term newest = times_order(term(both.source, k));
    set(both.rule.a, k, newest);
    for (std::size_t m = 0; m < 2; ++m) {
      const Recurrence& chain = m == 0 ? both.rule : both.twin;
      add_product(sums[m], newest, slopes[m][0]);
      set(chain.to, k, over_order(sums[m], chain.kind == Recurrence::Kind::negative_chain));
    }
  }

  const LaneStepJob& job_;
  Memory& memory_;
  double* const* latest_;
  double order_, reciprocal_;
};

}  // namespace odes::equations
