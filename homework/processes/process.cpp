#include "homework/processes/process.hpp"

#include <array>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <utility>

#include <fcntl.h>
#include <fmt/core.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include "homework/errors.hpp"

namespace homework {
namespace {

struct Pipe {
  Pipe() {
    std::array<int, 2> ends{};
    if (::pipe2(ends.data(), O_CLOEXEC) != 0) {
      throw EnvironmentError(fmt::format("cannot open a pipe: {}", std::strerror(errno)));
    }
    read_end = ends[0];
    write_end = ends[1];
  }
  Pipe(const Pipe&) = delete;
  Pipe& operator=(const Pipe&) = delete;
  ~Pipe() {
    if (read_end >= 0) ::close(read_end);
    if (write_end >= 0) ::close(write_end);
  }

  int read_end;
  int write_end;
};

/// Reads to the end, or until the sink throws, and closes the descriptor.
std::exception_ptr drain(int descriptor, const ByteSink& sink) {
  std::exception_ptr error;
  std::array<char, 65536> buffer{};
  try {
    for (ssize_t count = 0; (count = ::read(descriptor, buffer.data(), buffer.size())) != 0;) {
      if (count > 0) sink({buffer.data(), static_cast<std::size_t>(count)});
      if (count < 0 && errno != EINTR) break;
    }
  } catch (...) {
    error = std::current_exception();
  }
  ::close(descriptor);
  return error;
}

std::string last_line(std::string text) {
  text.erase(text.find_last_not_of(" \n") + 1);
  return text.substr(text.find_last_of('\n') + 1);
}

}  // namespace

Process::Process(std::vector<std::string> words, std::string_view package, ByteSink sink)
    : name_(words.at(0)) {
  Pipe in;
  Pipe out;
  Pipe err;
  std::vector<char*> argv(words.size() + 1, nullptr);
  for (std::size_t i = 0; i < words.size(); ++i) argv[i] = words[i].data();

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, in.read_end, STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, out.write_end, STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, err.write_end, STDERR_FILENO);
  const int error = posix_spawnp(&id_, name_.c_str(), &actions, nullptr, argv.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) {
    throw EnvironmentError(
        fmt::format("cannot run {} ({}); install the package {}", name_, std::strerror(error), package));
  }

  input_ = std::exchange(in.write_end, -1);
  output_reader_ = std::thread([this, from = std::exchange(out.read_end, -1), sink = std::move(sink)] {
    sink_error_ = drain(from, sink);
  });
  error_reader_ = std::thread([this, from = std::exchange(err.read_end, -1)] {
    drain(from, [this](std::string_view bytes) {
      complaints_ += bytes;
      if (complaints_.size() > 8192) complaints_.erase(0, complaints_.size() - 4096);
    });
  });
}

Process::~Process() {
  if (input_ < 0) return;
  ::kill(id_, SIGKILL);
  wait();
}

void Process::write(std::string_view bytes) const {
  while (!bytes.empty()) {
    const ssize_t written = ::write(input_, bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR) return;  // it has gone, and finish() will say why
    if (written > 0) bytes.remove_prefix(static_cast<std::size_t>(written));
  }
}

int Process::wait() {
  ::close(std::exchange(input_, -1));
  output_reader_.join();
  error_reader_.join();
  int status = 0;
  while (::waitpid(id_, &status, 0) < 0 && errno == EINTR) {
  }
  return status;
}

void Process::finish() {
  const int status = wait();
  if (sink_error_) std::rethrow_exception(sink_error_);
  if (status != 0) {
    const std::string reason = last_line(complaints_);
    throw EnvironmentError(
        fmt::format("{} failed: {}", name_, reason.empty() ? "it gave no reason" : reason));
  }
}

}  // namespace homework
