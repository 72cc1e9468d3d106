// What a sweep varies: a grid, or the rows of a table. Mistakes throw UsageError.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "homework/tools/run/text_model.hpp"

namespace homework::sweeping {

inline constexpr std::uint64_t most_runs = 100'000'000;

/// `count` values, with both ends, evenly or by logarithms; or else those of a list.
struct GridAxis {
  /// Of value k, which need not be whole.
  [[nodiscard]] double place(double k) const;
  /// The same, but 0.3 where that is meant.
  [[nodiscard]] double value(std::uint64_t k) const;

  double from;
  double to;
  std::uint64_t count;
  bool log;
  std::vector<double> list{};
};

struct Cases {
  void values(std::uint64_t run, std::span<double> values) const;

  /// The places of the names that have more than one value.
  [[nodiscard]] std::vector<std::size_t> spread() const;

  /// Of the parameters and starts that vary.
  std::vector<std::string> names;
  std::uint64_t count = 1;
  /// An axis for each name, the last changing fastest; or else a row of the table for each run.
  std::vector<GridAxis> axes{};
  std::vector<double> table{};
  /// The table's other columns, and their cells row by row.
  std::vector<std::string> text_names{};
  std::vector<std::string> texts{};
};

/// A name or a number without blanks and typographic signs.
[[nodiscard]] std::string plain(std::string text);

/// The columns that name a parameter or a start of the model vary it.
[[nodiscard]] Cases table_cases(const std::string& path, const TextModel& model);

}  // namespace homework::sweeping
