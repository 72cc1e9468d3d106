#pragma once

#include <filesystem>
#include <string>

#include "homework/io/output/plot/figure.hpp"
#include "homework/io/output/printout.hpp"

namespace homework {

/// Where and in what form a command leaves its results. Nothing is created until there is a file to write.
struct Output {
  /// The path of a file in the folder, which this creates.
  [[nodiscard]] std::filesystem::path file(const std::string& name) const;
  /// The same settings for a subfolder.
  [[nodiscard]] Output inside(const std::string& name) const {
    return {folder / name, format, plot, json, grey};
  }
  /// Draws the figure into the folder, unless plotting is off, and returns the file's bytes.
  std::string save(const Figure& figure) const;
  /// Adds the line that names the files: these tables, and the figures unless plotting is off.
  void list_files(std::vector<std::string> tables, const std::vector<Figure>& figures,
                  Printout& summary) const;

  /// Call it after replacing trajectory.csv, unless a new report follows.
  void note_outdated_report(std::string_view folder_option) const;

  std::filesystem::path folder;
  std::string format;
  bool plot;
  bool json;
  /// Whether curves turn grey at the horizon.
  bool grey = true;
};

}  // namespace homework
