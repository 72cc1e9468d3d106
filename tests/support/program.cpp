#include "tests/support/program.hpp"

#include <cstdlib>
#include <fstream>
#include <sstream>
#include <stdexcept>

#include <sys/wait.h>

namespace support {
namespace {

std::string shell_word(const std::string& text) {
  std::string word = "'";
  for (const char c : text) word += c == '\'' ? std::string("'\\''") : std::string(1, c);
  return word + "'";
}

}  // namespace

std::string read_file(const std::filesystem::path& path) {
  std::ifstream file(path, std::ios::binary);
  if (!file) throw std::runtime_error("cannot read " + path.string());
  std::ostringstream bytes;
  bytes << file.rdbuf();
  return bytes.str();
}

Sandbox::Sandbox() {
  std::string name = std::filesystem::temp_directory_path() / "pendula-test-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) throw std::runtime_error("cannot create " + name);
  root_ = name;
  std::filesystem::create_directory(path());
}

Sandbox::~Sandbox() {
  std::error_code ignored;
  std::filesystem::remove_all(root_, ignored);
}

void Sandbox::write(const std::string& name, const std::string& bytes) const {
  std::ofstream(path(name), std::ios::binary) << bytes;
}

std::string Sandbox::read(const std::string& name) const { return read_file(path(name)); }

Outcome Sandbox::pendula(const std::vector<std::string>& words, const std::string& input) const {
  std::string script = "\"$PENDULA\"";
  for (const std::string& word : words) script += " " + shell_word(word);
  return shell(script, input);
}

Outcome Sandbox::shell(const std::string& script, const std::string& input) const {
  write("../script", script + "\nexit $?\n");
  write("../in", input);
  const std::string command = "cd " + shell_word(path()) + " && PENDULA=" + shell_word(PENDULA_PROGRAM_PATH) +
                              " bash ../script <../in >../out 2>../err";
  const int status = std::system(command.c_str());
  return {WEXITSTATUS(status), read("../out"), read("../err")};
}

}  // namespace support
