#include "homework/tools/grade/grade.hpp"

#include <algorithm>
#include <limits>

#include <fmt/format.h>

#include <lufac/detail/cores.hpp>

#include "homework/commands/commands.hpp"
#include "homework/io/output/atomic_file.hpp"
#include "homework/io/reading/inputs.hpp"
#include "homework/tools/grade/submission.hpp"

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

grading::Grading read_grading(const Arguments& arguments) {
  const bool strict = arguments.given("--strict");
  grading::Grading grading{
      .criteria = grading::make_criteria(
          arguments.integer("--seed", 0, std::numeric_limits<std::uint64_t>::max()), strict),
      .strict = strict,
      .timeout = arguments.positive("--timeout"),
      .command = arguments.text("--command"),
      .extra_files = existing(arguments.all("--with"), false),
      .jobs = arguments.given("--threads") ? arguments.integer("--threads", 1, 256)
                                           : lufac::detail::usable_cores(),
      .memory_option = "--memory"};
  if (grading.timeout > 3600) refuse("--timeout is past the limit of 3600 seconds");
  try {
    if (arguments.given("--rubric")) grading::apply_rubric(arguments.text("--rubric"), grading.criteria);
  } catch (const UsageError& error) {
    refuse("--rubric: {}", error.what());
  }
  grading.confinement.memory_bytes = arguments.integer("--memory", 16, 1 << 20) << 20;
  grading.confinement.processor_seconds = static_cast<std::size_t>(120 * std::max(grading.timeout, 1.0));
  return grading;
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
  for (const fs::path& file : {out / "grades.csv", out / "summary.html", results}) check_output(file);

  make_folder(out);
  if (results.has_parent_path()) make_folder(results.parent_path());
  grading.confinement.hidden = paths;
  grading.confinement.hidden.push_back(out);
  if (!results.empty()) grading.confinement.hidden.push_back(results);
  const std::string obstacle = why_no_isolation();
  grading.confinement.isolated = obstacle.empty();
  if (!obstacle.empty())
    print_note(fmt::format("the submissions are not isolated, and can reach your files and the network: {}",
                           obstacle));

  const std::vector<grading::Grade> grades = grading::grade_all(paths, grading);
  grading::write_reports(grades, out);
  if (!results.empty()) write_file(results, grading::gradescope_results(grades[0]));
  Printout printout = grading::class_printout(grades);
  printout.set("isolated", grading.confinement.isolated);
  printout.say(fmt::format("\nWrote grades.csv, summary.html and feedback/ in {}\n", out.string()));
  printout.print(arguments.given("--json"));
  return ExitCode::done;
}

}  // namespace

Command grade_command() {
  return {"grade",
          "Grade students' own LUfac, Lsolve and Usolve",
          "pendula grade submissions/* --out grades",
          {{.name = "PATH",
            .placeholder = "PATH",
            .help = "A submission: a folder or an archive with .m or .py files",
            .required = true,
            .repeats = true},
           {"--out", "DIR", "Folder for the grades and the feedback", "grades"},
           {"--gradescope", "FILE", "Also write Gradescope's results.json, for one submission"},
           {"--strict", "", "Demand the library's own flags, also for NaN"},
           {"--rubric", "FILE", "A JSON file that changes the points"},
           {"--seed", "N", "The seed of the random matrices", "1"},
           {"--timeout", "SECONDS", "The time limit of one call", "5"},
           {"--memory", "MB", "The memory limit of a submission's process", "2048"},
           {"--threads", "N", "How many submissions to run at once; by default one for each core"},
           {"--command", "TEXT", "For other languages: a shell command that speaks the grading protocol"},
           {.name = "--with",
            .placeholder = "FILE",
            .help = "A file of yours to put in each submission's copy",
            .repeats = true},
           {"--json", "", "Print one JSON object"}},
          execute_grade};
}

}  // namespace homework
