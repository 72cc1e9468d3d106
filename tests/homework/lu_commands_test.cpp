#include <cmath>
#include <filesystem>
#include <fstream>
#include <map>
#include <sstream>

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include <lufac/lufac.hpp>

#include "homework/assignment/elimination.hpp"
#include "homework/tools/grade/table.hpp"
#include "homework/tools/grade/test_matrices.hpp"
#include "tests/support/program.hpp"

namespace {

using nlohmann::json;
using testing::Contains;
using testing::HasSubstr;
using Words = std::vector<std::string>;
namespace grading = homework::grading;
namespace fs = std::filesystem;

const std::string matrix_samples = PENDULA_SOURCE_DIR "/tests/data/matrices/";

class LuCommands : public testing::Test {
 protected:
  json run(Words words, int exit_code = 0, const std::string& input = "") {
    words.emplace_back("--json");
    const support::Outcome outcome = box.pendula(words, input);
    EXPECT_EQ(outcome.exit_code, exit_code) << words[1] << outcome.err;
    return json::parse(outcome.out);
  }

  static void expect_near(const json& x, const std::vector<double>& exact) {
    ASSERT_EQ(x.size(), exact.size());
    for (std::size_t i = 0; i < exact.size(); ++i) EXPECT_NEAR(x[i].get<double>(), exact[i], 1e-12);
  }

  static std::string literal(int n, const std::function<double(int, int)>& entry) {
    std::string text = "[";
    for (int k = 0; k < n * n; ++k)
      text += fmt::format("{}{}", entry(k / n, k % n), k % n == n - 1 ? ";" : " ");
    return text + "]";
  }

  support::Sandbox box;
};

TEST_F(LuCommands, SolveEverySavedSample) {
  std::size_t count = 0;
  for (const fs::directory_entry& entry : fs::directory_iterator(matrix_samples)) {
    const std::string name = entry.path().filename();
    const std::string path = entry.path();
    Words words;
    if (name.starts_with("A_")) words = {"solve", path, matrix_samples + "b_plain.txt"};
    if (name.starts_with("b_")) words = {"solve", matrix_samples + "A_excel_sep_line.csv", path};
    if (name.starts_with("Ab_")) words = {"solve", path, path + ":b"};
    if (name.starts_with("mm_") && name.ends_with(".mtx"))
      words = {"solve", path, fs::path(path).replace_extension("b.txt")};
    if (words.empty()) continue;
    SCOPED_TRACE(name);
    expect_near(run(words)["x"], {1, -2, 3, 0.5});
    ++count;
  }
  EXPECT_EQ(count, 46U);
  EXPECT_EQ(run({"lufac", matrix_samples + "other_octave_eye.txt"}), run({"lufac", "eye(4)"}));
  EXPECT_EQ(run({"lufac", matrix_samples + "other_fortran_no_E.txt"}), run({"lufac", "[1e-120 1; 2 1e120]"}));
  EXPECT_EQ(run({"lufac", matrix_samples + "other_numpy_print_wrapped.txt"}),
            run({"lufac", matrix_samples + "other_numpy_print_wrapped.dense.txt"}));
}

TEST_F(LuCommands, RefuseUnreadableSamplesByCause) {
  for (const auto& [name, cause] :
       std::map<std::string, std::string>{{"empty.txt", "is empty"},
                                          {"empty_cell.csv", "line 2, column 10: an empty cell"},
                                          {"excel_thousands.csv", "thousands separator"},
                                          {"mm_complex.mtx", "is complex"},
                                          {"mm_too_big_for_dense.mtx", "limit of 10000"},
                                          {"mm_zero_based.mtx", "zero-based"},
                                          {"numpy.npy", "savetxt"},
                                          {"numpy_print_elided.txt", "left out"},
                                          {"octave_v7.mat", "-ascii"},
                                          {"ragged.txt", "row 3 has 3 entries"},
                                          {"absent.txt", "cannot open"}}) {
    const support::Outcome outcome = box.pendula({"solve", fmt::format("{}refuse_{}", matrix_samples, name)});
    EXPECT_EQ(outcome.exit_code, 2) << name;
    EXPECT_THAT(outcome.err, HasSubstr(cause));
    EXPECT_EQ(outcome.out, "");
  }
}

TEST_F(LuCommands, LetTheMatrixSettleACommaOnlyWhereItIsEvidence) {
  const std::string b = matrix_samples + "b_excel_decimalcomma.csv";
  EXPECT_THAT(box.pendula({"solve", matrix_samples + "A_excel_bom_crlf.csv", b}).err,
              HasSubstr("is ambiguous"));
  expect_near(run({"solve", matrix_samples + "A_plain.txt", b, "--decimal", "comma"})["x"], {1, -2, 3, 0.5});
  box.write("A.csv", "2,0\n0,4\n");
  EXPECT_EQ(run({"solve", "A.csv", "A.csv"})["x"], json({{1, 0}, {0, 1}}));
}

TEST_F(LuCommands, SolveThePublicMatrices) {
  const std::string folder = PENDULA_SOURCE_DIR "/../shared/matrices/public/";
  std::ifstream index(folder + "index.csv");
  if (!index) GTEST_SKIP() << "the Harwell-Boeing matrices are not here";
  std::string line;
  for (std::getline(index, line); std::getline(index, line);) {
    Words fields(6);  // name, n, kind, condition, log|det|, sign
    std::istringstream cells(line);
    for (std::string& field : fields) std::getline(cells, field, ',');
    SCOPED_TRACE(fields[0]);
    json s = json::parse(box.pendula({"solve", folder + fields[0] + ".mtx", "--json"}).out);
    if (fields[5] == "0") {
      EXPECT_TRUE(s["iflag"] != 0 || !s["warnings"].empty());
      continue;
    }
    EXPECT_LT(s["backward_error"].get<double>(), 1e-14);
    EXPECT_NEAR(s["log_abs_det"].get<double>(), std::stod(fields[4]), 1e-7);
    EXPECT_EQ(s["det_sign"], std::stoi(fields[5]));
    EXPECT_NEAR(std::log10(s["rcond"].get<double>() * std::stod(fields[3])), 0, 1);
  }
}

TEST_F(LuCommands, ChainThroughSavedFiles) {
  EXPECT_EQ(run({"lufac", matrix_samples + "A_plain.txt", "--save", "lu"})["p"], json({2, 3, 4, 4}));
  run({"lsolve", "lu", "lu", matrix_samples + "b_row.txt", "--save", "c"});
  expect_near(run({"usolve", "lu", "c"})["x"], {1, -2, 3, 0.5});
  EXPECT_THAT(box.pendula({"lufac", matrix_samples + "A_plain.txt"}).out,
              HasSubstr("row order of PA =\n  2  3  4  1\n"));

  const std::string saved = box.read("lu");
  run({"lufac", "[1 2]", "--save", "lu"}, 1);
  EXPECT_EQ(box.read("lu"), saved);
  EXPECT_EQ(box.pendula({"lufac", "[1]", "--save", "no/such/folder"}).exit_code, 3);
}

TEST_F(LuCommands, TakeLiteralsAndStandardInput) {
  EXPECT_EQ(run({"solve", "[2, 0; 0, 4]", "[-1 2]"})["x"], json({-0.5, 0.5}));
  EXPECT_EQ(run({"solve", "-", "[2 4; 4 8]"}, 0, "2 0\n0 4\n")["x"], json({{1, 2}, {1, 2}}));
  EXPECT_EQ(run({"solve", "-3", "6"})["x"], json({-2}));
  EXPECT_EQ(run({"solve", "[]", "[]"})["x"], json::array());
  EXPECT_EQ(run({"lufac", "[5]"})["lu"], json::parse("[[5]]"));
  EXPECT_EQ(box.pendula({"solve", "-", "-"}, "1").exit_code, 2);
}

TEST_F(LuCommands, PassBadInputOnToTheLibrary) {
  for (const auto& [words, iflag] :
       std::vector<std::pair<Words, int>>{{{"lufac", "[1 2 3; 4 5 6]"}, 1},
                                          {{"lufac", "zeros(0, 1)"}, 1},
                                          {{"lufac", "[1 NaN; 2 3]"}, -1},
                                          {{"lufac", "[0 1; 1 0]", "--no-pivot"}, 2},
                                          {{"lsolve", "eye(2)", "[1 2]", "[1 2 3]"}, 1},
                                          {{"lsolve", "eye(2)", "[0 1]", "[1 2]"}, 1},
                                          {{"lsolve", "eye(2)", "[1.5 2]", "[1 2]"}, 1},
                                          {{"usolve", "[0 1; 0 1]", "[1 1]"}, 2},
                                          {{"solve", "eye(2)", "[1 2 3]"}, 1},
                                          {{"solve", "[1 2; 3 6]"}, 3},
                                          {{"solve", "zeros(2)"}, 3},
                                          {{"solve", "[0 1; 0 0]"}, 3},
                                          {{"solve", "[1 2 3; 4 5 6; 8 10 12]"}, 4},
                                          {{"solve", "[1e308 1e308; -1e308 1e308]", "[1e308; 0]"}, -1}}) {
    EXPECT_EQ(run(words, 1)["iflag"], iflag) << words[1];
  }
}

TEST_F(LuCommands, WarnExactlyWhenTheAnswerIsDoubtful) {
  json s = json::parse(box.pendula({"solve", "[0 1 -4; 2 -3 2; 5 -8 7]", "--json"}).out);
  EXPECT_TRUE(s["iflag"] != 0 || !s["warnings"].empty());

  s = run({"solve", "[1e-20 0; 0 1]"});
  EXPECT_EQ(s["x"], json({1, 1}));
  EXPECT_NEAR(s["rcond"].get<double>(), 1e-20, 1e-34);
  EXPECT_THAT(box.pendula({"solve", "[1e-20 0; 0 1]"}).out, HasSubstr("warning: A is nearly singular"));

  s = run({"solve", literal(2, [](int i, int j) { return (i == j ? 2 : 1) * 0x1p-1030; })});
  EXPECT_EQ(s["x"], json({1, 1}));
  EXPECT_TRUE(s["warnings"].empty());

  s = run({"solve", "-"}, 0, literal(400, [](int i, int j) { return i == j ? 0.1 : 0; }));
  EXPECT_NEAR(s["log_abs_det"].get<double>(), 400 * std::log(0.1), 1e-9);
  EXPECT_TRUE(s["warnings"].empty());
  EXPECT_EQ(s["x"].size(), 400U);

  EXPECT_THAT(run({"solve", "1e300", "1e-300"})["warnings"].dump(), HasSubstr("residual"));
}

TEST_F(LuCommands, RepairOrReportGrowth) {
  const std::string A = literal(60, [](int i, int j) { return i == j || j == 59 ? 1 : i > j ? -1 : 0; });
  json s = run({"solve", A});
  EXPECT_EQ(s["growth"], 0x1p59);
  expect_near(s["x"], std::vector<double>(60, 1));
  EXPECT_THAT(run({"solve", A, "--no-refine"})["warnings"].dump(), HasSubstr("residual"));
  EXPECT_THAT(box.pendula({"solve", A}).out, HasSubstr("abridged"));
}

TEST_F(LuCommands, TraceTheTextbooksSteps) {
  const std::string out = box.pendula({"lufac", "[1 2; 4 4]", "--trace"}).out;
  for (const char* const part : {"pivot 4 in row 2", "swap rows 1 and 2", "row 2 <- row 2 - (0.25) * row 1",
                                 "P =\n  0  1\n  1  0\n", "U =\n  4  4\n  0  1\n"}) {
    EXPECT_THAT(out, HasSubstr(part));
  }
  EXPECT_THAT(box.pendula({"lufac", "[1e-20 1; 1 1]", "--no-pivot"}).out, HasSubstr("warning"));

  grading::Matrix traced = grading::random_matrix<double>(9, 9, 1);
  grading::Matrix textbook = traced;
  grading::Swaps p;
  grading::Swaps textbook_p(9);
  ASSERT_TRUE(homework::lu::eliminate(traced, p, {}).ok());
  lufac::textbook::LUfac(textbook, textbook_p);
  EXPECT_EQ(traced, textbook);
  EXPECT_EQ(p, textbook_p);
}

TEST_F(LuCommands, CheckPassesTheLibrary) {
  json once = run({"check", "--seed", "9", "--sizes", "4,17", "--count", "1"});
  json twice = run({"check", "--seed", "9", "--sizes", "4,17", "--count", "2"});
  EXPECT_EQ(twice["passed"].get<int>() - once["passed"].get<int>(), 2 * 11);
  EXPECT_EQ(run({"check"})["failed"], 0);
}

Words failures_of(const std::function<void(grading::Routines&)>& damage) {
  grading::Routines routines = grading::library_routines();
  damage(routines);
  const auto command = [](std::uint64_t seed, std::size_t n) {
    return "check --seed " + std::to_string(seed) + " --sizes " + std::to_string(n) + " --count 1";
  };
  return grading::run_checks(routines, {.seed = 4, .sizes = {5}, .command = command}).failures;
}

TEST(Check, CatchesEliminationWithoutPivoting) {
  const Words failures = failures_of([](grading::Routines& routines) {
    routines.LUfac = [](grading::Matrix& A, grading::Swaps& p) {
      return homework::lu::eliminate(A, p, {.pivot = false});
    };
  });
  EXPECT_THAT(failures, Contains(HasSubstr("needs a swap")));
  EXPECT_THAT(failures, Contains(HasSubstr("pendula check --seed 4 --sizes 5 --count 1")));
}

TEST(Check, CatchesAnUntestedFirstPivot) {
  const Words failures = failures_of([](grading::Routines& routines) {
    routines.Usolve = [](const grading::Matrix& LU, grading::Matrix& c) {
      const lufac::Flag flag = lufac::Usolve(LU, c);
      return flag.iflag() == 2 ? lufac::Flag() : flag;
    };
  });
  EXPECT_THAT(failures, Contains(HasSubstr("zero at U(1, 1) of 4 x 4: expected iflag 2, got 0")));
}

TEST(Check, CatchesSwapsNotAppliedToB) {
  const Words failures = failures_of([](grading::Routines& routines) {
    routines.Lsolve = [](const grading::Matrix& LU, grading::Swaps p, grading::Matrix& b) {
      for (std::size_t k = 0; k < p.size(); ++k) p[k] = k;
      return lufac::Lsolve(LU, p, b);
    };
  });
  EXPECT_THAT(failures, Contains(HasSubstr("random, n = 5: the residual ratio")));
}

}  // namespace
