#include "homework/tools/grade/grade.hpp"

#include <algorithm>
#include <atomic>
#include <future>
#include <map>
#include <mutex>
#include <set>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "homework/errors.hpp"
#include "homework/io/output/atomic_file.hpp"
#include "homework/io/output/progress.hpp"
#include "homework/tools/grade/conversation.hpp"

namespace homework::grading {
namespace {

namespace fs = std::filesystem;

/// The deepest folder that holds all of the files but the archives that they came in.
fs::path innermost(const fs::path& copy) {
  std::optional<fs::path> common;
  for (const fs::path& file : files_in(copy)) {
    if (fs::is_directory(copy / file.parent_path() / file.stem()) && file.has_extension()) continue;
    common = common.value_or(file.parent_path());
    while (!common->empty() && !file.string().starts_with(common->string() + '/'))
      common = common->parent_path();
  }
  return copy / common.value_or("");
}

/// Why the work may be there though the routine was not found. Empty if there is no such reason.
std::string where_else(const Sources& sources, Routine routine) {
  const bool none = std::ranges::none_of(sources.places, [](auto& place) { return place.has_value(); });
  std::vector<std::string> leads;
  for (const Signature& other : sources.others) {
    const std::optional<Guess> guess = guess_routine(other);
    if (none || !guess || guess->routine == routine) leads.push_back(other.name);
  }
  leads.insert(leads.end(), sources.unread.begin(), sources.unread.end());
  if (leads.empty()) return none ? "no code was handed in" : "";
  leads.resize(std::min<std::size_t>(leads.size(), 6));
  return fmt::format("look at {}", fmt::join(leads, ", "));
}

/// Sorts what was noticed. A doubt needs the teacher only where it may have cost points.
void weigh_doubts(const Grading& grading, const std::vector<std::string>& lost_files, Grade& grade) {
  const auto add = [&](std::optional<Routine> routine, const std::string& doubt) {
    (grade.exam.score(routine) < grade.exam.max_score(routine) ? grade.review : grade.notes).push_back(doubt);
  };
  for (const std::string& loss : lost_files) add({}, loss);
  std::map<std::string, std::vector<std::string>> missing;
  for (const Routine routine : all_routines) {
    const std::optional<Place>& place = grade.sources.places.at(static_cast<std::size_t>(routine));
    const std::string& name = grading.course[routine].name;
    if (grade.exam.max_score(routine) == 0 || !grading.command.empty()) continue;
    if (!place) {
      if (const std::string lead = where_else(grade.sources, routine); !lead.empty())
        missing[lead].push_back(name);
    } else if (!place->rival.empty()) {
      add(routine, fmt::format("{} is graded from {}, but {} defines it too", name, place->file.string(),
                               place->rival.string()));
    }
  }
  for (const auto& [lead, names] : missing)
    grade.review.push_back(fmt::format("found no function {}: {}", fmt::join(names, ", "), lead));
  for (const Finding& finding : grade.exam.findings) {
    if (finding.fault.other_call)
      grade.review.push_back(
          fmt::format("{} does not have the course's call", grading.course[finding.call.routine].name));
    if (finding.unjudged)
      grade.review.push_back(fmt::format("{} cannot be run here: {}",
                                         grading.course[finding.call.routine].name, finding.fault.got));
  }
  std::erase_if(grade.exam.findings, [](const Finding& finding) { return finding.unjudged; });
  if (grade.submission.late) grade.notes.emplace_back("it was handed in late");
}

/// Returns the library solvers that the routines have called.
std::set<std::pair<Routine, std::string>> run_exam(const Grading& grading, const fs::path& home,
                                                   const fs::path& folder, Grade& grade) {
  Confinement confinement = grading.confinement;
  std::vector<std::string> words{"/bin/sh", "-c", grading.command};
  const auto is_missing = [&](Routine routine) {
    return grading.command.empty() && !grade.sources.places.at(static_cast<std::size_t>(routine));
  };
  if (grading.command.empty() && !std::ranges::all_of(all_routines, is_missing)) {
    const Interpreter& interpreter = interpreter_for(grade.sources.language, confinement.become_user());
    words = interpreter.words;
    for (const std::string& word : install_harness(home, folder, grade.sources, grading.course))
      words.push_back(word);
    confinement.visible = interpreter.folders;
    confinement.environment = interpreter.environment;
  }
  confinement.hand_over(home);

  Conversation conversation([&] { return confinement.launch(words, home, folder); }, grading.timeout);
  bool first_call = true;
  const Caller call = [&](const Call& made) -> Reply {
    const Signature& signature = grading.course[made.routine];
    if (is_missing(made.routine))
      return {.kind = Reply::Kind::missing, .message = "no function " + signature.name + " was found"};
    Reply reply = conversation.ask(made, signature.arrays().size());
    // A harness runs none of the student's code before it is ready, so this would be no fault of theirs.
    if (std::exchange(first_call, false) && reply.kind == Reply::Kind::not_started && grading.command.empty())
      throw EnvironmentError(fmt::format("{} does not start within the limits (see {}): {}", words[0],
                                         grading.memory_option, reply.message));
    return reply;
  };
  grade.exam = examine(call, grading.course, grading.criteria, grading.strict);
  return conversation.builtins();
}

Grade grade_one(const Submission& submission, const Grading& grading) {
  const ScratchFolder home;
  fs::path folder = home.path() / "submission";
  make_folder(folder);
  const std::vector<std::string> lost_files = unpack(submission, folder);
  if (!grading.command.empty()) folder = innermost(folder);
  for (const fs::path& file : grading.extra_files)
    fs::copy(file, folder / file.filename(), fs::copy_options::overwrite_existing);

  Grade grade{submission};
  if (grading.command.empty()) grade.sources = find_sources(folder, grading.course);
  for (const auto& [routine, solver] : run_exam(grading, home.path(), folder, grade))
    grade.review.push_back(fmt::format("{} calls the built-in {}", grading.course[routine].name, solver));
  weigh_doubts(grading, lost_files, grade);
  return grade;
}

}  // namespace

std::vector<Grade> grade_all(const std::vector<Submission>& submissions, const Grading& grading) {
  std::vector<Grade> grades(submissions.size());
  std::atomic<std::size_t> next = 0;
  Progress progress("grading");
  std::mutex showing;
  const auto work = [&] {
    try {
      for (std::size_t k = 0; (k = next++) < submissions.size();) {
        grades[k] = grade_one(submissions[k], grading);
        const std::scoped_lock lock(showing);
        progress.update(static_cast<double>(k + 1) / static_cast<double>(submissions.size()));
      }
    } catch (...) {
      next = submissions.size();
      throw;
    }
  };
  std::vector<std::future<void>> workers(std::min(grading.jobs, submissions.size()));
  for (std::future<void>& worker : workers) worker = std::async(std::launch::async, work);
  for (std::future<void>& worker : workers) worker.get();
  return grades;
}

}  // namespace homework::grading
