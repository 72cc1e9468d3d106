#pragma once

#include <cstdint>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include <odes/detail/outcome.hpp>
#include <odes/equations/data.hpp>
#include <odes/equations/evaluation/program.hpp>
#include <odes/equations/series/recurrences.hpp>
#include <odes/equations/system/system.hpp>

namespace odes::equations {

/// `name` is a parameter, or a start such as "x(0)".
struct Setting {
  std::string name;
  std::string expression;
};

[[nodiscard]] std::vector<DataFile> data_files(std::string_view text);

/// From the text to the system. `open` names the symbols that keep no value; without it, none keeps one.
[[nodiscard]] System analyse(std::string_view text, const std::vector<Setting>& settings, const Data& data,
                             const std::vector<std::string>* open);

/// A model's system and the programs for it, which serve every number type. Threads may share it.
class CompiledModel {
 public:
  struct Jacobian {
    Program program;
    /// The row and the column of each result.
    std::vector<std::pair<std::uint32_t, std::uint32_t>> places;
  };

  CompiledModel(std::string_view text, std::vector<Setting> settings, const std::vector<std::string>& open,
                Data data = {});
  /// For a system that was made from that of `origin`, and has the same open symbols.
  CompiledModel(const CompiledModel& origin, System derived);

  [[nodiscard]] Program compile(std::span<const Id> results) const;
  /// The program of one of `watched`, which is made when first asked for.
  [[nodiscard]] const Program& watch(std::size_t k) const;
  /// Whether the exact Jacobian is cheap enough to find. It is found when first asked for.
  [[nodiscard]] bool has_jacobian() const;
  [[nodiscard]] const Jacobian& jacobian() const;
  /// The Jacobian's band in another order of the states, if that is much narrower than in their own.
  [[nodiscard]] std::optional<lufac::Band> reordered_band() const;
  /// These too are found when first asked for.
  [[nodiscard]] const Recurrences& recurrences() const;

  /// Judges the results of varying_masses, now and at the start.
  [[nodiscard]] detail::Outcome check_masses(std::span<const double> now, std::span<const double> first,
                                             double t, bool has_failed) const;

  std::string text;
  std::vector<Setting> settings;
  Data data;
  System system;
  std::vector<std::string> open_names;
  std::vector<double> open_values;
  std::vector<std::uint32_t> symbol_numbers;

  /// The starts, t_end, t0, and the entries of the system's mass matrix.
  Program constants;
  Program f;
  /// What a run must look at inside its steps: the events' margins, and the operands of the switches and of
  /// the features.
  std::vector<Id> watched;
  Program all_margins, all_operands;
  Program switch_values;
  Program differentiated;
  /// Of System::outside.
  Program outside;
  /// The entries of the solved blocks that vary.
  Program varying_masses;
  std::vector<const System::Block*> varying_blocks;

  std::vector<Program> guards;
  std::vector<Program> actions;
  /// The columns, those of them that are periodic, and the points.
  Program columns, periodic_columns, points;

 private:
  void compile_programs();
  /// An event's margin pays no heed to the branches that f keeps.
  [[nodiscard]] Program compile_unheld(std::span<const Id> results) const;

  mutable std::mutex watch_mutex_;
  mutable std::vector<std::optional<Program>> watch_programs_;
  mutable std::once_flag jacobian_is_found_;
  mutable Jacobian jacobian_;
  mutable std::once_flag order_is_found_;
  mutable std::optional<lufac::Band> reordered_band_;
  mutable std::once_flag recurrences_are_found_;
  mutable Recurrences recurrences_;
};

}  // namespace odes::equations
