// How the time loop, which knows no method, gets its stepper.
#pragma once

#include <functional>
#include <memory>
#include <variant>

#include <odes/detail/stepper.hpp>
#include <odes/method.hpp>

namespace odes {
namespace detail {

template <Real T>
struct Recipe {
  MethodTraits traits;
  std::function<std::unique_ptr<Stepper<T>>(Task<T>&)> make;
};

/// Each method's header declares this `extern` for double, and the library compiles it.
template <Real T, Method<T> M>
std::unique_ptr<Stepper<T>> make_stepper(Task<T>& task, const M& method) {
  return std::make_unique<typename M::template Stepper<T>>(task, method);
}

template <Real T, Method<T> M>
Recipe<T> recipe(const M& method) {
  return {method.traits(), [method](Task<T>& task) { return make_stepper(task, method); }};
}

template <Real T, Method<T>... M>
Recipe<T> recipe(const std::variant<M...>& method) {
  return std::visit([](const auto& one) { return recipe<T>(one); }, method);
}

}  // namespace detail

/// A method, or a std::variant of methods such as AnyMethod.
template <class M, class T>
concept MethodOrVariant = requires(const M& method) {
  detail::recipe<T>(method);
};

}  // namespace odes
