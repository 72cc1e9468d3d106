#include "homework/tools/grade/matlab_lexer.hpp"

#include <algorithm>

#include "homework/io/reading/tokens.hpp"

namespace homework::grading {
namespace {

/// An apostrophe right after a value transposes it.
bool opens_string(const std::string& mask, std::size_t at) {
  if (mask[at] != '\'') return mask[at] == '"';
  const char before = at == 0 ? ' ' : mask[at - 1];
  return !matrix_files::is_letter(before) && !matrix_files::is_digit(before) &&
         std::string_view(")]}.'").find(before) == std::string_view::npos;
}

std::string masked(std::string text) {
  int block_comments = 0;
  for (std::size_t begin = 0, end = 0; begin < text.size(); begin = end + 1) {
    end = std::min(text.find('\n', begin), text.size());
    const auto fill = [&](std::size_t from, std::size_t to, char c) {
      text.replace(from, to - from, to - from, c);
    };
    const std::string_view line = matrix_files::trimmed(std::string_view(text).substr(begin, end - begin));
    if (line == "%{" || line == "#{") ++block_comments;
    if (block_comments > 0) {
      if (line == "%}" || line == "#}") --block_comments;
      fill(begin, end, ' ');
    }
    for (std::size_t at = begin; at < end; ++at) {
      if (text[at] == '%' || text[at] == '#') fill(at, end, ' ');
      if (text.compare(at, 3, "...") == 0) fill(at, std::min(end + 1, text.size()), ' ');
      if (!opens_string(text, at)) continue;
      std::size_t close = at + 1;
      while (close < end && (text[close] != text[at] || text[close + 1] == text[at]))
        close += text[close] == text[at] ? 2 : 1;
      if (close >= end) continue;
      fill(at + 1, close, '_');
      at = close;
    }
  }
  return text;
}

}  // namespace

MatlabCode::MatlabCode(const std::string& text) : mask(masked(text)), depth(text.size()) {
  int open = 0;
  std::size_t begin = 0;
  for (std::size_t at = 0; at <= mask.size(); ++at) {
    const char c = at < mask.size() ? mask[at] : '\n';
    if (c == ')' || c == ']' || c == '}') brackets_match &= open-- > 0;
    open = std::max(open, 0);
    if (at < mask.size()) depth[at] = open;
    if (c == '(' || c == '[' || c == '{') ++open;
    if (at == begin && matrix_files::is_blank(c)) ++begin;
    if (at < mask.size() && (open > 0 || (c != '\n' && c != ';' && c != ','))) continue;
    if (at > begin) statements.push_back({begin, at});
    begin = at + 1;
  }
  brackets_match &= open == 0;
}

}  // namespace homework::grading
