// Grades a class: unpacks each submission, runs it confined, examines it, and writes the reports.
#pragma once

#include <array>
#include <cstddef>
#include <filesystem>
#include <string>
#include <vector>

#include "homework/io/output/printout.hpp"
#include "homework/io/processes/confinement.hpp"
#include "homework/tools/grade/exam.hpp"
#include "homework/tools/grade/gradebook.hpp"
#include "homework/tools/grade/sources.hpp"

namespace homework::grading {

struct Grading {
  Course course;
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
  /// What the user types to change the memory limit and each call, for messages.
  std::string memory_option{};
  std::array<std::string, all_routines.size()> call_options{};
};

struct Grade {
  Submission submission;
  Sources sources{};
  Exam exam{};
  /// What the teacher should look at. While there is any, the score is not the student's mark.
  std::vector<std::string> review{};
  /// What casts no doubt on the score.
  std::vector<std::string> notes{};
};

/// In the order of the submissions. The grades point into `grading`.
[[nodiscard]] std::vector<Grade> grade_all(const std::vector<Submission>& submissions,
                                           const Grading& grading);

/// Enters the mark of each grade that needs no review, and returns their number. A grade that has no cell of
/// its own gets a review.
std::size_t fill_gradebook(Gradebook& gradebook, std::vector<Grade>& grades, const Course& course);

/// grades.csv, summary.html and a page for each in feedback/.
void write_reports(const std::vector<Grade>& grades, const Grading& grading,
                   const std::filesystem::path& folder);

/// Gradescope's results.json.
[[nodiscard]] std::string gradescope_results(const Grade& grade, const Course& course);

/// The scores, the commonest faults, and what the class defined in place of missing routines.
[[nodiscard]] Printout class_printout(const std::vector<Grade>& grades, const Grading& grading);

/// What the submissions that lack a routine define in its place.
struct OtherCalls {
  /// Each call, and in how many submissions, the commonest first.
  std::vector<std::pair<std::string, std::size_t>> functions{};
  /// The options that would grade the commonest. Empty if none looks like a routine.
  std::string options{};
};
[[nodiscard]] OtherCalls other_calls(const std::vector<Grade>& grades, const Grading& grading);

}  // namespace homework::grading
