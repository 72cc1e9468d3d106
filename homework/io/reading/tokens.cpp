#include "homework/io/reading/tokens.hpp"

#include <algorithm>
#include <array>
#include <cerrno>
#include <charconv>
#include <cmath>
#include <cstdlib>

#include "homework/io/reading/unicode.hpp"

namespace homework::matrix_files {
namespace {

std::size_t leading_digits(std::string_view text) {
  return static_cast<std::size_t>(std::find_if_not(text.begin(), text.end(), is_digit) - text.begin());
}

std::errc convert(std::string_view token, double& value) {
#ifdef __cpp_lib_to_chars
  // Several times as quick as strtod. But libc++ lacks it, and GCC 11's calls subnormal numbers out of range.
  const auto [stop, error] = std::from_chars(token.data(), token.data() + token.size(), value);
  if (stop != token.data() + token.size()) return std::errc::invalid_argument;
  if (error != std::errc::result_out_of_range) return error;
#endif
  // strtod would also take hexadecimals, and blanks or a plus sign in front. The program's locale is "C".
  if (token.empty() || token[0] <= ' ' || token[0] == '+' || token.find_first_of("xX") != std::string::npos)
    return std::errc::invalid_argument;
  const std::string text(token);
  char* end = nullptr;
  errno = 0;
  value = std::strtod(text.c_str(), &end);
  if (end != text.c_str() + text.size()) return std::errc::invalid_argument;
  return errno == ERANGE && (value == 0 || std::isinf(value)) ? std::errc::result_out_of_range : std::errc{};
}

/// As #DIV/0!, #¡VALOR!, #Н/Д or ####: in every language, spreadsheets write their errors in capitals.
bool is_like_sheet_error(std::string_view token) {
  if (token.size() < 3 || token[0] != '#') return false;
  return token.find_first_not_of('#') == std::string_view::npos ||
         (is_in_capitals(token) && !is_digit(token[1]));
}

/// The token as from_chars wants it: no plus sign, a decimal point, and `e` before the exponent.
std::string respelled(std::string_view token, char decimal) {
  std::string text(token.substr(token.starts_with('+') && !token.starts_with("+-") ? 1 : 0));
  if (decimal == ',') {
    const std::size_t comma = text.find(',');
    if (text.find('.') != std::string::npos) return {};
    if (comma != std::string::npos && leading_digits(text.substr(comma + 1)) > 0) text[comma] = '.';
  }
  const std::size_t end = text.find_first_not_of("0123456789.", 1);
  if (end == std::string::npos) return text;
  if (std::string_view("dDqQ").find(text[end]) != std::string_view::npos) text[end] = 'e';
  // Fortran drops the letter to make room for a third digit: 0.1000-119.
  const bool signed_tail = (text[end] == '-' || text[end] == '+') && text.size() == end + 4;
  if (signed_tail && text.find('.') < end && text[end + 1] != '0') text.insert(end, 1, 'e');
  return text;
}

}  // namespace

std::string_view trimmed(std::string_view text) {
  while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
  return text;
}

std::string lowercase(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  return lower;
}

std::vector<std::string_view> words_of(std::string_view text) {
  std::vector<std::string_view> words;
  for (text = trimmed(text); !text.empty(); text = trimmed(text.substr(words.back().size()))) {
    words.emplace_back(text.begin(), std::find_if(text.begin(), text.end(), is_blank));
  }
  return words;
}

std::string_view leading_name(std::string_view text) {
  if (text.empty() || !is_letter(text[0])) return {};
  return {text.begin(), std::ranges::find_if(text, [](char c) { return !is_letter(c) && !is_digit(c); })};
}

std::string excerpt(std::string_view text) {
  // Labels may be in any 8-bit encoding, but a message must be UTF-8.
  constexpr std::size_t most_bytes = 40;
  return "'" + as_utf8(text.substr(0, most_bytes)) + (text.size() <= most_bytes ? "'" : "...'");
}

bool is_remark(std::string_view line) {
  line = trimmed(line);
  if (!line.starts_with('#')) {
    return line.empty() || line.starts_with('%') || line.starts_with("//") || line.starts_with("```");
  }
  // A row may start with a spreadsheet's error. A comment in capitals has no number in a next cell.
  const std::string_view first = line.substr(0, line.find_first_of(",; \t"));
  const std::string_view rest = line.substr(first.size());
  if (!is_like_sheet_error(first)) return !is_missing_value(first);
  const bool cell_follows = !rest.starts_with(' ') && rest.find_first_of("0123456789+-.#\"") == 1;
  return !cell_follows && !first.ends_with('!') && !first.ends_with('?') && first != "#NV" &&
         first.find('/') == std::string_view::npos;
}

bool is_missing_value(std::string_view token) {
  constexpr std::array<std::string_view, 10> spellings{"na",   "n/a",     "<na>", "#n/a", "#nv",
                                                       "null", "missing", "none", "-",    "?"};
  return is_like_sheet_error(token) || std::ranges::find(spellings, lowercase(token)) != spellings.end();
}

bool names_a_summary(std::string_view label) {
  constexpr std::array<std::string_view, 12> words{"total",  "totals", "subtotal", "grand total",
                                                   "totale", "sum",    "summe",    "gesamt",
                                                   "somme",  "mean",   "average",  "avg"};
  if (label.empty() || !is_letter(label[0])) return false;
  if (label.ends_with(':')) label.remove_suffix(1);
  return std::ranges::find(words, lowercase(label)) != words.end();
}

std::optional<double> to_number(std::string_view token, char decimal) {
  double value = 0;
  if (decimal == '.' && convert(token, value) == std::errc{}) return value;
  if (convert(respelled(token, decimal), value) == std::errc{}) return value;
  return std::nullopt;
}

std::optional<std::size_t> to_count(std::string_view token) {
  std::size_t count = 0;
  const auto [end, error] = std::from_chars(token.data(), token.data() + token.size(), count);
  if (error != std::errc{} || end != token.data() + token.size()) return std::nullopt;
  return count;
}

bool has_thousands(std::string_view token, char mark) {
  if (token.starts_with('-') || token.starts_with('+')) token.remove_prefix(1);
  const std::size_t lead = leading_digits(token);
  if (lead == 0 || lead > 3 || token[0] == '0' || lead == token.size() || token[lead] != mark) return false;
  for (token.remove_prefix(lead); token.starts_with(mark); token.remove_prefix(4)) {
    if (leading_digits(token.substr(1)) != 3) return false;
  }
  return token.empty() ||
         ((token[0] == '.' || token[0] == ',') && leading_digits(token.substr(1)) + 1 == token.size());
}

std::string why_not_a_number(std::string_view token) {
  const std::string shown = excerpt(token);
  double ignored = 0;
  if (token.empty()) return "an empty cell; write 0 if it stands for zero";
  if (is_missing_value(token)) return shown + " marks a missing value, not a number";
  if (convert(respelled(token, '.'), ignored) == std::errc::result_out_of_range) {
    return shown + " is beyond the range of double precision";
  }
  if (token == "..." || token == "..") {
    return "'...' stands for entries that the print left out (elided); save the whole matrix, as with "
           "numpy.savetxt";
  }
  if (has_thousands(token, ',') || has_thousands(token, '.') || has_thousands(token, ' ')) {
    return shown + " has a thousands separator; save the numbers without it";
  }
  const std::string_view core = token.substr(0, token.find_last_not_of(')') + 1);
  if (core.size() > 1 && (core.ends_with('i') || core.ends_with('j')) &&
      (is_digit(core[core.size() - 2]) || core[core.size() - 2] == '.')) {
    return shown + " is complex, and only real matrices are read";
  }
  return shown + " is not a number";
}

}  // namespace homework::matrix_files
