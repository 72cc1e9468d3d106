// Grades a class: unpacks each submission, runs it confined, and examines it.
#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <vector>

#include "homework/io/processes/confinement.hpp"
#include "homework/tools/grade/exam.hpp"
#include "homework/tools/grade/languages.hpp"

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

}  // namespace homework::grading
