// The only file that includes Boost.Process, which is slow to compile.
#include "homework/io/processes/process.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <csignal>
#include <future>
#include <mutex>

#include <fmt/format.h>

// The interface that old and new releases of Boost share moved to v1 in 1.86.
#if __has_include(<boost/process/v1/child.hpp>)
#include <boost/process/v1/args.hpp>
#include <boost/process/v1/child.hpp>
#include <boost/process/v1/exe.hpp>
#include <boost/process/v1/extend.hpp>
#include <boost/process/v1/io.hpp>
#include <boost/process/v1/search_path.hpp>
#include <boost/process/v1/start_dir.hpp>
namespace bp = boost::process::v1;
#else
#include <boost/process.hpp>
#include <boost/process/extend.hpp>
namespace bp = boost::process;
#endif

#include "homework/errors.hpp"
#include "homework/io/output/atomic_file.hpp"

namespace homework {
namespace {

std::future<void> drain(bp::pipe pipe, ByteSink sink) {
  return std::async(std::launch::async, [pipe = std::move(pipe), sink = std::move(sink)]() mutable {
    bp::pipe source = std::move(pipe);  // closed however this ends
    std::array<char, 65536> buffer{};
    while (const auto count = source.read(buffer.data(), buffer.size())) {
      sink({buffer.data(), static_cast<std::size_t>(count)});
    }
  });
}

}  // namespace

struct Process::Running {
  std::string name;
  bool own_group = false;
  std::atomic<bool> ended = false;
  std::string complaints;
  bp::pipe input;
  bp::child child;
  std::future<void> output, errors;
};

std::filesystem::path find_program(const std::string& name) {
  const std::string found = name.find('/') == std::string::npos ? bp::search_path(name).string() : name;
  return ::access(found.c_str(), X_OK) == 0 ? std::filesystem::absolute(found) : "";
}

Process::Process(const Launch& launch) {
  const std::string& name = launch.words.at(0);
  const std::string program = find_program(name);
  if (program.empty()) {
    throw EnvironmentError(fmt::format("cannot find {}; install the package {}", name, launch.package));
  }
  std::vector<std::string> entries = launch.environment.value_or(std::vector<std::string>());
  std::vector<char*> environment(entries.size() + 1, nullptr);
  std::ranges::transform(entries, environment.begin(), [](std::string& s) { return s.data(); });
  const auto before_exec = [&](auto& executor) {
    if (launch.environment) executor.env = environment.data();
    if (launch.own_group) ::setpgid(0, 0);
    if (launch.prepare) launch.prepare();
  };

  // One at a time, or a child could inherit another's pipe before it is marked, and hold it open.
  static std::mutex starting;
  const std::scoped_lock lock(starting);
  std::signal(SIGCHLD, SIG_DFL);  // if our parent ignores it, the exit status would be lost
  running_ = std::make_unique<Running>();
  Running& run = *running_;
  run.name = name;
  run.own_group = launch.own_group;
  bp::pipe output;
  bp::pipe errors;
  for (const bp::pipe* const pipe : {&run.input, &output, &errors}) {
    for (const int end : {pipe->native_source(), pipe->native_sink()}) ::fcntl(end, F_SETFD, FD_CLOEXEC);
  }
  std::error_code error;
  run.child =
      bp::child(bp::exe = program, bp::args = std::vector(launch.words.begin() + 1, launch.words.end()),
                bp::start_dir = launch.folder.empty() ? std::string(".") : launch.folder.string(),
                (bp::std_in < run.input), (bp::std_out > output), (bp::std_err > errors),
                bp::extend::on_exec_setup = before_exec, error);
  if (error) throw EnvironmentError(fmt::format("cannot run {}: {}", name, error.message()));

  run.output = drain(std::move(output), launch.output);
  run.errors = drain(std::move(errors), [&run, sink = launch.errors](std::string_view bytes) {
    run.complaints += bytes;
    if (run.complaints.size() > 8192) run.complaints.erase(0, run.complaints.size() - 4096);
    if (sink) sink(bytes);
  });
}

Process::~Process() {
  if (running_->ended) return;
  kill();
  running_->input.close();
  std::error_code ignored;
  running_->child.wait(ignored);
}

int Process::id() const { return running_->child.id(); }

int Process::input() const { return running_->input.native_sink(); }

void Process::write(std::string_view bytes) const {
  write_all(input(), bytes);  // if it has gone, finish() will say why
}

void Process::kill() const {
  if (!running_->ended) ::kill(running_->own_group ? -id() : id(), SIGKILL);
}

int Process::wait() {
  Running& run = *running_;
  run.input.close();
  run.child.wait();
  if (run.own_group) kill();
  run.ended = true;
  run.output.get();
  run.errors.get();
  return run.child.native_exit_code();
}

void Process::finish() {
  if (wait() == 0) return;
  std::string& text = running_->complaints;
  text.erase(text.find_last_not_of(" \n") + 1);
  text.erase(0, text.find_last_of('\n') + 1);
  throw EnvironmentError(
      fmt::format("{} failed: {}", running_->name, text.empty() ? "it gave no reason" : text));
}

}  // namespace homework
