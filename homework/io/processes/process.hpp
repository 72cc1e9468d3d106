#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace homework {

using ByteSink = std::function<void(std::string_view)>;

/// How to start another program. There is no shell between.
struct Launch {
  /// The program, which is looked for on our PATH unless it has a slash, and its arguments.
  std::vector<std::string> words;
  /// What to install if the program is missing.
  std::string package;
  /// Each is called on a thread of its own. If it throws, its pipe is closed.
  ByteSink output;
  ByteSink errors{};
  /// "NAME=value" entries in place of our own environment.
  std::optional<std::vector<std::string>> environment{};
  /// The working folder, if not ours.
  std::filesystem::path folder{};
  /// Whether it leads a process group, which kill() then ends as a whole.
  bool own_group = false;
  /// Called in the child just before exec, where only async-signal-safe calls such as setrlimit are allowed.
  std::function<void()> prepare{};
};

/// A running program whose three standard streams are pipes. Failures throw EnvironmentError.
class Process {
 public:
  explicit Process(const Launch& launch);
  /// Kills it if it has not been waited for.
  ~Process();

  [[nodiscard]] int id() const;
  /// The descriptor of its standard input.
  [[nodiscard]] int input() const;
  void write(std::string_view bytes) const;

  /// May be called from any thread, also while another waits.
  void kill() const;
  /// Ends its input, waits for it and for the end of its output, and returns the status as waitpid gives it.
  /// What is left of its own group is killed. An exception of a sink is thrown here.
  int wait();
  /// Waits for it to succeed. The error quotes the last line of its standard error.
  void finish();

 private:
  struct Running;
  std::unique_ptr<Running> running_;
};

/// Where the program is, or an empty path.
[[nodiscard]] std::filesystem::path find_program(const std::string& name);

}  // namespace homework
