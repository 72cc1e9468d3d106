// Runs code that is not trusted: within limits, and under bubblewrap where that works.
#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include <sys/types.h>

#include "homework/io/processes/process.hpp"

namespace homework {

/// A new folder that only its owner can enter, and that goes with the object.
class ScratchFolder {
 public:
  ScratchFolder();
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder();

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
};

struct User {
  uid_t id;
  gid_t group;
};

/// Throws UsageError if there is no such user, or if we cannot become that user, as only root can.
[[nodiscard]] User user_named(const std::string& name);

struct Confinement {
  /// Whether to use bubblewrap, which takes away the network and every file but the system's.
  bool isolated = false;
  /// More folders that may be read, such as an interpreter's.
  std::vector<std::filesystem::path> visible{};
  /// What must stay out of sight even if it lies in a visible folder.
  std::vector<std::filesystem::path> hidden{};
  /// "NAME=value" entries. Of our own environment, only what finds programs and libraries is passed on.
  std::vector<std::string> environment{};
  std::size_t memory_bytes = std::size_t{2} << 30;
  /// Ends a process that nobody watches any more.
  std::size_t processor_seconds = 600;

  /// Who runs it, if not we.
  std::optional<User> user{};

  /// For Launch::prepare. It ends the process rather than let it go on as us.
  [[nodiscard]] std::function<void()> become_user() const;
  /// Gives `home` and all in it to the user. Call it before the first launch there.
  void hand_over(const std::filesystem::path& home) const;
  /// The launch of `words` in `folder`, which is inside `home`, the only place that they may write to.
  [[nodiscard]] Launch launch(const std::vector<std::string>& words, const std::filesystem::path& home,
                              const std::filesystem::path& folder) const;
};

/// Empty if bubblewrap can isolate a program here, for that user.
[[nodiscard]] std::string why_no_isolation(std::optional<User> user);

}  // namespace homework
