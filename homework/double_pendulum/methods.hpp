// The methods that the program offers for the double pendulum.
#pragma once

#include <array>
#include <string_view>
#include <variant>

#include <odes/odes.hpp>

namespace homework::double_pendulum {

using AnyMethod =
    std::variant<odes::GaussLegendre, odes::RK4, odes::DormandPrince5, odes::Euler, odes::RadauIIA>;

struct MethodChoice {
  /// As --method spells it.
  std::string_view name;
  std::string_view title;
  AnyMethod method;
  /// Whether it chooses its steps from the tolerances.
  bool adaptive = false;
  /// Whether it needs the tolerances even with a fixed step.
  bool newton = false;
  /// Whether it is Gauss-Legendre with the stages and the steps left to the program.
  bool automatic = false;
};

inline constexpr std::array method_choices{
    MethodChoice{
        .name = "gauss", .title = "Gauss-Legendre", .method = odes::GaussLegendre{}, .automatic = true},
    MethodChoice{.name = "rk4", .title = "RK4", .method = odes::RK4{}},
    MethodChoice{
        .name = "dopri5", .title = "Dormand-Prince", .method = odes::DormandPrince5{}, .adaptive = true},
    MethodChoice{
        .name = "radau", .title = "Radau IIA", .method = odes::RadauIIA{}, .adaptive = true, .newton = true},
    MethodChoice{.name = "euler", .title = "Explicit Euler", .method = odes::Euler{}},
    MethodChoice{
        .name = "midpoint", .title = "Implicit midpoint", .method = odes::GaussLegendre{.stages = 1}},
};

/// `name` is one of the above.
constexpr const MethodChoice& method_named(std::string_view name) {
  return *std::find_if(method_choices.begin(), method_choices.end(),
                       [&](const MethodChoice& choice) { return choice.name == name; });
}

}  // namespace homework::double_pendulum
