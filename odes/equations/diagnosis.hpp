// What a model's expressions tell of statements without effect, and of a NaN.
#pragma once

#include <span>
#include <string>
#include <vector>

#include <odes/equations/compiled_model.hpp>

namespace odes::equations {

/// A remark on the definitions that nothing uses, if there are any.
[[nodiscard]] std::vector<std::string> notes_on_unused(const Source& source,
                                                       const std::vector<Target>& unused);

/// Remarks on the events whose conditions hold at the start, where none fires.
[[nodiscard]] std::vector<std::string> notes_on_events(const CompiledModel& model, double t,
                                                       std::span<const double> y);

/// The innermost term that makes this entry of f NaN or infinite here, in words; or else nothing.
[[nodiscard]] std::string non_finite_term(const CompiledModel& model, std::span<const double> symbols,
                                          std::size_t entry, double t, std::span<const double> y);

/// The failure for a value of System::outside that is not 0.
[[nodiscard]] detail::Outcome left_table(const CompiledModel& model, std::span<const double> symbols,
                                         std::ptrdiff_t call, double t, std::span<const double> y);

}  // namespace odes::equations
