#pragma once

#include <cstddef>
#include <span>
#include <type_traits>
#include <vector>

#include <lufac/lu.hpp>
#include <odes/detail/decimal.hpp>
#include <odes/equations/algebra/table.hpp>
#include <odes/equations/evaluation/interpreter.hpp>

namespace odes::equations {

template <Real T>
T value_of(const Literal& number) {
  if constexpr (std::is_same_v<T, double>) return number.value;
  if (!number.exact) return detail::from_decimal<T>(number.decimal);
  using Wide = std::conditional_t<std::is_floating_point_v<T>, double, T>;  // holds both parts exactly
  const auto above = static_cast<double>(number.exact->numerator);
  const auto below = static_cast<double>(number.exact->denominator);
  return std::is_same_v<T, float> ? T(Wide(above) / Wide(below)) : T(T(above) / T(below));
}

template <Real T>
struct ScalarMath {
  using Number = T;
  using Pivot = std::size_t;

  static T compute(Op op, const T& a, const T& b) { return equations::compute(op, a, b); }
  static T sin(const T& x) { return compute(Op::sin, x, x); }
  static T cos(const T& x) { return compute(Op::cos, x, x); }
  static T sqrt(const T& x) { return compute(Op::sqrt, x, x); }
  static const T& select(const T& condition, const T& a, const T& b) {
    return condition == 0 ? b : condition == 1 ? a : condition;
  }

  static T position(std::size_t n, const T* r, const Slot* entries, const T& x) {
    return position_in(
        n, [&](std::size_t k) -> const T& { return r[entries[k]]; }, x);
  }
  static T lookup(std::size_t n, const T* r, const Slot* entries, const T& k) {
    return entry_of(
        n, [&](std::size_t j) -> const T& { return r[entries[j]]; }, k);
  }

  /// A flag leaves NaN on U's diagonal, which Usolve flags in turn.
  static void factor(std::size_t n, const T* r, const Slot* entries, T* LU, Pivot* p) {
    for (std::size_t k = 0; k < n * n; ++k) LU[k] = r[entries[k]];
    if (!lufac::LUfac(lufac::MatrixView<T>(LU, n, n), std::span(p, n)).ok())
      LU[0] = detail::not_a_number<T>();
  }

  static void solve(std::size_t n, const T* factors, const Pivot* p, const T* r, const Slot* entries, T* x) {
    for (std::size_t k = 0; k < n; ++k) x[k] = r[entries[k]];
    substitute(n, factors, p, x);
  }

  /// The solution is NaN if a flag is raised.
  static void substitute(std::size_t n, const T* factors, const Pivot* p, T* x) {
    const lufac::MatrixView<const T> LU(factors, n, n);
    if (lufac::Lsolve(LU, {p, n}, std::span(x, n)).ok() && lufac::Usolve(LU, std::span(x, n)).ok()) return;
    std::fill_n(x, n, detail::not_a_number<T>());
  }
};

/// A program with registers of its own. The program must outlive it.
template <Real T>
class Evaluator {
 public:
  Evaluator(const Program& program, std::span<const T> symbols);

  /// See `interpret` for the branches.
  void run(const T& t, std::span<const T> y, const T* branches = nullptr);
  void run(const T& t, std::span<const T> y, std::span<T> results, const T* branches = nullptr) {
    run(t, y, branches);
    for (std::size_t k = 0; k < results.size(); ++k) results[k] = result(k);
  }

  [[nodiscard]] const T& result(std::size_t k) const { return registers_[program_->results[k]]; }
  [[nodiscard]] const Program& program() const { return *program_; }
  [[nodiscard]] std::span<const T> registers() const { return registers_; }
  [[nodiscard]] std::span<const std::size_t> swaps() const { return swaps_; }

 private:
  const Program* program_;
  std::vector<T> registers_;
  std::vector<std::size_t> swaps_;
};

inline Code code_of(const Program& program, std::size_t begin, std::size_t end) {
  return {program.code.data(), program.code.data() + begin, program.code.data() + end, program.lists.data()};
}

template <Real T>
Evaluator<T>::Evaluator(const Program& program, std::span<const T> symbols)
    : program_(&program), registers_(program.registers, T(0)), swaps_(program.swaps) {
  for (const auto& [slot, number] : program.numbers) registers_[slot] = value_of<T>(number);
  if (program.pi != none) registers_[program.pi] = detail::pi<T>();
  for (const auto& [slot, from] : program.symbols) registers_[slot] = symbols[from];
  interpret<ScalarMath<T>, T>(code_of(program, 0, program.setup), registers_.data(), swaps_.data(), nullptr);
}

template <Real T>
void Evaluator<T>::run(const T& t, std::span<const T> y, const T* branches) {
  const Program& program = *program_;
  if (program.time != none) registers_[program.time] = t;
  for (const auto& [slot, from] : program.states) registers_[slot] = y[from];
  interpret<ScalarMath<T>>(code_of(program, program.setup, program.code.size()), registers_.data(),
                           swaps_.data(), branches);
}

extern template class Evaluator<double>;

}  // namespace odes::equations
