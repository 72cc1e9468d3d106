#include "homework/tools/grade/download.hpp"

#include <algorithm>
#include <map>
#include <optional>
#include <set>
#include <tuple>

#include <boost/algorithm/string/join.hpp>
#include <boost/algorithm/string/split.hpp>
#include <fmt/format.h>

#include "homework/io/reading/tokens.hpp"

namespace homework::grading {
namespace {

namespace fs = std::filesystem;
using matrix_files::to_count;

/// What a site says in the name of a file or folder.
struct SiteName {
  Submission student;
  /// What the student called the file. Empty for Moodle's folders.
  std::string file;
  /// Canvas's number of the file, which rises with time.
  std::size_t serial = 0;
};

/// Canvas turns lu.py into lu-1.py when the student has uploaded that name before.
std::string without_counter(const fs::path& file) {
  const std::string stem = file.stem();
  const std::size_t dash = stem.rfind('-');
  const bool counted = dash != std::string::npos && dash > 0 && to_count(stem.substr(dash + 1));
  return counted ? stem.substr(0, dash) + file.extension().string() : file.string();
}

std::optional<SiteName> site_name(const std::string& name) {
  std::vector<std::string> words;
  boost::split(words, name, [](char c) { return c == '_'; });
  const auto joined = [&](std::size_t from, std::size_t to) {
    return boost::join(std::vector(words.data() + from, words.data() + to), "_");
  };
  for (std::size_t k = 1; k + 2 < words.size(); ++k) {
    if (to_count(words[k]) && words[k + 1] == "assignsubmission")
      return SiteName{{.name = joined(0, k), .site = Site::moodle, .id = words[k]},
                      joined(k + 3, words.size())};
  }
  for (std::size_t k = 1; k + 1 < words.size(); ++k) {
    if (!to_count(words[k])) continue;
    const std::optional<std::size_t> serial = k + 2 < words.size() ? to_count(words[k + 1]) : std::nullopt;
    if (!serial && words[k + 1] != "text.html" && words[k + 1] != "link.html") continue;
    const bool late = k > 1 && matrix_files::lowercase(words[k - 1]) == "late";
    return SiteName{{.name = joined(0, late ? k - 1 : k), .site = Site::canvas, .id = words[k], .late = late},
                    joined(serial ? k + 2 : k + 1, words.size()),
                    serial.value_or(0)};
  }
  return {};
}

/// Each file, or else the outermost folder around it that has a site's name.
std::set<fs::path> entries_of(const std::vector<fs::path>& files) {
  std::set<fs::path> entries;
  for (const fs::path& file : files) {
    fs::path entry;
    for (const fs::path& part : file) {
      entry /= part;
      if (site_name(part)) break;
    }
    entries.insert(entry);
  }
  return entries;
}

/// One student's hw_2_1_lu.py has the form of Canvas's names too, so that form alone is not enough.
bool is_download(const std::set<fs::path>& entries, Downloads downloads) {
  constexpr std::size_t least_real_serial = 1000;
  std::set<std::string> names;
  std::set<std::string> ids;
  std::size_t named = 0;
  bool sure = downloads == Downloads::expected;
  for (const fs::path& entry : entries) {
    const std::optional<SiteName> found = site_name(entry.filename());
    if (!found) continue;
    ++named;
    names.insert(found->student.name);
    ids.insert(found->student.id);
    sure |= found->student.site == Site::moodle || found->serial >= least_real_serial;
  }
  const bool several = names.size() > 1 && ids.size() > 1;
  return downloads != Downloads::never &&
         (2 * named >= entries.size() ? named > 0 && (sure || several) : sure && several);
}

class Roster {
 public:
  void add_alone(const fs::path& path) { all_.push_back({submission_name(path), {{path}}}); }

  void add_from_site(const fs::path& path) {
    const std::optional<SiteName> found = site_name((path / "").parent_path().filename());
    if (!found) return add_alone(path);
    const Submission& student = found->student;
    const auto [place, is_new] =
        places_.emplace(std::tuple(student.site, student.id, student.name), all_.size());
    if (is_new) all_.push_back(student);
    all_[place->second].late |= student.late;
    files_[place->second].emplace_back(path, *found);
  }

  std::vector<Submission> submissions() {
    for (auto& [k, files] : files_) {
      // The newest file gets the name. An older one goes into a folder, where it is taken only at need.
      std::ranges::stable_sort(files, std::greater(), [](auto& file) { return file.second.serial; });
      std::set<fs::path> taken;
      for (const auto& [path, found] : files) {
        fs::path name = all_[k].site == Site::canvas ? without_counter(found.file) : found.file;
        if (!name.empty() && !taken.insert(name).second)
          name = fs::path(fmt::format("earlier {}", found.serial)) / name;
        all_[k].parts.push_back({path, name});
      }
    }
    tell_apart();
    return all_;
  }

 private:
  void tell_apart() {
    const auto origin = [](const Submission& one) {
      return one.id.empty() ? (one.parts[0].path.lexically_normal() / "").parent_path().string()
                            : fmt::format("{} ({})", one.name, one.id);
    };
    std::map<std::string, std::set<std::string>> origins;
    for (const Submission& one : all_) origins[one.name].insert(origin(one));
    std::map<std::string, int> uses;
    for (Submission& one : all_) {
      one.label = origins[one.name].size() > 1 ? origin(one) : one.name;
      if (const int use = ++uses[one.label]; use > 1) one.label += fmt::format(" ({})", use);
    }
  }

  std::vector<Submission> all_;
  std::map<std::tuple<Site, std::string, std::string>, std::size_t> places_;
  std::map<std::size_t, std::vector<std::pair<fs::path, SiteName>>> files_;
};

std::vector<fs::path> files_within(const fs::path& path) {
  try {
    return fs::is_directory(path) ? files_in(path) : files_in_archive(path);
  } catch (const fs::filesystem_error&) {
    return {};  // the submission's review will say that it cannot be read
  }
}

}  // namespace

std::vector<Submission> find_submissions(const std::vector<fs::path>& paths, Downloads downloads,
                                         const fs::path& scratch) {
  std::set<fs::path> given;
  for (const fs::path& path : paths) given.insert((path / "").parent_path().filename());
  const bool unzipped = is_download(given, downloads);
  Roster roster;
  for (std::size_t k = 0; k < paths.size(); ++k) {
    fs::path path = paths[k];
    if (is_download(entries_of(files_within(path)), downloads) &&
        !(unzipped && paths.size() > 1 && site_name((path / "").parent_path().filename()))) {
      if (!fs::is_directory(path)) unpack_download(paths[k], path = scratch / std::to_string(k));
      for (const fs::path& entry : entries_of(files_in(path))) roster.add_from_site(path / entry);
    } else {
      unzipped ? roster.add_from_site(path) : roster.add_alone(path);
    }
  }
  return roster.submissions();
}

}  // namespace homework::grading
