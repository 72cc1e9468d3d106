// Canvas's exported gradebook or Moodle's grading worksheet, in which only the cells of the marks change.
#pragma once

#include <cstddef>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "homework/tools/grade/submission.hpp"

namespace homework::grading {

class Gradebook {
 public:
  /// `column` is Canvas's assignment, which `column_option` names in messages. Throws UsageError.
  Gradebook(const std::filesystem::path& file, const std::string& column, const std::string& column_option);

  /// Why no mark can be entered for the submission. Empty if one can.
  [[nodiscard]] std::string obstacle(const Submission& submission) const;
  /// `share` is the fraction of the points that was earned. Returns what the cell held, if that differs.
  std::string enter(const Submission& submission, double share, const std::string& comment);

  /// In UTF-8, and otherwise as it was read.
  [[nodiscard]] std::string text() const;

 private:
  void read(const std::filesystem::path& file);
  [[nodiscard]] std::string cell(std::size_t row, std::optional<std::size_t> column) const;
  [[nodiscard]] std::optional<std::size_t> column_named(const std::string& name) const;
  void choose_assignment(const std::string& column, const std::string& column_option);
  [[nodiscard]] std::optional<double> points_possible(std::size_t row) const;
  void set(std::size_t row, std::size_t column, const std::string& text);

  /// The cells as they were written, with their quotes.
  std::vector<std::vector<std::string>> rows_;
  std::string byte_order_mark_, line_end_;
  char delimiter_ = ',';
  Site site_ = Site::none;
  std::size_t header_ = 0;
  std::size_t marks_ = 0;
  /// Canvas's row "Points Possible".
  std::size_t points_row_ = 0;
  std::multimap<std::string, std::size_t> rows_by_id_;
};

}  // namespace homework::grading
