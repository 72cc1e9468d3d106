// Runs the pendula program as a user would.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace support {

struct Outcome {
  int exit_code;  // 128 + the signal, if one ended it
  std::string out;
  std::string err;
};

/// An empty folder that lasts as long as the object, and in which commands run.
class Sandbox {
 public:
  Sandbox();
  Sandbox(const Sandbox&) = delete;
  Sandbox& operator=(const Sandbox&) = delete;
  ~Sandbox();

  [[nodiscard]] std::filesystem::path path(const std::string& name = "") const {
    return root_ / "work" / name;
  }
  void write(const std::string& name, const std::string& bytes) const;
  [[nodiscard]] std::string read(const std::string& name) const;

  Outcome pendula(const std::vector<std::string>& words, const std::string& input = "") const;
  /// A bash script, in which $PENDULA is the program.
  Outcome shell(const std::string& script, const std::string& input = "") const;

 private:
  std::filesystem::path root_;
};

std::string read_file(const std::filesystem::path& path);

/// How often `piece` stands in `text`.
inline std::size_t count(const std::string& text, const std::string& piece) {
  std::size_t found = 0;
  for (std::size_t at = text.find(piece); at != std::string::npos; at = text.find(piece, at + 1)) ++found;
  return found;
}

}  // namespace support
