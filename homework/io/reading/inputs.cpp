#include "homework/io/reading/inputs.hpp"

#include <map>
#include <utility>

#include <sys/stat.h>

namespace homework {
namespace {

using FileIdentity = std::pair<dev_t, ino_t>;

std::map<FileIdentity, std::filesystem::path> remembered_inputs;

std::optional<FileIdentity> identity_of(const std::filesystem::path& path) {
  struct stat file {};
  if (::stat(path.c_str(), &file) != 0 || !S_ISREG(file.st_mode)) return std::nullopt;
  return FileIdentity{file.st_dev, file.st_ino};
}

}  // namespace

void remember_input(const std::filesystem::path& path) {
  if (const std::optional<FileIdentity> identity = identity_of(path)) remembered_inputs[*identity] = path;
}

std::optional<std::filesystem::path> input_at(const std::filesystem::path& path) {
  const std::optional<FileIdentity> identity = identity_of(path);
  const auto found = identity ? remembered_inputs.find(*identity) : remembered_inputs.end();
  // An input that has been deleted meanwhile may have left its number to a new file.
  if (found == remembered_inputs.end() || identity_of(found->second) != identity) return std::nullopt;
  return found->second;
}

}  // namespace homework
