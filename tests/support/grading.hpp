// The fixture of the grader's tests, which plants faults in copies of correct submissions.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "tests/support/program.hpp"

namespace support {

struct Planted {
  /// Below `samples`.
  std::string file;
  std::string right, wrong;
  std::string routine;
  /// What the default rubric leaves of the routine's points.
  double left;
  std::string cause;
};

class Grading : public testing::Test {
 protected:
  using json = nlohmann::json;
  using Words = std::vector<std::string>;

  inline static const std::string samples = PENDULA_SOURCE_DIR "/tests/data/submissions/";
  inline static const std::string manual = PENDULA_SOURCE_DIR "/docs/grading/";
  inline static const std::map<std::string, double> full_marks{{"LUfac", 20}, {"Lsolve", 10}, {"Usolve", 10}};

  void copy(const std::string& sample, const std::string& name) {
    std::filesystem::create_directories(box.path(name));
    std::filesystem::copy(samples + sample, box.path(name), std::filesystem::copy_options::recursive);
  }

  void plant(const std::string& name, const std::filesystem::path& file, const std::string& right,
             const std::string& wrong) {
    copy(file.parent_path(), name);
    std::string text = read_file(samples / file);
    ASSERT_THAT(text, testing::HasSubstr(right));
    box.write(name / file.filename(), text.replace(text.find(right), right.size(), wrong));
  }

  json grade(Words words) {
    words.insert(words.begin(), {"grade", "--json"});
    const Outcome outcome = box.pendula(words);
    EXPECT_EQ(outcome.exit_code, 0) << outcome.err;
    const json result = json::parse(outcome.out);
    isolated = result["isolated"];
    return result["submissions"];
  }

  void expect_found(const std::vector<Planted>& faults, Words words = {}) {
    for (std::size_t k = 0; k < faults.size(); ++k) {
      words.push_back(std::to_string(k));
      plant(words.back(), faults[k].file, faults[k].right, faults[k].wrong);
    }
    const json graded = grade(words);
    for (std::size_t k = 0; k < faults.size(); ++k) {
      SCOPED_TRACE(faults[k].wrong + " gave " + graded[k].dump());
      for (const auto& [routine, points] : full_marks)
        EXPECT_EQ(graded[k][routine], routine == faults[k].routine ? faults[k].left : points);
      EXPECT_EQ(!graded[k]["review"].get<std::string>().empty(),
                faults[k].left == full_marks.at(faults[k].routine));
      ASSERT_EQ(graded[k]["findings"].size(), 1U);
      // A course's own routines are named as their files are.
      const std::filesystem::path file = faults[k].file;
      const std::string name = file.parent_path() == "own_calls" ? file.stem().string() : faults[k].routine;
      EXPECT_THAT(graded[k]["findings"][0],
                  testing::AllOf(testing::StartsWith(name), testing::HasSubstr(faults[k].cause)));
    }
  }

  Sandbox box;
  bool isolated = false;
};

}  // namespace support
