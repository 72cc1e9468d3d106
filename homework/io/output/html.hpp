// Pages are Mustache templates (mustache(5)), kept as files beside the code that fills them.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "homework/io/output/value.hpp"

namespace homework {

/// The text of a file as it was when the program was built, by its path from the project's root.
/// homework/CMakeLists.txt says which files are built in.
[[nodiscard]] std::string_view built_in_file(std::string_view path);
[[nodiscard]] std::vector<std::string_view> built_in_paths();

/// Fills the built-in template at `path`. {{key}} is escaped, so users' text stays text, and a number is
/// shown to six digits. {{> PATH}} includes another built-in file, such as homework/io/output/page.css.
[[nodiscard]] std::string fill_template(std::string_view path, const Fields& fields);

/// A number to so many digits, with a true minus sign and a power of ten if it needs one.
[[nodiscard]] std::string typeset(double x, int digits = 3);

/// For the src of an image that is to be part of its page.
[[nodiscard]] std::string png_data_url(const std::string& png);

}  // namespace homework
