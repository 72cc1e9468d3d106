#include <filesystem>

#include <arpa/inet.h>
#include <fmt/format.h>
#include <gmock/gmock.h>
#include <nlohmann/json.hpp>
#include <sys/socket.h>
#include <unistd.h>

#include "tests/support/grading.hpp"

namespace {

namespace fs = std::filesystem;
using nlohmann::json;
using testing::HasSubstr;
using testing::Not;

using Grade = support::Grading;

TEST_F(Grade, GivesFullMarksInEveryConvention) {
  Words paths;
  for (const char* name : {"textbook", "linpack", "vectorised", "one_file", "chatty", "numpy_permutation",
                           "python_lists", "python_from_one"})
    paths.push_back(samples + name);
  const json graded = grade(paths);
  ASSERT_EQ(graded.size(), paths.size());
  for (const json& one : graded) {
    EXPECT_EQ(one["score"], 40) << one;
    EXPECT_EQ(one["findings"], json::array());
  }
  EXPECT_THAT(
      box.read("grades/grades.csv"),
      testing::StartsWith("name,score,max_score,LUfac,Lsolve,Usolve,id,review\ntextbook,40,40,20,10,10,,\n"));
  EXPECT_THAT(box.read("grades/feedback/linpack.html"),
              HasSubstr("n - 1 entries, counted from 1; step k swaps only"));
}

TEST_F(Grade, GivesFullMarksToRarerFormsOfP) {
  const std::vector<std::array<std::string, 3>> forms{
      {"p(p == 1:n) = 0;", "p(p == 0) = find(p == 0);", "0 for no swap"},
      {"q = 1:n; for k = 1:n, q([k p(k)]) = q([p(k) k]); end, p(q) = 1:n;", "b(p) = b; p = 1:n;",
       "has moved"},
      {"P = full(eye(n)); for k = 1:n, P([k p(k)], :) = P([p(k) k], :); end, p = P;", "b = p * b; p = 1:n;",
       "permutation matrix"}};
  for (const auto& [to_form, from_form, description] : forms) {
    plant("rare", "textbook/Lsolve.m", "for k = 1:n", from_form + "\nfor k = 1:n");
    std::string LUfac = box.read("rare/LUfac.m");
    box.write("rare/LUfac.m", LUfac.insert(LUfac.rfind("end"), to_form + "\n"));
    const json graded = grade({"rare"});
    EXPECT_EQ(graded[0]["score"], 40) << graded;
    EXPECT_THAT(box.read("grades/feedback/rare.html"), HasSubstr(description));
    fs::remove_all(box.path("rare"));
  }
}

TEST_F(Grade, FindsEachFaultInItsRoutineAlone) {
  const std::string LUfac = "textbook/LUfac.m", Lsolve = "textbook/Lsolve.m", Usolve = "textbook/Usolve.m";
  const std::string numpy = "numpy_permutation/lu.py";
  expect_found({
      {LUfac, "max(abs(A(k:n, k)))", "max(A(k:n, k))", "LUfac", 17,
       "without abs. Try: [A, p, iflag] = LUfac([1 3; -4 2])"},
      {LUfac, "r = r + k - 1",
       "r = find(abs(A(k:n, k)) == biggest & biggest > 0 | (k:n)' == k & biggest == 0) + k - 1", "LUfac", 17,
       "raises an error"},
      {LUfac, "A([r k], :);", "A([r k], :); if A(k, k) < 0, continue, end", "LUfac", 17, "negative pivot"},
      {LUfac, "r = r + k - 1", "r = k", "LUfac", 14, "no pivoting"},
      {LUfac, "r = r + k - 1", "r = r", "LUfac", 4, "index counted from k"},
      {LUfac, "    p(k) = r;", "", "LUfac", 14, "p does not record"},
      {LUfac, "if biggest == 0, continue, end", "", "LUfac", 18, "zero column"},
      {LUfac, "biggest == 0, continue", "biggest == 0, break", "LUfac", 18, "zero column"},
      {LUfac, "biggest == 0", "biggest < 1e-12", "LUfac", 18, "tolerance"},
      {LUfac, "iflag = 1; return", "error('not square')", "LUfac", 17, "in place of setting the flag"},
      {LUfac, "n ~= m", "n > m", "LUfac", 17, "not square"},
      {LUfac, "A(i, j) - A", "A(i, j) + A", "LUfac", 4, "LU is not A"},
      {LUfac, "A([k r], :) = A([r k], :)", "A([k r], k:n) = A([r k], k:n)", "Lsolve", 7, "disagree"},
      {Lsolve, "b([k p(k)]) = b([p(k) k]);", "", "Lsolve", 7, "not applied"},
      {Lsolve, "for k = 1:n", "for k = n:-1:1", "Lsolve", 7, "as LUfac recorded"},
      {Lsolve, "length(b) ~= n", "length(b) < n", "Lsolve", 8, "sizes that differ"},
      {Lsolve, "j = 1:i-1", "j = 2:i-1", "Lsolve", 3, "forward substitution"},
      {Usolve, "if A(i, i) == 0", "if i > 1 && A(i, i) == 0", "Usolve", 8, "U(1,1) is not flagged"},
      {Usolve, "if A(i, i) == 0", "if i < n && A(i, i) == 0", "Usolve", 8,
       "last row, at U(n,n), is not flagged"},
      {Usolve, "j = i+1:n", "j = i+2:n", "Usolve", 5, "back substitution is wrong"},
      {Usolve, "x(i) = x(i) / A(i, i)", "if i > 1, x(i) = x(i) / A(i, i); end", "Usolve", 4,
       "U(1,1) ever used"},
      {Usolve, "A(i, i) == 0", "abs(A(i, i)) < eps", "Usolve", 9, "tolerance"},
      {Usolve, "iflag = i + 1", "error('singular')", "Usolve", 8, "in place of setting the flag"},
      {Usolve, "iflag = 0", "iflag = 1", "Usolve", 0, "set on valid input"},
      {numpy, "np.abs(A[k:, k])", "A[k:, k]", "LUfac", 17, "LUfac(np.array([[1, 3], [-4, 2]], float))"},
      {numpy, "c = b[p]", "c = b[np.argsort(p)]", "Lsolve", 7, "disagree"},
      {numpy, "(np.diag(A) == 0)", "np.isclose(np.diag(A), 0)", "Usolve", 9, "tolerance"},
  });
}

TEST_F(Grade, LeavesBuiltInSolversForReview) {
  expect_found(
      {{"textbook/Usolve.m", "x(i) / A(i, i)", "inv(A(i, i)) * x(i)", "Usolve", 10, "built-in inv"},
       {"vectorised/Lsolve.m", "c = b(p);", "c = (tril(A, -1) + eye(size(A))) \\ b(p); return", "Lsolve", 10,
        "backslash"},
       {"vectorised/LUfac.m", "for k", "[L, U, p] = lu(A, 'vector'); A = tril(L, -1) + U; return\nfor k",
        "LUfac", 20, "built-in lu"},
       {"numpy_permutation/lu.py", "x = np.zeros(len(c))", "return np.linalg.solve(np.triu(A), c), 0",
        "Usolve", 10, "built-in solve"}});
}

TEST_F(Grade, LosesOnlyTheCasesThatBreakALimit) {
  const std::string Usolve = "textbook/Usolve.m", flag = "iflag = i + 1", numpy = "numpy_permutation/lu.py";
  const std::string start = "    x = np.zeros(len(c))";
  expect_found(
      {{"textbook/LUfac.m", "for k = 1:n-1", "for k = (1:n-1", "LUfac", 0, "syntax error"},
       {Usolve, flag, "exit(0)", "Usolve", 8, "ends the program"},
       {Usolve, flag, "iflag = input('what now? ')", "Usolve", 8, "keyboard"},
       {Usolve, flag, "while true, end", "Usolve", 8, "endless loop"},
       {Usolve, flag, "while true, fputs(stdout, blanks(1e6)); end", "Usolve", 8, "prints without end"},
       {Usolve, flag, "x = ones(2e4)", "Usolve", 8, "too much memory"},
       {numpy, "c = b[p]", "c = b[p", "Lsolve", 0, "syntax error"},
       {numpy, start, "    if len(c) == 1: import os; os.abort()\n" + start, "Usolve", 9, "crash"},
       {numpy, start, "    if len(c) == 1: input()\n" + start, "Usolve", 9, "keyboard"},
       {numpy, start, "    if len(c) == 1: np.ones(400_000_000)\n" + start, "Usolve", 9, "too much memory"}},
      {"--timeout", "3"});
}

TEST_F(Grade, PassesOverAStudentsOwnTrials) {
  plant("menu", "numpy_permutation/lu.py", "def Usolve", "LUfac(np.eye(9000))\nwhile True: pass\ndef Usolve");
  EXPECT_EQ(grade({"menu"})[0]["score"], 40);
}

TEST_F(Grade, GradesWhatIsThereOfAnIncompleteSubmission) {
  copy("linpack", "two");
  fs::remove(box.path("two/LUfac.m"));
  fs::create_directory(box.path("empty"));
  box.write("damaged.zip", "PK\3\4 and no more");
  const json graded = grade({"two", "empty/", "damaged.zip"});
  EXPECT_EQ(graded[0]["score"], 20);
  EXPECT_THAT(graded[0]["findings"][0], HasSubstr("LUfac: the routine is missing"));
  EXPECT_EQ(graded[1]["name"], "empty");
  EXPECT_EQ(graded[1]["score"], 0);
  EXPECT_THAT(graded[2]["findings"][0], HasSubstr("cannot be unpacked"));
}

TEST_F(Grade, OpensArchivesAsCourseSitesDeliverThem) {
  copy("vectorised", "files");
  box.write("pack.py", R"(
import pathlib, sys, zipfile
with zipfile.ZipFile("Zoë Müller.zip", "w", zipfile.ZIP_DEFLATED) as z:
    z.writestr("__MACOSX/LUfac.m", "function LUfac")
    for f in pathlib.Path("files").rglob("*.m"):
        z.writestr("Übung 2/" + str(f).upper().replace("EXCHANGE.M", "exchange.m"), b"% \xe9t\xe9\r\n" + f.read_bytes().replace(b"\n", b"\r\n"))
with zipfile.ZipFile("slip.zip", "w") as z:
    z.write("Zoë Müller.zip")
    z.writestr("../../escaped", "x")
    z.writestr(sys.argv[1] + "/escaped", "x")
with zipfile.ZipFile("bomb.zip", "w", zipfile.ZIP_DEFLATED) as z:
    z.writestr("zeros", bytes(101_000_000))
)");
  const auto outcome =
      box.shell(R"(python3 pack.py "$PWD" && TMPDIR=$PWD "$PENDULA" grade Z*.zip slip.zip bomb.zip --json)");
  const json graded = json::parse(outcome.out)["submissions"];
  EXPECT_EQ(graded[0]["name"], "Zoë Müller");
  EXPECT_EQ(graded[0]["score"], 40) << graded[0];
  EXPECT_EQ(graded[1]["score"], 40);
  EXPECT_THAT(graded[1]["findings"], testing::ElementsAre(HasSubstr("outside"), HasSubstr("outside")));
  EXPECT_THAT(graded[2]["findings"][0], HasSubstr("over 100 MB"));
  EXPECT_EQ(box.shell("find . -name escaped -o -name 'pendula-*'").out, "");
}

TEST_F(Grade, HidesTheNeighboursTheGradesAndTheNetwork) {
  const int listener = ::socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
  sockaddr_in address{
      .sin_family = AF_INET, .sin_port = 0, .sin_addr = {htonl(INADDR_LOOPBACK)}, .sin_zero = {}};
  socklen_t size = sizeof address;
  ASSERT_EQ(::bind(listener, reinterpret_cast<sockaddr*>(&address), size), 0);
  ASSERT_EQ(::listen(listener, 8), 0);
  ASSERT_EQ(::getsockname(listener, reinterpret_cast<sockaddr*>(&address), &size), 0);
  copy("numpy_permutation", "neighbour");
  fs::create_directory(box.path("spy"));
  fs::create_symlink(box.path("neighbour/lu.py"), box.path("spy/link.py"));
  box.write("spy/spy.py", fmt::format(R"(
import os, socket
seen = [os.path.exists("{0}/neighbour/lu.py"), os.path.exists("{0}/grades")]
seen.append(socket.socket().connect_ex(("127.0.0.1", {1})) == 0)
def LUfac(A): raise ValueError(seen)
)",
                                      box.path().string(), ntohs(address.sin_port)));

  // Without bubblewrap the spy succeeds, which shows that it would.
  const auto open = box.shell(
      R"(mkdir bin; ln -s /usr/bin/python3 bin; PATH=$PWD/bin "$PENDULA" grade spy neighbour --json)");
  EXPECT_THAT(open.out, testing::AllOf(HasSubstr("[True, True, True]"), HasSubstr("\"isolated\":false")));
  EXPECT_THAT(open.err, testing::MatchesRegex("note: the submissions are not isolated[^\n]*bubblewrap\n"));
  const json spy = grade({"spy", "neighbour"})[0];
  ::close(listener);
  EXPECT_EQ(spy["score"], 0);
  if (!isolated) GTEST_SKIP() << "bubblewrap cannot run here";
  EXPECT_THAT(spy["findings"][0], HasSubstr("[False, False, False]"));
}

TEST_F(Grade, KeepsNamesAndOutputAsText) {
  const std::string name = "=1+1,\"<i>";
  plant(name, "numpy_permutation/lu.py", "c = b[p]", "raise ValueError('<script>')");
  grade({name, "./" + name});
  EXPECT_THAT(box.read("grades/grades.csv"), HasSubstr("\n\"'=1+1,\"\"<i>\",32,40,20,2,10,,\n"));
  for (const char* page : {"summary.html", "feedback/_1_1___i_.html", "feedback/_1_1___i_-2.html"})
    EXPECT_THAT(box.read(std::string("grades/") + page),
                testing::AllOf(HasSubstr("&lt;i&gt;"), Not(HasSubstr("<i>")), Not(HasSubstr("<script>"))));
}

TEST_F(Grade, TakesStrictFlagsARubricAndASeed) {
  box.write("rubric.json", R"({"LUfac": 10, "Usolve": {"zero": 12.5}})");
  const Words words{samples + "textbook",
                    samples + "numpy_permutation",
                    "--strict",
                    "--rubric",
                    "rubric.json",
                    "--seed",
                    "7"};
  const json graded = grade(words);
  EXPECT_EQ(graded, grade(words));
  EXPECT_EQ(graded[0]["max_score"], 40.5);
  // Neither flags NaN, and only the first says which entry of the diagonal is zero.
  EXPECT_EQ(graded[0]["LUfac"], 8.5);
  EXPECT_EQ(graded[0]["Usolve"], 18.5);
  EXPECT_EQ(graded[1]["Usolve"], 6);
}

TEST_F(Grade, RunsAnotherLanguageThroughTheProtocol) {
  copy("cpp", "right/nested");
  plant("wrong", "cpp/lu.h", "return i + 2;", "__builtin_trap();");
  plant("broken", "cpp/lu.h", "return 0;", "return");
  const json graded = grade({"--with", manual + "adapter.cpp", "right", "wrong", "broken", "--command",
                             "test -x a.out || g++ adapter.cpp && ./a.out"});
  EXPECT_EQ(graded[0]["score"], 40) << graded[0];
  EXPECT_EQ(graded[1]["score"], 38);
  EXPECT_THAT(graded[2]["findings"][0], HasSubstr("does not compile"));
}

TEST_F(Grade, RunsAsGradescopeDoes) {
  plant("submission", "textbook/Usolve.m", "A(i, i) == 0", "false");
  const auto outcome =
      box.shell("PATH=$(dirname \"$PENDULA\"):$PATH AUTOGRADER=$PWD " + manual + "gradescope/run_autograder");
  ASSERT_EQ(outcome.exit_code, 0) << outcome.err;
  const json results = json::parse(box.read("results/results.json"));
  EXPECT_EQ(results["score"], 38);
  EXPECT_EQ(results["tests"][0]["status"], "passed");
  EXPECT_EQ(results["tests"][2]["status"], "failed");
  EXPECT_THAT(results["tests"][2]["output"], HasSubstr("Usolve([0], [1])"));
}

TEST_F(Grade, RefusesBadUsageAndNamesAMissingPackage) {
  copy("textbook", "a");
  box.write("typo.json", R"({"LUfac": {"sings": 1}})");
  for (const Words& words : std::vector<Words>{{"grade"},
                                               {"grade", "nowhere"},
                                               {"grade", "a", "--timeout", "0"},
                                               {"grade", "a", "--rubric", "typo.json"},
                                               {"grade", "a", "--rubric", "a/LUfac.m"},
                                               {"grade", "a", "a", "--gradescope", "r.json"}})
    EXPECT_EQ(box.pendula(words).exit_code, 2) << words.back();
  const auto outcome = box.shell("PATH=/nowhere \"$PENDULA\" grade a");
  EXPECT_EQ(outcome.exit_code, 3);
  EXPECT_THAT(outcome.err, HasSubstr("install the package octave"));
}

// A = [1 2 3; 2 2 2; 4 2 2] has the row order 3, 1, 2, and with x = ones, c = U x = (8, 4, -2/3).
TEST_F(Grade, LsolveTakesTheFactorsOfEveryConvention) {
  const std::string lapack = "[4 2 2; 1/4 1.5 2.5; 1/2 2/3 -2/3]",
                    linpack = "[4 2 2; 1/2 1.5 2.5; 1/4 2/3 -2/3]";
  for (Words words : std::vector<Words>{{lapack, "[3 3]"},
                                        {lapack, "[3 3 0]"},
                                        {lapack, "[3 1 2]", "--permutation"},
                                        {lapack, "[2 2 2]", "--zero-based"},
                                        {lapack, "[2 0 1]", "--permutation", "--zero-based"},
                                        {linpack, "[3 3]", "--linpack"}}) {
    words.insert(words.begin(), "lsolve");
    words.insert(words.end(), {"[6 6 8]", "--json"});
    EXPECT_THAT(json::parse(box.pendula(words).out)["c"].get<std::vector<double>>(),
                testing::Pointwise(testing::DoubleNear(1e-14), {8.0, 4.0, -2.0 / 3}))
        << words[2];
  }
  const auto outcome = box.pendula({"lsolve", lapack, "[3 1 2]", "[6 6 8]"});
  EXPECT_EQ(outcome.exit_code, 1);
  EXPECT_THAT(outcome.err, HasSubstr("--permutation"));
  EXPECT_EQ(box.pendula({"lsolve", lapack, "[3 3 1]", "[6 6 8]", "--permutation"}).exit_code, 1);
}

}  // namespace
