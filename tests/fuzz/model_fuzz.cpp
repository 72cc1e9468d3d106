// Any text gives a model that can be shown and evaluated, or an EquationError.
#include <cstddef>
#include <cstdint>
#include <string_view>

#include <odes/equations.hpp>

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  try {
    const auto model = odes::Equations::parse(std::string_view(reinterpret_cast<const char*>(data), size));
    static_cast<void>(
        model.show(size % 2 == 0 ? odes::Equations::Notation::text : odes::Equations::Notation::latex));
    static_cast<void>(odes::solve(model.problem<double>(), odes::RadauIIA{}, {.rtol = 1e-3, .max_steps = 3}));
  } catch (const odes::EquationError&) {
    return 0;
  }
  return 0;
}
