#include <algorithm>
#include <cstdlib>
#include <sstream>

#include <boost/algorithm/string/replace.hpp>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "homework/errors.hpp"
#include "homework/io/output/matrix_text.hpp"
#include "homework/io/processes/process.hpp"
#include "homework/tools/grade/sources.hpp"

namespace homework::grading {
namespace {

namespace fs = std::filesystem;

Interpreter find_octave() {
  fs::path program = find_program("octave-cli");
  if (program.empty()) program = find_program("octave");
  if (program.empty())
    throw EnvironmentError("cannot find octave-cli, which runs .m files; install the package octave");
  program = fs::canonical(program);
  Interpreter octave{{program, "--norc", "--quiet", "--no-history", "--no-window-system"}};
  if (const fs::path prefix = program.parent_path().parent_path(); fs::exists(prefix / "share/octave"))
    octave.folders = {prefix};
  if (const char* const home = std::getenv("OCTAVE_HOME"))
    octave.environment = {fmt::format("OCTAVE_HOME={}", home)};
  return octave;
}

/// The first python3 on PATH with NumPy. It may be only a wrapper, so it is asked where it lives.
Interpreter find_python(const std::function<void()>& become_user) {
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
    try {
      Process({.words = {program, "-c", question},
               .package = "python3",
               .output = [&](std::string_view bytes) { answer << bytes; },
               .folder = "/",
               .prepare = become_user})
          .finish();
    } catch (const EnvironmentError&) {
      continue;  // it lacks NumPy, or is out of that user's reach
    }
    std::vector<std::string> lines;
    for (std::string line; std::getline(answer, line);) lines.push_back(line);
    if (lines.size() != 4) continue;
    return {
        {lines[0], "-B"}, {lines.begin() + 1, lines.end()}, {"PYTHONPATH=" + lines[1], "PYTHONHASHSEED=0"}};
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

const Interpreter& interpreter_for(Language language, const std::function<void()>& become_user) {
  if (language == Language::octave) {
    static const Interpreter octave = find_octave();
    return octave;
  }
  static const Interpreter python = find_python(become_user);
  return python;
}

std::string line_to_paste(const Call& call, const Signature& signature, Language language) {
  std::vector<std::string> arguments;
  for (const Array& array : call.arguments) {
    const std::string& name = signature.arguments[arguments.size()];
    const bool indices = name == "p" || (name == "P" && array.is_vector());
    arguments.push_back(name == "n"                    ? fmt::format("{}", array.entries(0, 0))
                        : language == Language::python ? numpy_literal(array, indices)
                                                       : literal(array.entries));
  }
  std::string text = fmt::format("{}({})", signature.name, fmt::join(arguments, ", "));
  if (language == Language::python) return text;
  return fmt::format("[{}] = {}", fmt::join(signature.results, ", "), text);
}

}  // namespace homework::grading
