#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace homework {

/// Throws UsageError if the file is one of the command's inputs, and EnvironmentError if it is read-only.
/// AtomicFile asks this itself. Ask earlier where work, or another file, would be lost by then.
void check_output(const std::filesystem::path& path);

/// A file that appears whole or not at all. It is written under a temporary name beside its destination and
/// renamed by commit(); until then an older file of that name is untouched. A device, a pipe, or an
/// inherited descriptor is written directly. Failures, as with a read-only file, throw EnvironmentError.
class AtomicFile {
 public:
  explicit AtomicFile(std::filesystem::path destination);
  AtomicFile(const AtomicFile&) = delete;
  AtomicFile& operator=(const AtomicFile&) = delete;
  ~AtomicFile();

  void write(std::string_view bytes);
  void commit();

 private:
  void flush();
  [[noreturn]] void fail() const;

  std::filesystem::path destination_;
  std::filesystem::path target_;  // the destination, with symbolic links followed
  std::string temporary_;
  std::string buffer_;
  int descriptor_ = -1;
};

/// Returns false, with errno set, if not all of the bytes could be written.
bool write_all(int descriptor, std::string_view bytes);

void write_file(const std::filesystem::path& destination, std::string_view bytes);

/// Creates the folder and its parents. Throws EnvironmentError.
void make_folder(const std::filesystem::path& folder);

/// Makes Ctrl-C and termination delete the temporary files first, and turns a broken pipe or a file size
/// limit into an ordinary write error.
void remove_unfinished_files_on_signals();

}  // namespace homework
