#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "homework/cli/command.hpp"
#include "homework/output/plot/figure.hpp"

namespace homework {

/// Where and in what form a command leaves its results.
struct Output {
  /// --out, --format, --no-plot and --json.
  static std::vector<Option> options();
  /// Reads the options. Nothing is created yet.
  static Output from(const Arguments& arguments);

  /// The path of a file in the folder, which this creates.
  [[nodiscard]] std::filesystem::path file(const std::string& name) const;
  /// The same settings for a subfolder.
  [[nodiscard]] Output inside(const std::string& name) const;
  /// Draws the figure into the folder, unless plotting is off, and returns the file's bytes.
  std::string save(const Figure& figure) const;

  std::filesystem::path folder;
  std::string format;
  bool plot;
  bool json;
};

/// Joins lists of options.
[[nodiscard]] std::vector<Option> operator+(std::vector<Option> first, const std::vector<Option>& second);

}  // namespace homework
