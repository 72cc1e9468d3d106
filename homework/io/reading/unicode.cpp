#include "homework/io/reading/unicode.hpp"

#include <cstdint>
#include <utility>

#include <unicode/uchar.h>
#include <unicode/unistr.h>
#include <unicode/utf8.h>

namespace homework::matrix_files {
namespace {

icu::UnicodeString unicode(std::string_view text) {
  return icu::UnicodeString::fromUTF8({text.data(), static_cast<std::int32_t>(text.size())});
}

}  // namespace

void make_plain(std::string& text) {
  std::string plain;
  const auto* const bytes = reinterpret_cast<const std::uint8_t*>(text.data());
  for (std::size_t next = 0; next < text.size();) {
    const std::size_t start = next;
    UChar32 c = 0;
    U8_NEXT(bytes, next, text.size(), c);
    // A soft hyphen is invisible too, but some programs show it as a minus sign.
    if (c == U'\x1A' || (u_charType(c) == U_FORMAT_CHAR && c != U'\u00AD')) continue;
    if (u_hasBinaryProperty(c, UCHAR_DASH) != 0) {
      plain += '-';
    } else if (c == U'\f' || u_charType(c) == U_SPACE_SEPARATOR) {
      plain += ' ';
    } else {
      plain += c == U'’' ? "'" : c == U'…' ? "..." : text.substr(start, next - start);
    }
  }
  text = std::move(plain);
}

bool is_in_capitals(std::string_view text) {
  return unicode(text).toUpper() == unicode(text) && unicode(text).toLower() != unicode(text);
}

std::string as_utf8(std::string_view text) {
  std::string valid;
  return unicode(text).findAndReplace(u'\uFFFD', u'?').toUTF8String(valid);
}

}  // namespace homework::matrix_files
