#include <algorithm>
#include <array>
#include <cstdlib>

#include <lufac/simd/isa.hpp>

namespace lufac::simd {
namespace {

constexpr std::array<std::string_view, 3> names{"baseline", "avx2", "avx512"};

Isa widest_supported() {
#if defined(__x86_64__)
  __builtin_cpu_init();
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) {
    const bool avx512 = __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") &&
                        __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512bw");
    return avx512 ? Isa::avx512 : Isa::avx2;
  }
#endif
  return Isa::baseline;
}

Isa widest_allowed() {
  const char* const setting = std::getenv(isa_variable);
  if (setting == nullptr || *setting == '\0') return Isa::avx512;
  return parse_isa(setting).value_or(Isa::baseline);  // a misspelt cap is still a wish for caution
}

}  // namespace

std::string_view isa_name(Isa isa) { return names.at(static_cast<std::size_t>(isa)); }

std::optional<Isa> parse_isa(std::string_view name) {
  const auto found = std::find(names.begin(), names.end(), name);
  if (found == names.end()) return std::nullopt;
  return static_cast<Isa>(found - names.begin());
}

Isa active_isa() {
  static const Isa isa = std::min(widest_supported(), widest_allowed());
  return isa;
}

}  // namespace lufac::simd
