// What the two bindings share: the methods that they offer, and a way to interrupt a run.
#pragma once

#include <algorithm>
#include <chrono>
#include <cmath>
#include <functional>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <variant>

#include <odes/equations.hpp>

namespace bindings {

/// The methods that choose their own steps.
using Method =
    std::variant<odes::Automatic, odes::DormandPrince5, odes::DormandPrince8, odes::RadauIIA, odes::Taylor>;

/// By its name in odes::methods. Throws std::invalid_argument.
inline Method method_named(std::string_view name) {
  std::string offered;
  for (const odes::NamedMethod& entry : odes::methods) {
    const std::optional<Method> method = std::visit(
        []<class M>(const M& one) -> std::optional<Method> {
          if constexpr (std::is_constructible_v<Method, M>) return one;
          return std::nullopt;
        },
        entry.method);
    if (!method) continue;
    if (entry.name == name) return *method;
    offered += (offered.empty() ? "" : ", ") + std::string(entry.name);
  }
  throw std::invalid_argument("there is no method '" + std::string(name) + "'; choose from " + offered);
}

/// Lets the interpreter look for Ctrl-C, upon which it throws.
using Poll = std::function<void()>;

/// Polls often enough for a person, and too seldom to cost anything.
inline Poll now_and_then(Poll poll) {
  using Clock = std::chrono::steady_clock;
  constexpr std::chrono::milliseconds pause(50);
  return [poll = std::move(poll), pause, due = Clock::now() + pause]() mutable {
    if (Clock::now() < due) return;
    poll();
    due = Clock::now() + pause;
  };
}

/// odes::solve, with a poll between steps.
template <odes::Real T>
odes::Solution<T> solve_and_poll(const odes::Problem<T>& problem, const Method& method,
                                 odes::Options<T> options, Poll poll) {
  // `solve` refuses an endless run that nothing can stop, but would take any observer for a way to stop it.
  const auto stops = [](const odes::Event<T>& event) { return event.stop_after > 0; };
  if (std::isfinite(problem.t_end) || std::any_of(problem.events.begin(), problem.events.end(), stops)) {
    options.observer = [poll = now_and_then(std::move(poll))](const odes::Step<T>& /*step*/) {
      poll();
      return odes::Action::proceed;
    };
  }
  return odes::solve(problem, method, options);
}

}  // namespace bindings
