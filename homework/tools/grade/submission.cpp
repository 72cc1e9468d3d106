#include "homework/tools/grade/submission.hpp"

#include <algorithm>
#include <array>
#include <clocale>
#include <fstream>
#include <functional>
#include <memory>
#include <sstream>
#include <utility>

#include <archive.h>
#include <archive_entry.h>
#include <boost/algorithm/string/replace.hpp>
#include <boost/locale/encoding_utf.hpp>
#include <fmt/format.h>

#include "homework/errors.hpp"
#include "homework/io/output/atomic_file.hpp"
#include "homework/io/output/printout.hpp"
#include "homework/io/reading/tokens.hpp"
#include "homework/tools/grade/notebooks.hpp"

namespace homework::grading {
namespace {

namespace fs = std::filesystem;

struct Limits {
  std::size_t bytes, files;
};
constexpr Limits of_a_submission{100'000'000, 5000};
constexpr Limits of_a_download{4'000'000'000, 200'000};
/// Far more than anybody writes, and little enough to be searched at once.
constexpr std::size_t largest_source = 2'000'000;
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

/// Reads up to so many bytes. Returns their number, which is 0 at the end and negative after a failure.
using ByteReader = std::function<std::ptrdiff_t(char*, std::size_t)>;

/// Visits each regular file until `visit` returns false. Returns why it has not reached the end, or nothing.
std::string read_archive(const fs::path& path,
                         const std::function<bool(const fs::path& name, const ByteReader&)>& visit) {
  const Utf8Names names;
  const std::unique_ptr<archive, int (*)(archive*)> reader(archive_read_new(), archive_read_free);
  archive_read_support_filter_all(reader.get());
  archive_read_support_format_zip(reader.get());
  archive_read_support_format_tar(reader.get());
  archive_read_support_format_7zip(reader.get());
  archive_read_support_format_rar(reader.get());
  archive_read_support_format_rar5(reader.get());
  bool whole = archive_read_open_filename(reader.get(), path.c_str(), 65536) == ARCHIVE_OK;
  for (archive_entry* entry = nullptr; whole;) {
    const int status = archive_read_next_header(reader.get(), &entry);
    if (status == ARCHIVE_EOF) return {};
    whole = status >= ARCHIVE_WARN;
    if (!whole || archive_entry_filetype(entry) != AE_IFREG) continue;
    if (archive_entry_pathname(entry) == nullptr) return "a file's name cannot be read";
    std::string name = archive_entry_pathname(entry);
    std::replace(name.begin(), name.end(), '\\', '/');
    whole = visit(
        name, [&](char* buffer, std::size_t size) { return archive_read_data(reader.get(), buffer, size); });
  }
  const char* const reason = archive_error_string(reader.get());
  return reason != nullptr ? reason : "it is damaged";
}

/// As UTF-8 with plain line ends, however an editor has saved it.
std::string plain_source(std::string bytes) {
  if (bytes.starts_with("\xFF\xFE")) {
    std::u16string units(bytes.size() / 2, u' ');
    bytes.copy(reinterpret_cast<char*>(units.data()), 2 * units.size());
    bytes = boost::locale::conv::utf_to_utf<char>(units);
  }
  bytes = valid_utf8(std::string_view(bytes).substr(bytes.starts_with("\xEF\xBB\xBF") ? 3 : 0));
  boost::replace_all(bytes, "\r\n", "\n");
  std::replace(bytes.begin(), bytes.end(), '\r', '\n');
  return bytes;
}

/// It makes only folders and regular files, so no name can lead out of the copy through a link.
class Unpacker {
 public:
  /// With `as_it_is`, it neither opens nor tidies the files that it writes.
  Unpacker(fs::path copy, Limits limits, bool as_it_is)
      : copy_(std::move(copy)), limits_(limits), as_it_is_(as_it_is) {}

  void file(const fs::path& from, const fs::path& to) {
    std::ifstream stream(from, std::ios::binary);
    if (!stream) return notes.push_back(fmt::format("{} cannot be read", from.filename().string()));
    keep(to, 0, [&](char* buffer, std::size_t size) {
      return stream.read(buffer, static_cast<std::streamsize>(size)).gcount();
    });
  }

  void extract(const fs::path& from, const fs::path& to, int depth) {
    const std::string failure = read_archive(from, [&](const fs::path& name, const ByteReader& read) {
      if (!name.is_absolute() && std::find(name.begin(), name.end(), "..") == name.end())
        return is_clutter(name) || keep(to / name, depth + 1, read);
      count(0, 1);
      notes.push_back(
          fmt::format("the archive's entry {} points outside its folder, and was left out", name.string()));
      return true;
    });
    if (!failure.empty())
      notes.push_back(fmt::format("{} cannot be unpacked: {}", from.filename().string(), failure));
  }

  std::vector<std::string> notes;

 private:
  void count(std::size_t bytes, std::size_t files) {
    bytes_ += bytes;
    files_ += files;
    if (bytes_ > limits_.bytes || files_ > limits_.files) throw TooLarge();
  }

  /// False if `read` fails.
  bool keep(fs::path name, int depth, const ByteReader& read) {
    count(0, 1);
    // Octave's search path is a list with colons between.
    if (!as_it_is_) name = boost::replace_all_copy(name.string(), ":", "_");
    if (is_source(name)) name.replace_extension(extension_of(name));
    const fs::path to = copy_ / name;
    std::error_code ignored;  // opening the file then fails too
    fs::create_directories(to.parent_path(), ignored);
    std::ofstream stream(to, std::ios::binary);
    if (!stream) {
      notes.push_back(fmt::format("{} cannot be copied under that name", to.filename().string()));
      return true;
    }
    std::array<char, 65536> buffer{};
    while (const std::ptrdiff_t size = read(buffer.data(), buffer.size())) {
      if (size < 0) return false;
      count(static_cast<std::size_t>(size), 0);
      stream.write(buffer.data(), size);
    }
    stream.close();
    if (!stream) throw EnvironmentError(fmt::format("cannot write {}: is the disk full?", to.string()));
    fs::permissions(to, fs::perms::owner_all);  // the grader's own command may run it
    if (!as_it_is_) open(name, depth);
    return true;
  }

  void write_source(const fs::path& file, const std::string& text) {
    if (text.size() <= largest_source) return write_file(file, plain_source(text));
    fs::remove(file);
    notes.push_back(fmt::format("{} has over {} MB of code, and was left out", file.filename().string(),
                                largest_source / 1'000'000));
  }

  void open(const fs::path& name, int depth) {
    const fs::path file = copy_ / name;
    if (is_source(file)) {
      write_source(file, contents_of(file));
    } else if (extension_of(file) == ".ipynb") {
      if (const std::optional<NotebookCode> code = jupyter_code(plain_source(contents_of(file))))
        write_source(file.string() + code->extension, code->text);
    } else if (extension_of(file) == ".mlx") {
      read_archive(file, [&](const fs::path& part, const ByteReader& read) {
        if (part != "matlab/document.xml") return true;
        std::string xml;
        std::array<char, 65536> buffer{};
        for (std::ptrdiff_t size = 0;
             xml.size() < largest_source && (size = read(buffer.data(), buffer.size())) > 0;)
          xml.append(buffer.data(), static_cast<std::size_t>(size));
        write_source(file.string() + ".m", live_script_code(xml));
        return false;
      });
    } else if (is_archive(file) && depth < deepest_archive) {
      extract(file, name.parent_path() / name.stem(), depth);
    }
  }

  fs::path copy_;
  Limits limits_;
  bool as_it_is_;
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

std::vector<std::string> unpack(const Submission& submission, const fs::path& copy) {
  Unpacker unpacker(copy, of_a_submission, false);
  try {
    for (const auto& [path, name] : submission.parts) {
      if (fs::is_directory(path)) {
        for (const fs::path& file : files_in(path)) unpacker.file(path / file, file);
      } else if (name.empty() && (is_archive(path) || !path.has_extension())) {
        unpacker.extract(path, "", 0);
      } else {
        unpacker.file(path, name.empty() ? path.filename() : name);
      }
    }
  } catch (const TooLarge&) {
    unpacker.notes.push_back(fmt::format("the submission has over {} MB or {} files; the rest was left out",
                                         of_a_submission.bytes / 1'000'000, of_a_submission.files));
  } catch (const fs::filesystem_error& error) {
    unpacker.notes.push_back(fmt::format("the files cannot be read: {}", error.code().message()));
  }
  return unpacker.notes;
}

bool was_opened(const fs::path& file) {
  std::error_code ignored;
  return (is_archive(file) && fs::is_directory(file.parent_path() / file.stem(), ignored)) ||
         fs::exists(file.string() + ".m", ignored) || fs::exists(file.string() + ".py", ignored);
}

std::vector<fs::path> files_in_archive(const fs::path& path) {
  std::vector<fs::path> names;
  read_archive(path, [&](const fs::path& name, const ByteReader& /*read*/) {
    if (!is_clutter(name)) names.push_back(name);
    return names.size() <= of_a_download.files;
  });
  return names;
}

void unpack_download(const fs::path& path, const fs::path& copy) {
  Unpacker unpacker(copy, of_a_download, true);
  try {
    unpacker.extract(path, "", 0);
  } catch (const TooLarge&) {
    refuse("{} is past the limit of {} MB or {} files; unzip it, and give the folder", path.string(),
           of_a_download.bytes / 1'000'000, of_a_download.files);
  }
  if (!unpacker.notes.empty()) refuse("a student's work would be lost: {}", printable(unpacker.notes[0]));
}

std::string contents_of(const fs::path& file) {
  std::ostringstream text;
  text << std::ifstream(file, std::ios::binary).rdbuf();
  return text.str();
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
