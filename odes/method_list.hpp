// Every method, for programs that choose one at run time.
#pragma once

#include <algorithm>
#include <array>
#include <memory>
#include <string_view>
#include <utility>
#include <variant>

#include <odes/methods/automatic.hpp>
#include <odes/methods/backward_euler.hpp>
#include <odes/methods/dormand_prince.hpp>
#include <odes/methods/dormand_prince8.hpp>
#include <odes/methods/euler.hpp>
#include <odes/methods/gauss_legendre.hpp>
#include <odes/methods/heun.hpp>
#include <odes/methods/radau_iia.hpp>
#include <odes/methods/rk4.hpp>
#include <odes/methods/taylor.hpp>

namespace odes {

/// `solve` and `Integrator` take this as they take any one method.
using AnyMethod = std::variant<Automatic, GaussLegendre, RK4, DormandPrince5, DormandPrince8, RadauIIA, Euler,
                               Heun, BackwardEuler, Taylor>;

[[nodiscard]] constexpr MethodTraits traits(const AnyMethod& method) {
  return std::visit([](const auto& one) { return one.traits(); }, method);
}

struct NamedMethod {
  /// A short name, as a command line would spell it.
  std::string_view name;
  std::string_view title;
  AnyMethod method;
};

inline constexpr std::array methods{
    NamedMethod{"auto", "Automatic", Automatic{}},
    NamedMethod{"gauss", "Gauss-Legendre", GaussLegendre{}},
    NamedMethod{"rk4", "RK4", RK4{}},
    NamedMethod{"dopri5", "Dormand-Prince", DormandPrince5{}},
    NamedMethod{"dopri8", "Dormand-Prince 8", DormandPrince8{}},
    NamedMethod{"radau", "Radau IIA", RadauIIA{}},
    NamedMethod{"euler", "Explicit Euler", Euler{}},
    NamedMethod{"heun", "Heun", Heun{}},
    NamedMethod{"backward-euler", "Backward Euler", BackwardEuler{}},
    NamedMethod{"midpoint", "Implicit midpoint", GaussLegendre{.stages = 1}},
    NamedMethod{"taylor", "Taylor", Taylor{}},
};

/// Null if no method has that name.
[[nodiscard]] constexpr const NamedMethod* find_method(std::string_view name) {
  for (const NamedMethod& entry : methods) {
    if (entry.name == name) return &entry;
  }
  return nullptr;
}

/// Its entry in `methods`.
[[nodiscard]] constexpr const NamedMethod& named(const AnyMethod& method) {
  const auto kind = [](const AnyMethod& one) {
    return std::pair(one.index(), traits(one).order == 2 && std::holds_alternative<GaussLegendre>(one));
  };
  return *std::find_if(methods.begin(), methods.end(),
                       [&](const NamedMethod& entry) { return kind(entry.method) == kind(method); });
}

}  // namespace odes
