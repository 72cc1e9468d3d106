#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <sstream>
#include <tuple>

#include <boost/algorithm/string/replace.hpp>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "homework/errors.hpp"
#include "homework/io/output/matrix_text.hpp"
#include "homework/io/processes/process.hpp"
#include "homework/io/reading/tokens.hpp"
#include "homework/tools/grade/submission.hpp"

namespace homework::grading {
namespace {

namespace fs = std::filesystem;
using matrix_files::lowercase;
using matrix_files::trimmed;

struct Definition {
  fs::path file;
  std::string name;
  /// Whether Octave finds it by its file's name.
  bool own_file;
};

/// The name of the function that this line begins, if any.
std::string defined_name(std::string_view line, Language language) {
  const std::string_view keyword = language == Language::python ? "def " : "function";
  if (language == Language::octave) line = trimmed(line);
  if (!line.starts_with(keyword)) return {};
  line = line.substr(0, line.find_first_of("(%#")).substr(keyword.size());
  return std::string(trimmed(line.substr(line.find('=') + 1)));
}

std::vector<Definition> definitions(const fs::path& folder, Language language) {
  std::vector<Definition> found;
  for (const fs::path& file : files_in(folder)) {
    if (file.extension() != (language == Language::python ? ".py" : ".m")) continue;
    std::ifstream stream(folder / file);
    bool first_statement = true;
    bool in_block_comment = false;
    for (std::string line; std::getline(stream, line);) {
      const std::string_view code = trimmed(std::string_view(line).substr(0, line.find('\r')));
      in_block_comment = code == "%{" || (in_block_comment && code != "%}");
      if (in_block_comment || code.empty() || code.starts_with('%') || code.starts_with('#')) continue;
      const std::string name = defined_name(line, language);
      if (!name.empty()) found.push_back({file, name, false});
      if (language == Language::octave && first_statement && code.starts_with("function"))
        found.push_back({file, file.stem(), true});
      first_statement = false;
    }
  }
  return found;
}

/// `count` is how many routines were found.
Sources sources_in(const fs::path& folder, Language language, int& count) {
  const std::vector<Definition> all = definitions(folder, language);
  Sources sources{language};
  for (const Routine routine : all_routines) {
    const std::string wanted = lowercase(name_of(routine));
    const auto matches = [&](const Definition& one) { return lowercase(one.name) == wanted; };
    // A file that Octave finds by its name comes first, then any file with the routine's name.
    const auto best = std::ranges::min_element(all, {}, [&](const Definition& one) {
      return std::tuple(!matches(one), !one.own_file, lowercase(one.file.stem().string()) != wanted);
    });
    if (best == all.end() || !matches(*best)) {
      sources.places.insert(sources.places.end(), {"missing", "none", "none"});
      continue;
    }
    ++count;
    sources.places.insert(sources.places.end(),
                          {best->own_file ? "file" : "inside", "." / best->file, best->name});
    const auto other =
        std::ranges::find_if(all, [&](auto& one) { return matches(one) && one.file != best->file; });
    if (other != all.end()) {
      sources.notes.push_back(fmt::format("{} is graded from {}, but {} defines it too", name_of(routine),
                                          best->file.string(), other->file.string()));
    }
  }
  return sources;
}

Interpreter find_octave() {
  fs::path program = find_program("octave-cli");
  if (program.empty()) program = find_program("octave");
  if (program.empty())
    throw EnvironmentError("cannot find octave-cli, which runs .m files; install the package octave");
  program = fs::canonical(program);
  Interpreter octave{{program, "--norc", "--quiet", "--no-history", "--no-window-system"},
                     "homework/tools/grade/harness/harness.m"};
  if (const fs::path prefix = program.parent_path().parent_path(); fs::exists(prefix / "share/octave"))
    octave.folders = {prefix};
  if (const char* const home = std::getenv("OCTAVE_HOME"))
    octave.environment = {fmt::format("OCTAVE_HOME={}", home)};
  return octave;
}

/// The first python3 on PATH with NumPy. It may be only a wrapper, so it is asked where it lives.
Interpreter find_python() {
  constexpr const char* question =
      "import os, sys, numpy\n"
      "print(sys.executable, os.path.dirname(numpy.__path__[0]), sys.prefix, sys.base_prefix, sep='\\n')";
  const char* const path = std::getenv("PATH");
  std::istringstream folders(path != nullptr ? path : "");
  for (std::string folder; std::getline(folders, folder, ':');) {
    const fs::path program = find_program(folder + "/python3");
    if (program.empty()) continue;
    std::stringstream answer;
    // Not in our own folder, where a student's numpy.py might lie.
    Process python({.words = {program, "-c", question},
                    .package = "python3",
                    .output = [&](std::string_view bytes) { answer << bytes; },
                    .folder = "/"});
    if (python.wait() != 0) continue;
    std::vector<std::string> lines;
    for (std::string line; std::getline(answer, line);) lines.push_back(line);
    if (lines.size() != 4) continue;
    return {{lines[0], "-B"},
            "homework/tools/grade/harness/harness.py",
            {lines.begin() + 1, lines.end()},
            {"PYTHONPATH=" + lines[1], "PYTHONHASHSEED=0", "MPLBACKEND=Agg"}};
  }
  throw EnvironmentError(
      "cannot find a python3 with NumPy, which runs .py files; install the package python3-numpy");
}

std::string numpy_literal(const Array& array, bool whole_numbers) {
  std::string text = '[' + matrix_text(array.entries, ", ", array.flat ? ", " : "], [") + ']';
  for (const std::string word : {"nan", "inf"}) boost::replace_all(text, word, "np." + word);
  return fmt::format("np.array({}, {})", array.flat ? text : '[' + text + ']',
                     whole_numbers ? "int" : "float");
}

}  // namespace

Sources find_sources(const fs::path& folder) {
  int in_octave = 0;
  int in_python = 0;
  const Sources octave = sources_in(folder, Language::octave, in_octave);
  const Sources python = sources_in(folder, Language::python, in_python);
  if (in_octave + in_python == 0) return {};
  return in_python > in_octave ? python : octave;
}

const Interpreter& interpreter_for(Language language) {
  if (language == Language::octave) {
    static const Interpreter octave = find_octave();
    return octave;
  }
  static const Interpreter python = find_python();
  return python;
}

std::string line_to_paste(const Call& call, Language language) {
  std::vector<std::string> arguments;
  for (const Array& array : call.arguments) {
    const bool is_p = call.routine == Routine::Lsolve && arguments.size() == 1;
    arguments.push_back(language == Language::python ? numpy_literal(array, is_p) : literal(array.entries));
  }
  std::string text = fmt::format("{}({})", name_of(call.routine), fmt::join(arguments, ", "));
  if (language == Language::python) return text;
  constexpr std::array results{"A, p", "c", "x"};
  return fmt::format("[{}, iflag] = {}", results.at(static_cast<std::size_t>(call.routine)), text);
}

}  // namespace homework::grading
