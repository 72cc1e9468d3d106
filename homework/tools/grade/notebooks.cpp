#include "homework/tools/grade/notebooks.hpp"

#include <sstream>
#include <string_view>

#include <nlohmann/json.hpp>

#include "homework/io/reading/tokens.hpp"

namespace homework::grading {
namespace {

std::string without_magic(const std::string& cell) {
  // After other cell magics, such as %%bash or %%latex, the cell is not Python.
  if (cell.starts_with("%%") && !cell.starts_with("%%time") && !cell.starts_with("%%capture") &&
      !cell.starts_with("%%writefile") && !cell.starts_with("%%file"))
    return {};
  std::string code;
  std::istringstream lines(cell);
  for (std::string line; std::getline(lines, line);) {
    const std::size_t at = line.find_first_not_of(" \t");
    const bool magic = at != std::string::npos && (line[at] == '%' || line[at] == '!') &&
                       (line[at + 1] == '%' || matrix_files::is_letter(line[at + 1]));
    code += (magic ? line.substr(0, at) + "pass" : line) + '\n';
  }
  return code;
}

}  // namespace

std::optional<NotebookCode> jupyter_code(const std::string& json) {
  try {
    const nlohmann::json notebook = nlohmann::json::parse(json);
    const std::string language = matrix_files::lowercase(
        notebook.value(nlohmann::json::json_pointer("/metadata/kernelspec/language"), std::string()));
    const bool matlab = language == "octave" || language == "matlab";
    NotebookCode code{matlab ? ".m" : ".py", ""};
    for (const nlohmann::json& cell : notebook.at("cells")) {
      if (cell.at("cell_type") != "code") continue;
      std::string source;
      // A list of lines, or one string, over which the loop runs once.
      for (const nlohmann::json& line : cell.at("source")) source += line.get<std::string>();
      code.text += matlab ? source + '\n' : "# %%\n" + without_magic(source);
    }
    return code;
  } catch (const nlohmann::json::exception&) {
    return {};
  }
}

std::string live_script_code(const std::string& xml) {
  constexpr std::string_view open = "<![CDATA[";
  std::string code;
  for (std::size_t at = xml.find("w:val=\"code\""); at != std::string::npos;
       at = xml.find("w:val=\"code\"", at + 1)) {
    const std::size_t begin = xml.find(open, at);
    if (begin >= xml.find("</w:p>", at)) continue;
    code += xml.substr(begin + open.size(), xml.find("]]>", begin) - begin - open.size()) + '\n';
  }
  return code;
}

}  // namespace homework::grading
