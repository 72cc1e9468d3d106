// Reads a CSV file of numbers under a header.
#pragma once

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <stdexcept>
#include <string>
#include <vector>

namespace support {

struct Table {
  explicit Table(const std::filesystem::path& path) {
    std::ifstream file(path);
    if (!std::getline(file, header)) throw std::runtime_error("cannot read " + path.string());
    for (std::string line; std::getline(file, line);) {
      std::istringstream stream(line);
      rows.emplace_back();
      cells.emplace_back();
      for (std::string cell; std::getline(stream, cell, ',');) {
        rows.back().push_back(std::strtod(cell.c_str(), nullptr));
        cells.back().push_back(cell);
      }
    }
  }

  /// The row whose first column is exactly t.
  [[nodiscard]] const std::vector<double>& at(double t) const {
    const auto found = std::find_if(rows.begin(), rows.end(), [&](const auto& row) { return row[0] == t; });
    if (found == rows.end()) throw std::runtime_error("no row at t = " + std::to_string(t));
    return *found;
  }

  std::string header;
  std::vector<std::vector<double>> rows;
  std::vector<std::vector<std::string>> cells;
};

/// A file of tests/data/reference.
inline Table reference(const std::string& name) {
  return Table(std::filesystem::path(PENDULA_SOURCE_DIR) / "tests/data/reference" / (name + ".csv"));
}

}  // namespace support
