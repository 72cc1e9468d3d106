#include "homework/tools/grade/grade.hpp"

#include <algorithm>
#include <atomic>
#include <future>
#include <mutex>

#include <fmt/format.h>

#include "homework/errors.hpp"
#include "homework/io/output/atomic_file.hpp"
#include "homework/io/output/html.hpp"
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

Grade grade_one(const fs::path& path, const Grading& grading) {
  const ScratchFolder home;
  fs::path folder = home.path() / "submission";
  make_folder(folder);
  Grade grade{.name = submission_name(path), .notes = unpack(path, folder)};
  if (!grading.command.empty()) folder = innermost(folder);
  for (const fs::path& file : grading.extra_files)
    fs::copy(file, folder / file.filename(), fs::copy_options::overwrite_existing);

  Confinement confinement = grading.confinement;
  std::vector<std::string> words{"/bin/sh", "-c", grading.command};
  if (grading.command.empty()) {
    const Sources sources = find_sources(folder);
    grade.language = sources.language;
    grade.notes.insert(grade.notes.end(), sources.notes.begin(), sources.notes.end());
    if (sources.places.empty()) {
      const Reply missing{.kind = Reply::Kind::missing, .message = "no .m or .py file defines it"};
      grade.exam = examine([&](const Call&) { return Reply(missing); }, grading.criteria, grading.strict);
      return grade;
    }
    const Interpreter& interpreter = interpreter_for(sources.language);
    const std::string harness = "pendula_" + interpreter.harness.filename().string();
    write_file(home.path() / harness, built_in_file(interpreter.harness.string()));
    words = interpreter.words;
    words.push_back("../" + harness);
    words.insert(words.end(), sources.places.begin(), sources.places.end());
    confinement.visible = interpreter.folders;
    confinement.environment = interpreter.environment;
  }

  Conversation conversation([&] { return confinement.launch(words, home.path(), folder); }, grading.timeout);
  bool first_call = true;
  const Caller call = [&](const Call& made) {
    Reply reply = conversation.ask(made);
    // A harness runs none of the student's code before it is ready, so this would be no fault of theirs.
    if (std::exchange(first_call, false) && reply.kind == Reply::Kind::not_started && grading.command.empty())
      throw EnvironmentError(fmt::format("{} does not start within the limits (see {}): {}", words[0],
                                         grading.memory_option, reply.message));
    return reply;
  };
  grade.exam = examine(call, grading.criteria, grading.strict);
  for (const auto& [routine, solver] : conversation.builtins())
    grade.notes.push_back(fmt::format("{} calls the built-in {}", name_of(routine), solver));
  return grade;
}

}  // namespace

std::vector<Grade> grade_all(const std::vector<fs::path>& paths, const Grading& grading) {
  std::vector<Grade> grades(paths.size());
  std::atomic<std::size_t> next = 0;
  Progress progress("grading");
  std::mutex showing;
  const auto work = [&] {
    try {
      for (std::size_t k = 0; (k = next++) < paths.size();) {
        grades[k] = grade_one(paths[k], grading);
        const std::scoped_lock lock(showing);
        progress.update(static_cast<double>(k + 1) / static_cast<double>(paths.size()));
      }
    } catch (...) {
      next = paths.size();
      throw;
    }
  };
  std::vector<std::future<void>> workers(std::min(grading.jobs, paths.size()));
  for (std::future<void>& worker : workers) worker = std::async(std::launch::async, work);
  for (std::future<void>& worker : workers) worker.get();
  return grades;
}

}  // namespace homework::grading
