// A table as the lists of a model's `data` statement.
#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include <odes/equations.hpp>

#include "homework/errors.hpp"
#include "homework/io/reading/headings.hpp"

namespace homework {

[[nodiscard]] inline matrix_files::ReadOptions data_options(const std::string& file) {
  return {.max_size = 2'000'000, .argument = file, .series = true, .has_names = true};
}

/// `model` is the model's text. Throws UsageError.
[[nodiscard]] inline std::vector<odes::Equations::DataColumn> data_columns(
    const matrix_files::Reading& reading, const std::string& path, const std::string& model) {
  // Above the numbers there may also be a title, or a row of units.
  const auto merit = [&](const std::vector<std::string>& names) {
    std::size_t letters = names.empty() ? 0 : 1;
    for (std::string name : names) {
      std::ranges::replace(name, ' ', '_');
      if (model.find(name) != std::string::npos) letters += name.size();
    }
    return letters;
  };
  const std::vector<std::string> names = matrix_files::column_names(reading, merit);
  const matrix_files::Matrix& A = reading.matrix;
  if (names.empty())
    refuse("{}: a line above the numbers must name each of their {} columns", path, A.cols());
  std::vector<odes::Equations::DataColumn> columns;
  for (std::size_t j = 0; j < A.cols(); ++j)
    columns.push_back({names[j], {A.data() + j * A.rows(), A.data() + (j + 1) * A.rows()}});
  return columns;
}

}  // namespace homework
