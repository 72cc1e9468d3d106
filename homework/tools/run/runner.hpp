// What the program adds to the library's simulations: a model's name, progress, and the summary of a run.
#pragma once

#include <functional>
#include <string>

#include <odes/simulation/enough_digits.hpp>
#include <odes/simulation/judge.hpp>
#include <odes/simulation/lyapunov.hpp>
#include <odes/simulation/plan.hpp>
#include <odes/wide.hpp>

#include "homework/io/output/plot/figure.hpp"
#include "homework/io/output/printout.hpp"

namespace homework {

using namespace odes::simulation;
using Step = odes::Step<double>;

/// It keeps a slip of the finger from filling the disk.
inline constexpr double most_rows = 2e7;

struct Model : odes::simulation::Model {
  /// `source` has a member `template <odes::Real T> System<T> system(Form) const`.
  template <class Equations>
  void define(const Equations& source) {
    in_double = [source](Form form) { return source.template system<double>(form); };
    allow_more_digits<odes::Wide>(*this,
                                  [source](Form form) { return source.template system<odes::Wide>(form); });
  }

  std::string title;
  /// The parameters and the start as they were given, in words and for JSON.
  std::string description{};
  Fields parameters{};
};

/// For Request::progress: a line on the terminal.
[[nodiscard]] std::function<void(double done)> show_progress(const std::string& work);

/// Throws NumericalFailure unless the run is complete.
Result completed(Result result);

/// What every simulation says of itself. Commands add to it.
[[nodiscard]] Printout summary_of(const Model& model, const Result& result);

/// Throws NumericalFailure if there is none.
[[nodiscard]] Lyapunov lyapunov_exponent(const Model& model, double t_end);
[[nodiscard]] Figure lyapunov_figure(const Model& model, const Lyapunov& lyapunov);

}  // namespace homework
