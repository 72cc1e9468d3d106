// All that the readers need to know of Unicode. The program asks ICU, and the page its browser.
#pragma once

#include <string>
#include <string_view>

namespace homework::matrix_files {

/// Undoes what word processors, web pages and editors put in place of plain characters.
void make_plain(std::string& text);
/// Whether it has capitals and no small letters, in any script.
[[nodiscard]] bool is_in_capitals(std::string_view text);
/// With ? for whatever is not UTF-8.
[[nodiscard]] std::string as_utf8(std::string_view text);

}  // namespace homework::matrix_files
