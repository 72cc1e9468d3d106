// What the two bindings share: the methods that they offer, and a way to interrupt a run.
#pragma once

#include <chrono>
#include <functional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <variant>

#include <odes/simulate.hpp>

namespace bindings {

/// By its name in odes::methods, among those that need no step. Throws std::invalid_argument.
inline odes::AnyMethod method_named(std::string_view name) {
  std::string offered;
  for (const odes::NamedMethod& entry : odes::methods) {
    const bool is_offered =
        odes::traits(entry.method).adaptive && !std::holds_alternative<odes::GaussLegendre>(entry.method);
    if (!is_offered) continue;
    if (entry.name == name) return entry.method;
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

/// For Request::progress, which every run of a simulation reports to.
inline odes::simulation::ProgressMaker polling(Poll poll) {
  return [poll = std::move(poll)](const std::string& /*work*/) {
    return [due = now_and_then(poll)](double /*done*/) { due(); };
  };
}

}  // namespace bindings
