#include "homework/reading/tokens.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>

namespace homework::matrix_files {
namespace {

std::string_view without_sign(std::string_view token) {
  return token.substr(token.starts_with('-') || token.starts_with('+') ? 1 : 0);
}

std::size_t leading_digits(std::string_view text) {
  return static_cast<std::size_t>(std::find_if_not(text.begin(), text.end(), is_digit) - text.begin());
}

std::errc convert(std::string_view token, double& value) {
  const auto [end, error] = std::from_chars(token.data(), token.data() + token.size(), value);
  return end == token.data() + token.size() ? error : std::errc::invalid_argument;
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
  return {text.begin(),
          std::find_if(text.begin(), text.end(), [](char c) { return !is_letter(c) && !is_digit(c); })};
}

std::string excerpt(std::string_view text) {
  std::string quote = "'";
  while (!text.empty() && quote.size() <= 40) {
    // Labels may be in any 8-bit encoding, but a message must be UTF-8.
    const auto lead = static_cast<unsigned char>(text[0]);
    const std::string_view character = text.substr(0, std::max(1, std::countl_one(lead)));
    const bool valid =
        lead < 0x80 ||
        (lead >= 0xC2 && lead <= 0xF4 && std::ssize(character) == std::countl_one(lead) &&
         std::all_of(character.begin() + 1, character.end(), [](char c) { return (c & 0xC0) == 0x80; }));
    quote += valid ? character : "?";
    text.remove_prefix(valid ? character.size() : 1);
  }
  return quote + (text.empty() ? "'" : "...'");
}

bool is_remark(std::string_view line) {
  line = trimmed(line);
  if (line.starts_with('#')) return !is_missing_value(line.substr(0, line.find_first_of(",; \t")));
  return line.empty() || line.starts_with('%') || line.starts_with("//") || line.starts_with("```");
}

bool is_missing_value(std::string_view token) {
  constexpr std::array<std::string_view, 10> spellings{"na",   "n/a",     "<na>", "#n/a", "#nv",
                                                       "null", "missing", "none", "-",    "?"};
  const bool sheet_error = token.size() > 3 && token[0] == '#' && token[1] >= 'A' && token[1] <= 'Z' &&
                           (token.ends_with('!') || token.ends_with('?'));
  return sheet_error || std::find(spellings.begin(), spellings.end(), lowercase(token)) != spellings.end();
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
  token = without_sign(token);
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
