// A table of measurements, matched to a model's variables and outputs.
#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <odes/analysis/fit.hpp>

#include "homework/io/reading/read.hpp"

namespace homework {

struct LabTable {
  using Pairs = std::vector<std::pair<std::string, std::string>>;

  /// A file, or as else read_argument takes it.
  std::string source;
  matrix_files::ReadOptions options;
  /// The names of all columns of numbers, in place of the table's own; or some names, each with its heading.
  std::vector<std::string> names{};
  Pairs headings{};
  /// For a name: a number, a percentage of each value, or a heading.
  Pairs sigmas{};
  /// What messages call the options for those.
  std::string names_option{}, sigmas_option{};
  /// If the caller has the file's bytes, `source` only names it.
  std::optional<std::string> contents{};
};

/// The times and the columns. Prints notes on what it leaves out, and throws UsageError.
[[nodiscard]] odes::FitRequest read_measurements(const LabTable& table, const odes::Equations& model);

}  // namespace homework
