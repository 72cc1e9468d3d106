#include "homework/tools/grade/grade.hpp"

#include <algorithm>
#include <array>
#include <limits>
#include <optional>

#include <fmt/format.h>
#include <unistd.h>

#include <lufac/detail/cores.hpp>

#include "homework/commands/commands.hpp"
#include "homework/io/output/atomic_file.hpp"
#include "homework/io/reading/inputs.hpp"
#include "homework/tools/grade/download.hpp"

namespace homework {
namespace {

namespace fs = std::filesystem;

std::vector<fs::path> existing(const std::vector<std::string>& names, bool may_be_folders) {
  for (const std::string& name : names) {
    std::error_code ignored;
    if (!fs::is_regular_file(name, ignored) && !(may_be_folders && fs::is_directory(name, ignored)))
      refuse("there is no {} '{}'", may_be_folders ? "folder or file" : "file", name);
  }
  return {names.begin(), names.end()};
}

/// A folder `out` inside the submission holds earlier grades, which are not the student's work.
void remember_submission(const fs::path& path, const fs::path& out) {
  if (!fs::is_directory(path)) return remember_input(path);
  try {
    const fs::path grades = fs::relative(fs::absolute(out), path) / "";
    for (const fs::path& name : grading::files_in(path)) {
      if (!name.native().starts_with(grades.native())) remember_input(path / name);
    }
  } catch (const fs::filesystem_error&) {
    return;  // the submission's notes will say that it cannot be read
  }
}

constexpr std::array<const char*, 3> call_options{"--lufac", "--lsolve", "--usolve"};

/// What `read` returns. Its refusal is put down to the option.
template <class Read>
auto for_option(const std::string& option, Read read) {
  try {
    return read();
  } catch (const UsageError& error) {
    refuse("{}: {}", option, error.what());
  }
}

grading::Course read_course(const Arguments& arguments) {
  grading::Course course;
  for (std::size_t k = 0; k < call_options.size(); ++k) {
    course.calls[k] = for_option(call_options[k], [&] {
      return grading::parse_signature(grading::all_routines[k], arguments.text(call_options[k]));
    });
  }
  return course;
}

grading::Grading read_grading(const Arguments& arguments) {
  const bool strict = arguments.given("--strict");
  const grading::Course course = read_course(arguments);
  grading::Grading grading{
      .course = course,
      .criteria = grading::make_criteria(
          course, arguments.integer("--seed", 0, std::numeric_limits<std::uint64_t>::max()), strict),
      .strict = strict,
      .timeout = arguments.positive("--timeout"),
      .command = arguments.text("--command"),
      .extra_files = existing(arguments.all("--with"), false),
      .jobs = arguments.given("--threads") ? arguments.integer("--threads", 1, 256)
                                           : lufac::detail::usable_cores(),
      .memory_option = "--memory",
      .call_options = {call_options[0], call_options[1], call_options[2]}};
  if (grading.timeout > 3600) refuse("--timeout is past the limit of 3600 seconds");
  if (grading.criteria.empty()) refuse("all three calls are none, so there is nothing to grade");
  if (arguments.given("--rubric"))
    for_option("--rubric", [&] { grading::apply_rubric(arguments.text("--rubric"), grading.criteria); });
  if (arguments.given("--user") || (arguments.given("--gradescope") && ::geteuid() == 0)) {
    const std::string name = arguments.given("--user") ? arguments.text("--user") : "nobody";
    grading.confinement.user = for_option("--user", [&] { return user_named(name); });
  }
  grading.confinement.memory_bytes = arguments.integer("--memory", 16, 1 << 20) << 20;
  grading.confinement.processor_seconds = static_cast<std::size_t>(120 * std::max(grading.timeout, 1.0));
  return grading;
}

std::optional<grading::Gradebook> read_gradebook(const Arguments& arguments,
                                                 const grading::Grading& grading) {
  if (!arguments.given("--gradebook")) {
    if (arguments.given("--column")) refuse("--column names a column of the gradebook; add --gradebook FILE");
    return {};
  }
  if (std::ranges::all_of(grading.criteria, [](auto& criterion) { return criterion.points == 0; }))
    refuse("--rubric leaves no points to enter in the gradebook");
  return for_option("--gradebook", [&] {
    return grading::Gradebook(existing({arguments.text("--gradebook")}, false)[0], arguments.text("--column"),
                              "--column");
  });
}

void isolate(Confinement& confinement) {
  const std::string obstacle = why_no_isolation(confinement.user);
  confinement.isolated = obstacle.empty();
  if (obstacle.empty()) return;
  print_note(fmt::format("the submissions are not isolated, and can reach {} and the network: {}",
                         confinement.user ? "the files that any user can" : "your files", obstacle));
}

ExitCode execute_grade(const Arguments& arguments) {
  const std::vector<fs::path> paths = existing(arguments.all("PATH"), true);
  for (const char* const option : {"--out", "--gradescope", "--command"}) {
    if (arguments.given(option) && arguments.text(option).empty()) refuse("{} cannot be empty", option);
  }
  const fs::path out = arguments.text("--out");
  const fs::path results = arguments.text("--gradescope");
  if (!results.empty() && paths.size() > 1)
    refuse("--gradescope holds the result of one submission, but several are given");
  grading::Grading grading = read_grading(arguments);
  for (const fs::path& path : paths) remember_submission(path, out);
  for (const fs::path& file : grading.extra_files) remember_input(file);
  std::optional<grading::Gradebook> gradebook = read_gradebook(arguments, grading);
  const fs::path given = arguments.text("--gradebook");
  const fs::path filled =
      !gradebook ? "" : out / (given.filename() == "grades.csv" ? "gradebook.csv" : given.filename());
  for (const fs::path& file : {out / "grades.csv", out / "summary.html", results, filled}) check_output(file);

  const ScratchFolder downloads;
  using enum grading::Downloads;
  const grading::Downloads policy = !results.empty() ? never : gradebook ? expected : recognised;
  const std::vector<grading::Submission> submissions =
      grading::find_submissions(paths, policy, downloads.path());
  make_folder(out);
  if (results.has_parent_path()) make_folder(results.parent_path());
  grading.confinement.hidden = paths;
  for (const fs::path& secret : {out, results, given}) {
    if (!secret.empty()) grading.confinement.hidden.push_back(secret);
  }
  isolate(grading.confinement);

  std::vector<grading::Grade> grades = grading::grade_all(submissions, grading);
  const std::size_t entered = gradebook ? grading::fill_gradebook(*gradebook, grades, grading.course) : 0;
  grading::write_reports(grades, grading, out);
  if (!results.empty()) write_file(results, grading::gradescope_results(grades[0], grading.course));
  Printout printout = grading::class_printout(grades, grading);
  printout.set("isolated", grading.confinement.isolated);
  printout.say(fmt::format("\nWrote grades.csv, summary.html and feedback/ in {}\n", out.string()));
  if (gradebook) {
    write_file(filled, gradebook->text());
    printout.set("gradebook", filled.string());
    printout.set("entered", entered);
    printout.say(fmt::format("Wrote {}. Marks entered: {}. Left for your review: {}\n", filled.string(),
                             entered, grades.size() - entered));
  }
  printout.print(arguments.given("--json"));
  return ExitCode::done;
}

}  // namespace

Command grade_command() {
  const grading::Course usual;
  return {"grade",
          "Grade students' own LUfac, Lsolve and Usolve",
          "pendula grade submissions/* --out grades",
          {repeated("PATH", "PATH",
                    "Canvas's or Moodle's download, or one submission: a folder, an archive or a file", true),
           {"--out", "DIR", "Folder for the grades and the feedback", "grades"},
           {"--lufac", "CALL", "Your course's call, such as \"[L,U,P] = mylu(A)\", or none",
            usual.calls[0].text()},
           {"--lsolve", "CALL", "The same, such as \"y = forward(L,b)\"", usual.calls[1].text()},
           {"--usolve", "CALL", "The same, such as \"x = backward(U,y)\"", usual.calls[2].text()},
           {"--gradebook", "FILE",
            "Canvas's gradebook or Moodle's worksheet, to be filled in and written into --out"},
           {"--column", "NAME", "The assignment's column in Canvas's gradebook"},
           {"--gradescope", "FILE", "Also write Gradescope's results.json, for one submission"},
           {"--strict", "", "Demand the library's own flags, also for NaN"},
           {"--rubric", "FILE", "A JSON file that changes the points"},
           {"--seed", "N", "The seed of the random matrices", "1"},
           {"--timeout", "SECONDS", "The time limit of one call", "5"},
           {"--memory", "MB", "The memory limit of a submission's process", "2048"},
           {"--user", "NAME", "As root, run the submissions as this user; with --gradescope it is nobody"},
           {"--threads", "N", "How many submissions to run at once; by default one for each core"},
           {"--command", "TEXT", "For other languages: a shell command that speaks the grading protocol"},
           repeated("--with", "FILE", "A file of yours to put in each submission's copy"),
           {"--json", "", "Print one JSON object"}},
          execute_grade};
}

}  // namespace homework
