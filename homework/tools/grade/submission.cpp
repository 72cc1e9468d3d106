#include "homework/tools/grade/submission.hpp"

#include <algorithm>
#include <array>
#include <clocale>
#include <fstream>
#include <functional>
#include <memory>

#include <archive.h>
#include <archive_entry.h>
#include <boost/locale/encoding_utf.hpp>
#include <fmt/format.h>

#include "homework/errors.hpp"
#include "homework/io/output/printout.hpp"
#include "homework/io/reading/tokens.hpp"

namespace homework::grading {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t most_bytes = 100'000'000;
constexpr std::size_t most_files = 5000;
constexpr int deepest_archive = 2;

struct TooLarge {};

std::string extension_of(const fs::path& path) { return matrix_files::lowercase(path.extension().string()); }

bool is_archive(const fs::path& path) {
  constexpr std::array extensions{".zip", ".tar", ".tgz", ".gz", ".bz2", ".xz", ".7z", ".rar"};
  return std::find(extensions.begin(), extensions.end(), extension_of(path)) != extensions.end();
}

bool is_source(const fs::path& path) { return extension_of(path) == ".m" || extension_of(path) == ".py"; }

bool is_clutter(const fs::path& name) {
  return std::any_of(name.begin(), name.end(), [](const fs::path& part) {
    return (part.string().starts_with('.') && part != ".") || part == "__MACOSX" || part == "__pycache__" ||
           part == "site-packages";
  });
}

/// libarchive gives names in the thread's encoding, and none at all if that cannot hold them.
class Utf8Names {
 public:
  Utf8Names() : utf8_(::newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr)), before_(::uselocale(utf8_)) {}
  Utf8Names(const Utf8Names&) = delete;
  Utf8Names& operator=(const Utf8Names&) = delete;
  ~Utf8Names() {
    ::uselocale(before_);
    if (utf8_ != nullptr) ::freelocale(utf8_);
  }

 private:
  locale_t utf8_;
  locale_t before_;
};

/// It makes only folders and regular files, so no name can lead out of the copy through a link.
class Unpacker {
 public:
  void file(const fs::path& from, const fs::path& to) {
    std::ifstream stream(from, std::ios::binary);
    if (!stream) return notes.push_back(fmt::format("{} cannot be read", from.filename().string()));
    keep(to, 0, [&](char* buffer, std::size_t size) {
      return stream.read(buffer, static_cast<std::streamsize>(size)).gcount();
    });
  }

  void extract(const fs::path& from, const fs::path& to, int depth) {
    const Utf8Names names;
    const std::unique_ptr<archive, int (*)(archive*)> reader(archive_read_new(), archive_read_free);
    archive_read_support_filter_all(reader.get());
    archive_read_support_format_zip(reader.get());
    archive_read_support_format_tar(reader.get());
    archive_read_support_format_7zip(reader.get());
    archive_read_support_format_rar(reader.get());
    archive_read_support_format_rar5(reader.get());
    bool whole = archive_read_open_filename(reader.get(), from.c_str(), 65536) == ARCHIVE_OK;
    for (archive_entry* entry = nullptr; whole;) {
      const int status = archive_read_next_header(reader.get(), &entry);
      if (status == ARCHIVE_EOF) return;
      whole = status >= ARCHIVE_WARN;
      if (!whole || archive_entry_filetype(entry) != AE_IFREG || archive_entry_pathname(entry) == nullptr)
        continue;
      std::string text = archive_entry_pathname(entry);
      std::replace(text.begin(), text.end(), '\\', '/');
      const fs::path name = text;
      if (name.is_absolute() || std::find(name.begin(), name.end(), "..") != name.end()) {
        count(0, 1);
        notes.push_back(
            fmt::format("the archive's entry {} points outside its folder, and was left out", text));
      } else if (!is_clutter(name)) {
        whole = keep(to / name, depth + 1, [&](char* buffer, std::size_t size) {
          return archive_read_data(reader.get(), buffer, size);
        });
      }
    }
    const char* const reason = archive_error_string(reader.get());
    notes.push_back(fmt::format("{} cannot be unpacked: {}", from.filename().string(),
                                reason != nullptr ? reason : "it is damaged"));
  }

  std::vector<std::string> notes;

 private:
  void count(std::size_t bytes, std::size_t files) {
    bytes_ += bytes;
    files_ += files;
    if (bytes_ > most_bytes || files_ > most_files) throw TooLarge();
  }

  /// False if `read` fails.
  bool keep(fs::path to, int depth, const std::function<std::ptrdiff_t(char*, std::size_t)>& read) {
    count(0, 1);
    std::string bytes;
    std::array<char, 65536> buffer{};
    while (const std::ptrdiff_t size = read(buffer.data(), buffer.size())) {
      if (size < 0) return false;
      count(static_cast<std::size_t>(size), 0);
      bytes.append(buffer.data(), static_cast<std::size_t>(size));
    }
    if (is_source(to)) {
      to.replace_extension(extension_of(to));
      bytes = valid_utf8(std::string_view(bytes).substr(bytes.starts_with("\xEF\xBB\xBF") ? 3 : 0));
    }
    std::error_code ignored;  // opening the file then fails too
    fs::create_directories(to.parent_path(), ignored);
    std::ofstream stream(to, std::ios::binary);
    if (!stream) {
      notes.push_back(fmt::format("{} cannot be copied under that name", to.filename().string()));
      return true;
    }
    if (!(stream << bytes).flush())
      throw EnvironmentError(fmt::format("cannot write {}: is the disk full?", to.string()));
    fs::permissions(to, fs::perms::owner_all);  // the grader's own command may run it
    if (is_archive(to) && depth < deepest_archive) extract(to, to.parent_path() / to.stem(), depth);
    return true;
  }

  std::size_t bytes_ = 0;
  std::size_t files_ = 0;
};

}  // namespace

std::string submission_name(const fs::path& path) {
  fs::path name = fs::absolute(path).lexically_normal();
  name = name.has_filename() ? name.filename() : name.parent_path().filename();
  if (!fs::is_directory(path)) name = extension_of(name.stem()) == ".tar" ? name.stem().stem() : name.stem();
  return name;
}

std::vector<std::string> unpack(const fs::path& path, const fs::path& copy) {
  Unpacker unpacker;
  try {
    if (fs::is_directory(path)) {
      for (const fs::path& name : files_in(path)) unpacker.file(path / name, copy / name);
    } else if (is_source(path)) {
      unpacker.file(path, copy / path.filename());
    } else {
      unpacker.extract(path, copy, 0);
    }
  } catch (const TooLarge&) {
    unpacker.notes.push_back(fmt::format("the submission has over {} MB or {} files; the rest was left out",
                                         most_bytes / 1'000'000, most_files));
  } catch (const fs::filesystem_error& error) {
    unpacker.notes.push_back(fmt::format("the files cannot be read: {}", error.code().message()));
  }
  return unpacker.notes;
}

std::vector<fs::path> files_in(const fs::path& folder) {
  std::vector<fs::path> names;
  for (auto entry = fs::recursive_directory_iterator(folder); entry != end(entry); ++entry) {
    if (is_clutter(entry->path().filename())) {
      entry.disable_recursion_pending();
    } else if (fs::is_regular_file(entry->symlink_status())) {
      names.push_back(entry->path().lexically_relative(folder));
    }
  }
  std::ranges::sort(names, {}, [](auto& name) { return std::pair(std::ranges::distance(name), name); });
  return names;
}

std::string valid_utf8(std::string_view bytes) {
  return boost::locale::conv::utf_to_utf<char>(bytes.data(), bytes.data() + bytes.size());
}

std::string printable(std::string_view bytes) { return in_one_line(valid_utf8(bytes)); }

}  // namespace homework::grading
