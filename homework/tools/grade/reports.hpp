// What the grader and the students get to read.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "homework/io/output/printout.hpp"
#include "homework/tools/grade/grade.hpp"

namespace homework::grading {

/// grades.csv, summary.html and a page for each in feedback/.
void write_reports(const std::vector<Grade>& grades, const std::filesystem::path& folder);

/// Gradescope's results.json.
[[nodiscard]] std::string gradescope_results(const Grade& grade);

/// The scores, and the commonest faults.
[[nodiscard]] Printout class_printout(const std::vector<Grade>& grades);

}  // namespace homework::grading
