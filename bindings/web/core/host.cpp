// The page shares the program's readers. This is what they get from their surroundings here.
#include <algorithm>
#include <clocale>
#include <cstdlib>
#include <cwctype>
#include <string>

#include "homework/errors.hpp"
#include "homework/io/reading/bytes.hpp"
#include "homework/io/reading/unicode.hpp"

namespace homework::matrix_files {

ByteSource file_source(const std::string& path, std::string_view /*hint*/) {
  refuse("a page cannot open {}", path);
}

// The browser has decoded the text, and page/files.ts has made it plain.
ByteSource text_source(ByteSource raw, const std::string& /*name*/) { return raw; }
void make_plain(std::string& /*text*/) {}
std::string as_utf8(std::string_view text) { return std::string(text); }

bool is_in_capitals(std::string_view text) {
  std::setlocale(LC_CTYPE, "C.UTF-8");
  std::wstring wide(text.size(), L' ');
  std::mbstowcs(wide.data(), std::string(text).c_str(), wide.size());
  return std::ranges::any_of(wide, [](wchar_t c) { return std::iswupper(c) != 0; }) &&
         std::ranges::none_of(wide, [](wchar_t c) { return std::iswlower(c) != 0; });
}

}  // namespace homework::matrix_files
