// The run-time choice of instruction set. Not public.
//
// A kernel is a function template over Isa, declared in a header and defined in a *.simd.cpp file, which the
// build compiles once per instruction set. That file instantiates the kernel for `compiled_isa`, and callers
// reach it through dispatch(). Whatever such a file defines must be local to it or carry the instruction set
// in its name (as Lanes does), or the linker could give AVX code to a machine without it.
#pragma once

#include <optional>
#include <string_view>
#include <type_traits>

namespace lufac::simd {

enum class Isa { baseline, avx2, avx512 };

/// The environment variable that caps the instruction set.
inline constexpr const char* isa_variable = "PENDULA_ISA";

[[nodiscard]] std::string_view isa_name(Isa isa);
[[nodiscard]] std::optional<Isa> parse_isa(std::string_view name);

/// The widest set that the processor has and PENDULA_ISA allows, decided at the first call.
[[nodiscard]] Isa active_isa();

template <Isa isa>
using IsaTag = std::integral_constant<Isa, isa>;

/// Calls choose(IsaTag<isa>{}) for the active set: dispatch([](auto isa) { return &kernel<isa()>; }).
template <class Choose>
decltype(auto) dispatch(Choose choose) {
#if defined(__x86_64__)
  const Isa isa = active_isa();
  if (isa == Isa::avx512) return choose(IsaTag<Isa::avx512>{});
  if (isa == Isa::avx2) return choose(IsaTag<Isa::avx2>{});
#endif
  return choose(IsaTag<Isa::baseline>{});
}

}  // namespace lufac::simd
