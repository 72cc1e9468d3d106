// sweep.info: which sweep a folder holds, and the seal on its files.
#include <algorithm>
#include <fstream>
#include <optional>
#include <span>

#include <boost/crc.hpp>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "homework/errors.hpp"
#include "homework/tools/sweep/stored.hpp"

namespace homework::sweeping {
namespace {

namespace fs = std::filesystem;

/// Of a line that only a sweep with curves has.
constexpr std::string_view times_key = "--at or --sample";

/// Of the bytes of a string or a vector.
template <class Items>
std::string checksum(const Items& items) {
  boost::crc_32_type crc;
  crc.process_bytes(items.data(), std::span(items).size_bytes());
  return fmt::format("{:08x}", crc.checksum());
}

/// The lines of sweep.info, from the format's version to the shard.
/// Keys such as "--set" belong to this released format, and do not follow the command line.
Record info_of(const Sweep& sweep, Shard shard) {
  const Cases& cases = sweep.cases;
  std::string settings;
  for (const auto& [name, expression] : sweep.model.settings)
    settings += fmt::format("{}={};", name, expression);
  std::string runs = fmt::format("{}", fmt::join(cases.names, " "));
  for (const GridAxis& axis : cases.axes) {
    runs += axis.list.empty()
                ? fmt::format(" {}:{}:{}{}", axis.from, axis.to, axis.count, axis.log ? ":log" : "")
                : " " + checksum(axis.list);
  }
  if (cases.axes.empty()) {
    runs += fmt::format(
        " {} {}", checksum(cases.table),
        checksum(fmt::format("{},{}", fmt::join(cases.text_names, ","), fmt::join(cases.texts, ","))));
  }
  std::string model = checksum(sweep.model.text);
  for (const auto& [path, columns] : sweep.model.equations.data()) {
    for (const auto& [heading, values] : columns) model += " " + checksum(heading + checksum(values));
  }
  const auto shown = [](std::optional<double> number) {
    return number ? fmt::format("{}", *number) : "none";
  };
  Record lines{"format: pendula sweep 1",
               "model: " + model,
               "--set: " + checksum(settings),
               "grid or table: " + runs,
               "--t-end: " + shown(sweep.options.t_end),
               "method or tolerance: " + sweep.choices,
               "--nudge: " + shown(sweep.options.nudge)};
  if (!sweep.curve_columns.empty())
    lines.push_back(fmt::format("{}: {} {}", times_key, checksum(sweep.options.save_at),
                                shown(sweep.options.save_interval)));
  lines.push_back(fmt::format("--shard: {}/{}", shard.number, shard.count));
  return lines;
}

}  // namespace

std::string info_text(const Sweep& sweep, Shard shard) {
  return fmt::format("{}\n", fmt::join(info_of(sweep, shard), "\n"));
}

std::string seal_of(const Sweep& sweep, const RowFiles& files) {
  boost::crc_32_type crc;
  std::vector<char> buffer(1 << 16);
  for (const Kind kind : sweep.tables()) {
    std::ifstream file(files(kind), std::ios::binary);
    while (file.read(buffer.data(), std::ssize(buffer)).gcount() > 0)
      crc.process_bytes(buffer.data(), static_cast<std::size_t>(file.gcount()));
  }
  return fmt::format("files: {:08x}", crc.checksum());
}

Record read_info(const fs::path& path) {
  std::ifstream file(path);
  Record lines;
  for (std::string line; std::getline(file, line);) lines.push_back(line);
  return lines;
}

std::string difference(const Sweep& sweep, Shard shard, const Record& info) {
  const Record wanted = info_of(sweep, shard);
  const auto [differs, found] = std::mismatch(wanted.begin(), wanted.end(), info.begin(), info.end());
  if (found != info.end() && found->starts_with(times_key)) return std::string(times_key);
  return differs == wanted.end() ? "" : differs->substr(0, differs->find(':'));
}

void check_seal(const fs::path& folder, const Sweep& sweep, const FolderWords& words) {
  const Record info = read_info(folder / info_name);
  if (!info.empty() && info.back() == seal_of(sweep, row_files(folder))) return;
  refuse("the results in '{}' have changed since they were written; run that part again without {}",
         folder.string(), words.resume);
}

}  // namespace homework::sweeping
