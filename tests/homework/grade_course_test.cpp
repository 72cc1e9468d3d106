// `pendula grade` on what courses hand in: their own calls, the sites' downloads, and gradebooks.
#include <filesystem>
#include <string>
#include <vector>

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>
#include <unistd.h>

#include "tests/support/grading.hpp"

namespace {

using nlohmann::json;
using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

class GradeCourse : public support::Grading {
 protected:
  /// Runs Python lines that write archives. They may use `right`, a correct lu.py, and `pack(zip, files)`.
  void pack(const std::string& lines) {
    box.write("pack.py",
              "import json, zipfile\nright = open('" + samples + R"*(numpy_permutation/lu.py').read()
no_abs = right.replace("np.abs(A[k:, k])", "A[k:, k]")
def pack(name, files):
    with zipfile.ZipFile(name, "w") as z:
        for file, text in files.items():
            z.writestr(file, text)
    return open(name, "rb").read()
)*" + lines);
    ASSERT_EQ(box.shell("python3 pack.py").err, "");
  }

  const Words own_calls{"--lufac",          "[L,U,P] = mylu(A)", "--lsolve",
                        "y = forward(L,b)", "--usolve",          "x = backsub(U,b)"};
};

TEST_F(GradeCourse, TakesItsOwnCallsWithAnErrorForAFlag) {
  const std::string mylu = "own_calls/mylu.m", swap = "L([k r], 1:k-1) = L([r k], 1:k-1);";
  expect_found(
      {{mylu, swap, "", "LUfac", 14, "leaves the earlier multipliers"},
       {mylu, swap, "L([k r], :) = L([r k], :);", "LUfac", 14, "L is not lower triangular"},
       {mylu, "P([k r], :) = P([r k], :);", "", "LUfac", 14, "p does not record"},
       {mylu, "r = r + k - 1;", "r = r + k - 1; if U(k, k) ~= 0, r = k; end", "LUfac", 14,
        "only when the pivot is zero"},
       {mylu, "pivot == 0", "pivot < 1e-14", "LUfac", 18, "tolerance"},
       {"own_calls/forward.m", "assert(", "error('to do'); assert(", "Lsolve", 0, "error on valid input"},
       {"own_calls/backsub.m", " || any(diag(U) == 0)", "", "Usolve", 8,
        "no zero on U's diagonal is flagged. Try: [x] = backsub([0], [1])"},
       {"own_calls/backsub.m", "diag(U) == 0", "U(n, n) == 0", "Usolve", 8, "only in the last row"}},
      own_calls);
}

TEST_F(GradeCourse, FeedbackUsesOnlyTheCoursesNames) {
  // This one refuses a singular matrix, which --strict leaves to the last routine.
  plant("wary", "own_calls/mylu.m", "error('A is singular');", "L = []; U = []; P = []; return;");
  Words words = own_calls;
  words.insert(words.end(), {"wary", "--strict"});
  grade(words);
  EXPECT_THAT(box.read("grades/feedback/wary.html"), AllOf(HasSubstr("mylu: "), HasSubstr("which is backsub"),
                                                           Not(testing::ContainsRegex("LUfac|[LU]solve"))));
}

TEST_F(GradeCourse, TakesOtherOrdersPythonAndNoPivoting) {
  json graded = grade({samples + "own_calls_python", "--lufac", "P, L, U = plu(A)", "--lsolve",
                       "y = lower(L, P, b, n)", "--usolve", "none"});
  EXPECT_EQ(graded[0]["score"], 30) << graded;
  EXPECT_EQ(graded[0]["max_score"], 30);
  plant("plain", "own_calls/mylu.m", "r = r + k - 1", "r = k");
  graded = grade({"plain", "--lufac", "[L,U] = mylu(A)", "--lsolve", "none", "--usolve", "none"});
  EXPECT_EQ(graded[0]["score"], 20) << graded;
  for (const char* call : {"[L,P] = f(A)", "[Q,R] = f(A)", "mylu", "[L,U] = f(A"})
    EXPECT_EQ(box.pendula({"grade", "plain", "--lufac", call}).exit_code, 2) << call;
}

TEST_F(GradeCourse, ShowsWhatTheClassDefinedAndTheOptionsToType) {
  const std::string options =
      R"*(--lufac "[L,U,P] = mylu(A)" --lsolve "y = forward(L,b)" --usolve "x = backsub(U,b)")*";
  EXPECT_THAT(box.pendula({"grade", samples + "own_calls"}).out,
              AllOf(HasSubstr(options), HasSubstr("review: found no function")));
  EXPECT_THAT(box.read("grades/summary.html"), HasSubstr("[L,U,P] = mylu(A)"));
  EXPECT_THAT(box.shell("\"$PENDULA\" grade --json " + samples + "own_calls " + options).out,
              HasSubstr("\"score\":40"));
}

TEST_F(GradeCourse, GivesFullMarksToCorrectWorkInAnyDress) {
  plant("columns", "numpy_permutation/lu.py", "(c[i] - A", "(c[i, 0] - A");
  copy("modern_matlab", "modern/part: 1");
  pack(R"(
cells = ["%matplotlib inline\n!pip install numpy", "%%bash\nls (", "oops(", "def LUfac(A): pass", right]
json.dump({"cells": [{"cell_type": "code", "source": c.splitlines(True)} for c in cells]}, open("book.ipynb", "w"))
code = open(')" +
       samples + R"(one_file/homework2.m').read()
pack("live.mlx", {"matlab/document.xml": '<w:p><w:pStyle w:val="code"/><w:t><![CDATA[' + code + "]]></w:t></w:p>"})
)");
  for (const json& one : grade({"modern", "columns", samples + "rows_stay", "book.ipynb", "live.mlx"})) {
    EXPECT_EQ(one["score"], 40) << one;
    EXPECT_EQ(one["review"], "");
  }
}

TEST_F(GradeCourse, LeavesToTheTeacherWhatCannotBeRunHere) {
  const std::string Usolve = "textbook/Usolve.m", numpy = "numpy_permutation/lu.py";
  plant("function", Usolve, "x = c;", "x = pagetranspose(c');");
  plant("option", Usolve, "x = c;", "x = c + 0 * sum(c, 'omitnan');");
  plant("module", numpy, "def Usolve", "from not_installed import jit\n@jit\ndef Usolve");
  plant("solver", numpy, "x = np.zeros(len(c))", "return np.linalg.solve(np.triu(A), c), 0");
  plant("renamed", numpy, "def Usolve", "def back_substitute");
  plant("flagless", Usolve, "[x, iflag] =", "x =");
  plant("whole", numpy, "return c, 0", "return Usolve(A, c)");
  box.write("scan.pdf", "%PDF");
  for (const json& one :
       grade({"function", "option", "module", "solver", "renamed", "flagless", "whole", "scan.pdf"}))
    EXPECT_NE(one["review"], "") << one;
  EXPECT_THAT(box.read("grades/feedback/function.html"),
              AllOf(HasSubstr("not judged"), Not(HasSubstr("misspelt"))));

  plant("typo", Usolve, "length(c)", "lenght(c)");
  plant("bracket", Usolve, "length(c)", "length(c");
  for (const json& one : grade({"typo", "bracket"})) {
    EXPECT_EQ(one["score"], 30);
    EXPECT_EQ(one["review"], "") << one;
  }
}

TEST_F(GradeCourse, FillsInCanvassGradebook) {
  pack(R"(pack("submissions.zip", {
    "samplea_11_901_lu.py": no_abs, "samplea_11_905_lu-1.py": right,
    "sampleb_LATE_12_902_hw.zip": pack("inner.zip", {"hw/lu.py": no_abs}),
    "samplec_13_903_scan.pdf": "%PDF", "samplee_15_904_lu.py": right, "samplea_16_906_lu.py": right}))");
  const auto gradebook = [](const std::string& a, const std::string& b) {
    return "\uFEFFStudent,ID,SIS User ID,SIS Login ID,Section,HW 1 (70),LU (71),Current Score\r\n"
           "    Points Possible,,,,,5.00,10.00,(read only)\r\n"
           "\"A, Sample\",11,007,a,\"S \"\"1\"\"\",4.00," +
           a + ",80\r\n\"B, Sample\",12,,b,S,-1," + b +
           ",\r\n"
           "\"C, Sample\",13,,c,S,,,\r\n\"D, Sample\",14,,d,S,,3.50,\r\n\"A, Sample\",16,,a2,S,,EX,\r\n";
  };
  box.write("book.csv", gradebook("", ""));
  const json graded = grade({"submissions.zip", "--gradebook", "book.csv", "--column", "LU"});
  EXPECT_EQ(box.read("grades/book.csv"), gradebook("10", "9.25"));
  ASSERT_EQ(graded.size(), 5U);
  EXPECT_EQ(graded[1]["name"], "samplea (16)");
  EXPECT_EQ(graded[4]["id"], "15");
  EXPECT_THAT(graded[4]["review"], HasSubstr("matches no row"));

  EXPECT_THAT(box.pendula({"grade", "submissions.zip", "--gradebook", "book.csv"}).err,
              HasSubstr("\"LU (71)\""));
  EXPECT_EQ(
      box.pendula({"grade", "submissions.zip", "--gradebook", "book.csv", "--column", "LU", "--out", "."})
          .exit_code,
      2);
  EXPECT_EQ(box.read("book.csv"), gradebook("", ""));
  EXPECT_EQ(box.shell("head -c 1500 submissions.zip >cut.zip; \"$PENDULA\" grade cut.zip --gradebook "
                      "book.csv --column LU")
                .exit_code,
            2);
}

TEST_F(GradeCourse, FillsInMoodlesWorksheetAsASpreadsheetSavedIt) {
  pack(
      R"(pack("all.zip", {"Sample A_21_assignsubmission_file_/lu.py": right, "Sample B_22_assignsubmission_file_my_lu.py": no_abs,
    "Sample C_23_assignsubmission_onlinetext/onlinetext.html": "sorry"}))");
  const std::string header = "Identifier;Full name;Grade;Maximum Grade;Feedback comments\n";
  const std::string rest = "Participant 23;Sample C;;10,00;\nParticipant 24;Sample D;;10,00;\"two\nlines\"\n";
  box.write("sheet.csv",
            header + "Participant 21;Sample A;;10,00;Neat.\nParticipant 22;Sample B;;10,00\n" + rest);
  grade({"all.zip", "--gradebook", "sheet.csv"});
  EXPECT_EQ(box.read("grades/sheet.csv"), header +
                                              "Participant 21;Sample A;10;10,00;Neat. 40 of 40 points.\n"
                                              "Participant 22;Sample B;\"9,25\";10,00;37 of 40 points. "
                                              "LUfac: the pivot search compares without abs (3 lost).\n" +
                                              rest);
}

TEST_F(GradeCourse, KeepsOneStudentsNumberedFilesTogetherAndFeedbackPlain) {
  pack(
      R"*(pack("one.zip", {"hw_2_1_lu.py": right.split("def Usolve")[0], "hw_3_1_up.py": "import numpy as np\ndef Usolve" + right.split("def Usolve")[1]}))*");
  plant("x/sample", "numpy_permutation/lu.py", "np.abs(A[k:, k])", "A[k:, k]");
  plant("y/sample", "numpy_permutation/lu.py", "(np.diag(A) == 0)",
        "((np.diag(A) == 0) | (abs(np.diag(A)) > 1e99))");
  box.write("rubric.json", R"({"LUfac": {"signs": 0}})");
  const json graded = grade({"one.zip", "x/sample", "y/sample", "--rubric", "rubric.json"});
  ASSERT_EQ(graded.size(), 3U);
  EXPECT_EQ(graded[0]["score"], 37);
  EXPECT_EQ(graded[1]["name"], "x/sample");
  EXPECT_EQ(graded[1]["findings"], json::array());
  EXPECT_THAT(box.read("grades/feedback/sample.html"), Not(HasSubstr("whatever its sign")));
  EXPECT_THAT(graded[2]["findings"][0], HasSubstr("[[4e+200, 1e+200], [0, 2e+200]]"));
}

TEST_F(GradeCourse, KeepsGradescopesRubricAndResultsFromTheStudent) {
  if (::geteuid() != 0) GTEST_SKIP() << "only root can run code as another user";
  // Without bubblewrap, and in a tree that anybody may enter, as on Gradescope.
  const auto outcome =
      box.shell(R"*(
    root=$(mktemp -d /tmp/autograder-XXXXXX) && chmod 755 "$root" && trap 'rm -r "$root"' EXIT
    mkdir "$root"/{source,results,submission,bin} && echo '{"LUfac": 30}' >"$root/source/rubric.json"
    for name in bash python3 mkdir chmod rm; do ln -s "$(PATH=/usr/bin:/bin command -v $name)" "$root/bin"; done
    ln -s "$PENDULA" "$root/bin/pendula"
    echo "import os
def LUfac(A): raise ValueError([os.getuid() == 0, os.path.exists('$root/submission'),
  os.access('$root/source/rubric.json', os.R_OK), os.access('$root/results', os.W_OK)])" >"$root/submission/lu.py"
    PATH=$root/bin AUTOGRADER=$root )*" +
                manual + R"(gradescope/run_autograder >&2 && cat "$root/results/results.json")");
  EXPECT_THAT(outcome.out, AllOf(HasSubstr("[False, True, False, False]"), HasSubstr("0 of 50")))
      << outcome.err;
}

TEST_F(GradeCourse, ShipsNoSolutionsAndNamesTheCureForAppArmor) {
  const auto shipped =
      box.shell(manual + "gradescope/make_zip a.zip && cmake -E tar xf a.zip && tar -tzf pendula.tar.gz");
  EXPECT_THAT(shipped.out, AllOf(HasSubstr("homework/main.cpp"), Not(HasSubstr("tests/")))) << shipped.err;
  const auto stopped =
      box.shell(R"(mkdir bin empty; ln -s /bin/false bin/bwrap; PATH=$PWD/bin "$PENDULA" grade empty)");
  EXPECT_THAT(stopped.err, HasSubstr("bwrap-userns-restrict"));
}

}  // namespace
