// Grades a class: unpacks each submission, runs it confined, examines it, and writes the reports.
#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <vector>

#include "homework/io/output/printout.hpp"
#include "homework/io/processes/confinement.hpp"
#include "homework/tools/grade/exam.hpp"
#include "homework/tools/grade/submission.hpp"

namespace homework::grading {

struct Grading {
  std::vector<Criterion> criteria;
  bool strict = false;
  /// In seconds, for one call.
  double timeout = 5;
  Confinement confinement{};
  /// If not empty, a shell command that speaks the protocol, in place of Octave and Python.
  std::string command{};
  /// The grader's own files, which are put beside the student's.
  std::vector<std::filesystem::path> extra_files{};
  std::size_t jobs = 1;
  /// What the user types to change the memory limit, for a message.
  std::string memory_option{};
};

struct Grade {
  std::string name;
  Language language = Language::octave;
  Exam exam{};
  /// For the grader to judge. They cost no points.
  std::vector<std::string> notes{};
};

/// In the order of `paths`. The grades point into `grading`.
[[nodiscard]] std::vector<Grade> grade_all(const std::vector<std::filesystem::path>& paths,
                                           const Grading& grading);

/// grades.csv, summary.html and a page for each in feedback/.
void write_reports(const std::vector<Grade>& grades, const std::filesystem::path& folder);

/// Gradescope's results.json.
[[nodiscard]] std::string gradescope_results(const Grade& grade);

/// The scores, and the commonest faults.
[[nodiscard]] Printout class_printout(const std::vector<Grade>& grades);

}  // namespace homework::grading
