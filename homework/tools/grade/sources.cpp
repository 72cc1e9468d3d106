#include "homework/tools/grade/sources.hpp"

#include <algorithm>
#include <sstream>
#include <tuple>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "homework/io/output/atomic_file.hpp"
#include "homework/io/output/html.hpp"
#include "homework/io/reading/tokens.hpp"
#include "homework/tools/grade/matlab_source.hpp"
#include "homework/tools/grade/submission.hpp"

namespace homework::grading {
namespace {

namespace fs = std::filesystem;
using matrix_files::lowercase;

struct Definition {
  fs::path file;
  Signature call;
  /// The name by which it is called: the file's, if it is the first function of a MATLAB file.
  std::string known_as;
  bool own_file = false;
};

/// Without annotations, and without the parameters that have a default.
std::vector<std::string> python_parameters(std::string_view list) {
  std::vector<std::string> names;
  std::istringstream items{std::string(list)};
  for (std::string item; std::getline(items, item, ',');) {
    const std::string_view name = matrix_files::leading_name(matrix_files::trimmed(item));
    if (!name.empty() && item.find('=') == std::string::npos) names.emplace_back(name);
  }
  return names;
}

/// A function's results are the names in its last `return`. Those of a class or a block cannot be called.
void add_python(const fs::path& file, const std::string& text, std::vector<Definition>& found) {
  const std::size_t first = found.size();
  std::istringstream lines(text);
  for (std::string line; std::getline(lines, line);) {
    const std::string_view code = matrix_files::trimmed(std::string_view(line).substr(0, line.find('#')));
    if (code.starts_with("def ")) {
      const std::string name(matrix_files::leading_name(matrix_files::trimmed(code.substr(4))));
      const std::string_view list = code.substr(0, code.rfind(')')).substr(code.find('(') + 1);
      found.push_back({file, {name, {}, python_parameters(list)}, line.starts_with("def ") ? name : ""});
    } else if (code.starts_with("return ") && found.size() > first) {
      std::string values(code.substr(7));
      std::erase_if(values, [](char c) { return c == '(' || c == '['; });
      std::vector<std::string>& results = found.back().call.results = python_parameters(values);
      if (values.ends_with(", 0")) results.emplace_back("iflag");
    }
  }
}

std::vector<Definition> definitions(const fs::path& folder, Language language) {
  std::vector<Definition> found;
  for (const fs::path& file : files_in(folder)) {
    if (file.extension() != (language == Language::python ? ".py" : ".m")) continue;
    if (language == Language::python) {
      add_python(file, contents_of(folder / file), found);
      continue;
    }
    const MatlabOutline outline = outline_of(contents_of(folder / file));
    for (const Signature& call : outline.functions) found.push_back({file, call, call.name});
    if (outline.is_function_file && !outline.functions.empty())
      found.push_back({file, outline.functions[0], file.stem(), true});
  }
  return found;
}

std::optional<Place> place_of(const std::string& name, const std::vector<Definition>& all) {
  const std::string wanted = lowercase(name);
  const auto matches = [&](const Definition& one) { return lowercase(one.known_as) == wanted; };
  // A file that Octave finds by its name comes first, then any file with the routine's name.
  const auto best = std::ranges::min_element(all, {}, [&](const Definition& one) {
    return std::tuple(!matches(one), !one.own_file, lowercase(one.file.stem().string()) != wanted,
                      one.known_as != name);
  });
  if (name.empty() || best == all.end() || !matches(*best)) return {};
  const auto other =
      std::ranges::find_if(all, [&](auto& one) { return matches(one) && one.file != best->file; });
  return Place{best->file, best->call, other == all.end() ? "" : other->file};
}

/// A function file that hands out the student's function, and holds those beside it but no other statement.
/// Returns whether its source is balanced.
bool write_entry(const fs::path& source, const std::string& entry, const std::string& function) {
  const MatlabOutline outline = outline_of(contents_of(source));
  write_file(source.parent_path() / (entry + ".m"),
             fmt::format("function f = {}(), f = @{};{}\n{}\n", entry, function,
                         outline.uses_end ? " end" : "", outline.functions_alone));
  return outline.balanced;
}

}  // namespace

Sources find_sources(const fs::path& folder, const Course& course) {
  Sources best;
  std::ptrdiff_t most = -1;
  std::vector<Definition> every;
  for (const Language language : {Language::octave, Language::python}) {
    const std::vector<Definition> all = definitions(folder, language);
    Sources sources{language};
    for (std::size_t k = 0; k < sources.places.size(); ++k)
      sources.places[k] = place_of(course.calls[k].name, all);
    const auto count = std::ranges::count_if(sources.places, [](auto& place) { return place.has_value(); });
    if (count > most) best = sources;
    most = std::max(most, count);
    every.insert(every.end(), all.begin(), all.end());
  }
  for (const Definition& one : every) {
    const auto is_it = [&](auto& place) { return place && place->call.name == one.call.name; };
    if (!one.own_file && std::ranges::none_of(best.places, is_it)) best.others.push_back(one.call);
  }
  for (const fs::path& file : files_in(folder)) {
    if (std::ranges::count(every, file, &Definition::file) == 0 && !was_opened(folder / file))
      best.unread.push_back(file);
  }
  return best;
}

std::vector<std::string> install_harness(const fs::path& home, const fs::path& folder, const Sources& sources,
                                         const Course& course) {
  const bool octave = sources.language == Language::octave;
  const std::string extension = octave ? ".m" : ".py";
  for (const fs::path part : built_in_paths()) {
    if (part.parent_path() == "homework/tools/grade/harness" && part.extension() == extension)
      write_file(home / ("pendula_" + part.filename().string()), built_in_file(part.string()));
  }
  for (const fs::path& file : octave ? files_in(folder) : std::vector<fs::path>()) {
    if (file.extension() == ".m") write_file(folder / file, for_octave(contents_of(folder / file)));
  }
  std::vector<std::string> words{"../pendula_harness" + extension};
  for (const Routine routine : all_routines) {
    const std::optional<Place>& place = sources.places.at(static_cast<std::size_t>(routine));
    std::string state = place ? "found" : "missing";
    if (place && octave &&
        !write_entry(folder / place->file, fmt::format("pendula_{}", name_of(routine)), place->call.name))
      state = "unbalanced";
    words.insert(words.end(), {state, "." / (place ? place->file : "none"), place ? place->call.name : "none",
                               fmt::format("={}", fmt::join(course[routine].results, ",")),
                               fmt::format("={}", fmt::join(course[routine].arguments, ","))});
  }
  return words;
}

}  // namespace homework::grading
