// Everything that decides a sweep's rows.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include <odes/sweep.hpp>

#include "homework/tools/run/runner.hpp"
#include "homework/tools/sweep/cases.hpp"

namespace homework::sweeping {

/// Part `number`, from 1, of `count` stretches of runs.
struct Shard {
  std::uint64_t number = 1;
  std::uint64_t count = 1;
};

/// The tables of a sweep. A run has one row in the first, and any number in the others.
enum class Kind { run, mark, curve };

/// Something for each table.
template <class Item>
struct PerTable : std::array<Item, 3> {
  Item& operator()(Kind kind) { return this->at(static_cast<std::size_t>(kind)); }
  const Item& operator()(Kind kind) const { return this->at(static_cast<std::size_t>(kind)); }
};

struct Sweep {
  /// Throws UsageError if the model cannot be run so.
  Sweep(TextModel text_model, Cases varied, const Request& request, std::optional<double> nudge);

  [[nodiscard]] std::uint64_t begin(Shard shard) const {
    return cases.count * (shard.number - 1) / shard.count;
  }
  [[nodiscard]] std::uint64_t end(Shard shard) const { return cases.count * shard.number / shard.count; }

  /// Places in `columns`. The values of the run follow t_final.
  [[nodiscard]] std::size_t status_column() const { return 1 + cases.names.size(); }
  [[nodiscard]] std::size_t agrees_column() const { return columns.size() - cases.text_names.size() - 1; }

  [[nodiscard]] const std::vector<std::string>& columns_of(Kind kind) const {
    return kind == Kind::run ? columns : kind == Kind::mark ? mark_columns : curve_columns;
  }
  /// The tables that it has, with that of the runs first.
  [[nodiscard]] std::vector<Kind> tables() const;

  /// Appends a run's rows.
  void write(const odes::SweepRun& run, std::uint64_t number, PerTable<std::string>& texts) const;

  /// Its equations are open in the names of the cases.
  TextModel model;
  Cases cases;
  odes::SweepOptions options;
  /// The parameters that stay the same, and the method, in words.
  std::string description;
  std::string method;
  /// The same for sweep.info.
  std::string choices;

  /// Of sweep.csv, marks.csv and curves.csv. Empty for a table that the sweep does not have.
  std::vector<std::string> columns;
  std::vector<std::string> mark_columns;
  std::vector<std::string> curve_columns;
  /// For each event.
  std::vector<bool> is_mark;
  bool can_stop = false;
};

}  // namespace homework::sweeping
