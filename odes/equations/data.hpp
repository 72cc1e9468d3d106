// What a model's `data` statements stand for. The library reads no file, so its caller supplies them.
#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <string>
#include <vector>

namespace odes::equations {

struct DataFile {
  /// As the model has it, which is relative to the model's own file.
  std::string path;
  std::size_t line;
};

struct DataColumn {
  /// The model knows it without a unit in brackets, and with _ for each run of blanks or signs.
  std::string heading;
  std::vector<double> values;
};

/// The columns of each file, by DataFile::path.
using Data = std::map<std::string, std::vector<DataColumn>, std::less<>>;

}  // namespace odes::equations
