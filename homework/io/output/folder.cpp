#include "homework/io/output/folder.hpp"

#include <fmt/ranges.h>

#include "homework/io/output/atomic_file.hpp"

namespace homework {

std::filesystem::path Output::file(const std::string& name) const {
  make_folder(folder);
  return folder / name;
}

std::string Output::save(const Figure& figure) const {
  if (!plot) return {};
  std::string bytes = render(figure, format);
  write_file(file(figure.name + "." + format), bytes);
  return bytes;
}

void Output::list_files(std::vector<std::string> tables, const std::vector<Figure>& figures,
                        Printout& summary) const {
  for (const Figure& figure : figures) {
    if (plot) tables.push_back(figure.name + "." + format);
  }
  if (!tables.empty())
    summary.add("", "files", fmt::format("{} in {}", fmt::join(tables, ", "), folder.string()));
}

void Output::note_outdated_report(std::string_view folder_option) const {
  const std::filesystem::path report = folder / "report.html";
  if (!std::filesystem::exists(report)) return;
  print_note(report.string() +
             " no longer matches the files beside it, which this run has replaced; run "
             "'pendula homework' again before handing them in, and give other runs their own " +
             std::string(folder_option));
}

}  // namespace homework
