// The code in a notebook, as a plain source file.
#pragma once

#include <optional>
#include <string>

namespace homework::grading {

struct NotebookCode {
  /// ".py" or ".m".
  std::string extension;
  std::string text;
};

/// The code cells of a Jupyter notebook, without magic and shell lines. Nothing if it is not one.
[[nodiscard]] std::optional<NotebookCode> jupyter_code(const std::string& json);

/// The code paragraphs in the document.xml of a MATLAB live script.
[[nodiscard]] std::string live_script_code(const std::string& xml);

}  // namespace homework::grading
