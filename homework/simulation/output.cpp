#include "homework/simulation/output.hpp"

#include "homework/output/atomic_file.hpp"
#include "homework/output/plot/render.hpp"

namespace homework {

std::vector<Option> Output::options() {
  return {{"--out", "DIR", "Folder for the results", "figures"},
          {"--format", "FORMAT", "File type of the figures", "png", {"png", "svg", "pdf"}},
          {"--no-plot", "", "Write the CSV files only"},
          {"--json", "", "Print one JSON object in place of the summary"}};
}

Output Output::from(const Arguments& arguments) {
  if (arguments.text("--out").empty()) throw UsageError("--out needs the name of a folder");
  return {arguments.text("--out"), arguments.text("--format"), !arguments.given("--no-plot"),
          arguments.given("--json")};
}

std::filesystem::path Output::file(const std::string& name) const {
  make_folder(folder);
  return folder / name;
}

Output Output::inside(const std::string& name) const { return {folder / name, format, plot, json}; }

std::string Output::save(const Figure& figure) const {
  if (!plot) return {};
  std::string bytes = render(figure, format);
  write_file(file(figure.name + "." + format), bytes);
  return bytes;
}

std::vector<Option> operator+(std::vector<Option> first, const std::vector<Option>& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

}  // namespace homework
