#include "homework/io/output/atomic_file.hpp"

#include <array>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <utility>

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include "homework/errors.hpp"
#include "homework/io/reading/inputs.hpp"

namespace homework {
namespace {

constexpr std::size_t buffer_bytes = std::size_t{1} << 16;

/// The temporary names in use, where a signal handler can read them without a lock.
std::array<std::atomic<const char*>, 64> unfinished;

void replace_unfinished(const char* old_name, const char* new_name) {
  for (std::atomic<const char*>& slot : unfinished) {
    const char* expected = old_name;
    if (slot.compare_exchange_strong(expected, new_name)) return;
  }
}

void remove_unfinished_and_die(int signal_number) {
  for (const std::atomic<const char*>& slot : unfinished) {
    if (const char* const name = slot.load()) ::unlink(name);
  }
  std::signal(signal_number, SIG_DFL);
  std::raise(signal_number);
}

/// A descriptor through which our caller lets us write to this file, as with /dev/stdout, or -1.
int inherited_descriptor(const struct stat& file) {
  constexpr int most_descriptors = 256;
  for (int descriptor = STDOUT_FILENO; descriptor < most_descriptors; ++descriptor) {
    struct stat open {};
    if (::fstat(descriptor, &open) == 0 && open.st_dev == file.st_dev && open.st_ino == file.st_ino &&
        (::fcntl(descriptor, F_GETFL) & O_ACCMODE) != O_RDONLY) {
      return descriptor;
    }
  }
  return -1;
}

[[noreturn]] void fail_to_write(const std::filesystem::path& path, int error) {
  throw EnvironmentError(fmt::format("cannot write '{}': {}", path.string(), std::strerror(error)));
}

}  // namespace

void check_output(const std::filesystem::path& path) {
  if (const auto input = input_at(path)) {
    refuse("writing '{}' would replace the input '{}'; send the results elsewhere, or rename the input",
           path.string(), input->string());
  }
  struct stat file {};
  if (::stat(path.c_str(), &file) != 0) return;
  if (S_ISDIR(file.st_mode)) fail_to_write(path, EISDIR);
  if (!S_ISREG(file.st_mode) || inherited_descriptor(file) >= 0) return;
  // Renaming over a file needs no right to write it, and root has that right even to a read-only one.
  if ((file.st_mode & 0222) == 0) fail_to_write(path, EACCES);
  if (::access(path.c_str(), W_OK) != 0) fail_to_write(path, errno);
}

AtomicFile::AtomicFile(std::filesystem::path destination) : destination_(std::move(destination)) {
  check_output(destination_);
  struct stat existing {};
  const bool exists = ::stat(destination_.c_str(), &existing) == 0;
  const int inherited = exists ? inherited_descriptor(existing) : -1;
  if (inherited >= 0 || (exists && !S_ISREG(existing.st_mode))) {
    descriptor_ = inherited >= 0 ? ::fcntl(inherited, F_DUPFD_CLOEXEC, 0)
                                 : ::open(destination_.c_str(), O_WRONLY | O_CLOEXEC);
    if (descriptor_ < 0) fail();
    return;
  }

  static std::atomic<unsigned> serial = 0;
  target_ = exists ? std::filesystem::canonical(destination_) : destination_;
  temporary_ = target_.parent_path() / fmt::format(".pendula-{}-{}.part", ::getpid(), serial++);
  replace_unfinished(nullptr, temporary_.c_str());
  descriptor_ = ::open(temporary_.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_NOFOLLOW | O_CLOEXEC, 0666);
  if (descriptor_ < 0) {
    replace_unfinished(temporary_.c_str(), nullptr);
    fail();
  }
  if (exists) ::fchmod(descriptor_, existing.st_mode & 0777);
}

AtomicFile::~AtomicFile() {
  if (descriptor_ >= 0) ::close(descriptor_);
  if (temporary_.empty()) return;
  ::unlink(temporary_.c_str());  // gone already if it was committed
  replace_unfinished(temporary_.c_str(), nullptr);
}

void AtomicFile::write(std::string_view bytes) {
  buffer_ += bytes;
  if (buffer_.size() >= buffer_bytes) flush();
}

void AtomicFile::flush() {
  if (!write_all(descriptor_, buffer_)) fail();
  buffer_.clear();
}

void AtomicFile::commit() {
  flush();
  if (::close(std::exchange(descriptor_, -1)) != 0) fail();
  if (!temporary_.empty() && ::rename(temporary_.c_str(), target_.c_str()) != 0) fail();
}

void AtomicFile::fail() const { fail_to_write(destination_, errno); }

bool write_all(int descriptor, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = ::write(descriptor, bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) return false;
    if (written > 0) bytes.remove_prefix(static_cast<std::size_t>(written));
  }
  return true;
}

void write_file(const std::filesystem::path& destination, std::string_view bytes) {
  AtomicFile file(destination);
  file.write(bytes);
  file.commit();
}

void make_folder(const std::filesystem::path& folder) {
  std::error_code error;
  std::filesystem::create_directories(folder, error);
  if (error) {
    throw EnvironmentError(
        fmt::format("cannot create the folder '{}': {}", folder.string(), error.message()));
  }
}

void remove_unfinished_files_on_signals() {
  for (const int signal_number : {SIGINT, SIGTERM, SIGHUP, SIGQUIT}) {
    // A signal that the caller ignores, as nohup does, stays ignored.
    if (std::signal(signal_number, remove_unfinished_and_die) == SIG_IGN) std::signal(signal_number, SIG_IGN);
  }
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
}

}  // namespace homework
