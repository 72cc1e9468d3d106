#pragma once

#include <memory>
#include <span>

#include <odes/detail/stepper.hpp>
#include <odes/equations/compiled_model.hpp>

namespace odes::equations {

/// See RunEquations::make_collocation. The model must outlive it.
[[nodiscard]] std::unique_ptr<detail::Stepper<double>> make_collocation(detail::Task<double>& task,
                                                                        const CompiledModel& model,
                                                                        std::span<const double> symbols,
                                                                        double last_step);

}  // namespace odes::equations
