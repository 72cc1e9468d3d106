// script    = statement, each ended by ';' or a line end
// statement = [name '='] value; any other statement is passed over, and spoils the variable that it assigns
// value     = (list | wrapper '(' list [', dtype=...'] ')' | generator '(' sizes ')') [transpose]
// list      = '[' rows of numbers ']' | '[' lists of numbers ']'
#include <algorithm>
#include <array>

#include <fmt/format.h>

#include <odes/simulation/number.hpp>

#include "homework/io/reading/formats.hpp"
#include "homework/io/reading/literal_lexer.hpp"
#include "homework/io/reading/tokens.hpp"

namespace homework::matrix_files {
namespace {

constexpr std::string_view openers = "[({";
constexpr std::string_view closers = "])}";
constexpr std::string_view only_literals = "only a matrix of plain numbers is read, and no expression";

bool opens(char c) { return openers.find(c) != std::string_view::npos; }
bool closes(char c) { return closers.find(c) != std::string_view::npos; }

bool is_wrapper(std::string_view word) {
  constexpr std::array<std::string_view, 6> wrappers{"array", "asarray", "matrix", "Matrix", "mat", "tensor"};
  return std::find(wrappers.begin(), wrappers.end(), word.substr(word.rfind('.') + 1)) != wrappers.end();
}

bool is_generator(std::string_view word) {
  return word == "zeros" || word == "ones" || word == "eye" || word == "hilb";
}

/// A number, a fraction such as 1/3, a multiple of pi, or NumPy's name for NaN or infinity.
std::optional<double> to_entry(std::string_view word) {
  if (word.ends_with("np.inf") || word == "np.nan") {
    return to_number(std::string(word).erase(word.size() - 6, 3));
  }
  if (word.find("pi") != std::string_view::npos || word.find("π") != std::string_view::npos) {
    const std::optional<odes::simulation::Number> number = odes::simulation::Number::parse(word);
    return number ? std::optional(number->value()) : std::nullopt;
  }
  const std::size_t slash = word.find('/');
  if (slash != std::string_view::npos) {
    const std::optional<double> above = to_entry(word.substr(0, slash));
    const std::optional<double> below = to_number(word.substr(slash + 1));
    return above && below ? std::optional(*above / *below) : std::nullopt;
  }
  // Here 1.5-100 is a difference, not Fortran's exponent.
  const std::size_t sign = word.size() > 4 ? word.size() - 4 : 0;
  if (sign > 0 && (word[sign] == '-' || word[sign] == '+') && !is_letter(word[sign - 1])) return std::nullopt;
  return to_number(word);
}

bool starts_value(std::string_view source) {
  const std::size_t bracket = source.find_first_of(openers);
  if (bracket == std::string_view::npos) return false;
  const std::string_view call = trimmed(source.substr(0, bracket));
  if (call.find_first_of(" =<;") != std::string_view::npos) return false;
  if (!call.empty()) return source[bracket] == '(' && (is_wrapper(call) || is_generator(call) || call == "c");
  // Brackets around words are a title or a unit.
  source.remove_prefix(std::min(source.find_first_not_of("[({ \t"), source.size()));
  return is_remark(source) || closes(source[0]) || !is_letter(source[0]) ||
         to_entry(source.substr(0, source.find_first_of(" \t,;])}")));
}

class Script {
 public:
  explicit Script(Text& text) : text_(text), lexer_(text), variables_(text) {}

  Reading read() {
    while (lexer_.kind() != LiteralLexer::end) {
      if (!lexer_.accept('\n') && !lexer_.accept(';') && !lexer_.accept(',')) statement();
    }
    return variables_.chosen();
  }

 private:
  [[nodiscard]] bool at_statement_end() const {
    const char kind = lexer_.kind();
    return kind == '\n' || kind == ';' || kind == ',' || kind == LiteralLexer::end;
  }

  void skip_line_ends() {
    while (lexer_.accept('\n')) continue;
  }

  [[noreturn]] void unexpected() const {
    if (lexer_.kind() == LiteralLexer::end)
      text_.fail(lexer_.where(), "the text ends before the closing bracket");
    text_.fail(lexer_.where(), "unexpected {}; {}", excerpt(lexer_.token()), only_literals);
  }

  void statement() {
    const Position where = lexer_.where();
    if (lexer_.token() == ">>" || lexer_.token() == ">>>") return lexer_.advance();
    std::string name;
    if (!starts_value(lexer_.rest())) {
      if (lexer_.kind() != LiteralLexer::word || to_entry(lexer_.token())) unexpected();
      name = leading_name(lexer_.token());
      const bool plain_name = name == lexer_.token();
      lexer_.advance();
      if (!plain_name ||
          !(lexer_.accept('=') || (lexer_.token() == "<-" && lexer_.accept(LiteralLexer::word)))) {
        return pass_over(name, where, false);
      }
      skip_line_ends();
      if (!starts_value(lexer_.rest())) return pass_over(name, where, true);
    }
    const std::function<Matrix()> build = value();
    const bool transpose = transposition();
    if (!at_statement_end()) unexpected();
    variables_.define(name, where, [&] { return transpose ? transposed(build()) : build(); });
  }

  void pass_over(const std::string& name, Position where, bool assigns) {
    for (std::size_t depth = 0; lexer_.kind() != LiteralLexer::end && (depth > 0 || !at_statement_end());) {
      assigns |= depth == 0 && lexer_.kind() == '=';
      if (opens(lexer_.kind())) ++depth;
      if (closes(lexer_.kind()) && depth > 0) --depth;
      lexer_.advance();
    }
    if (assigns && !name.empty()) {
      variables_.spoil(name, where, fmt::format("{} is computed here; {}", excerpt(name), only_literals));
    }
    text_.note("passed over text that is no matrix literal");
  }

  bool transposition() {
    if (lexer_.token() == ".T") return lexer_.accept(LiteralLexer::word);
    if (lexer_.rest().starts_with(".'")) lexer_.advance();
    return lexer_.accept('\'');
  }

  std::function<Matrix()> value() {
    const std::string call(lexer_.kind() == LiteralLexer::word ? lexer_.token() : "");
    if (!call.empty()) lexer_.advance();
    if (is_generator(call)) return generated(call);
    const bool wrapped = is_wrapper(call) && lexer_.accept('(');
    skip_line_ends();
    Rows rows = list(!call.empty());
    if (wrapped) {
      lexer_.accept(',');
      skip_line_ends();
      if (lexer_.token() == "dtype") {
        while (lexer_.kind() != ')' && !at_statement_end()) lexer_.advance();
      }
      skip_line_ends();
      if (!lexer_.accept(')')) unexpected();
    }
    return [rows = std::move(rows)] { return rows.matrix(); };
  }

  std::function<Matrix()> generated(const std::string& call) {
    const Position where = lexer_.where();
    const std::vector<double> sizes = list(true).values;
    const auto is_size = [](double x) {
      return x >= 0 && x < 1e18 && x == static_cast<double>(std::size_t(x));
    };
    if (sizes.empty() || sizes.size() > 2 || !std::all_of(sizes.begin(), sizes.end(), is_size))
      text_.fail(where, call + " needs one or two whole numbers");
    const auto rows = static_cast<std::size_t>(sizes.front());
    const auto cols = static_cast<std::size_t>(sizes.back());
    text_.check_size(where, rows, cols);
    return [=] {
      Matrix A(rows, cols);
      if (call == "ones") std::fill_n(A.data(), rows * cols, 1.0);
      for (std::size_t k = 0; call == "eye" && k < std::min(rows, cols); ++k) A(k, k) = 1;
      for (std::size_t k = 0; call == "hilb" && k < rows * cols; ++k) {
        const auto [i, j] = std::pair(k % rows, k / rows);
        A(i, j) = 1 / static_cast<double>(i + j + 1);
      }
      return A;
    };
  }

  /// Takes an opening bracket, and returns the one that will close it.
  char open() {
    if (!opens(lexer_.kind())) unexpected();
    const char closer = closers[openers.find(lexer_.kind())];
    lexer_.advance();
    skip_line_ends();
    return closer;
  }

  /// Appends numbers up to the next punctuation other than a comma, and returns how many.
  std::size_t numbers(std::vector<double>& values) {
    std::size_t count = 0;
    while (lexer_.kind() == LiteralLexer::word) {
      const std::optional<double> value = to_entry(lexer_.token());
      if (lexer_.token() == "-" || lexer_.token() == "+") unexpected();
      if (!value) text_.fail(lexer_.where(), why_not_a_number(lexer_.token()));
      text_.check_size(lexer_.where(), 1, ++count);
      text_.found_numbers(1);
      values.push_back(*value);
      lexer_.advance();
      if (lexer_.accept(',') && lexer_.kind() == ',') text_.fail(lexer_.where(), why_not_a_number(""));
    }
    return count;
  }

  Rows list(bool is_python) {
    const char closer = open();
    Rows rows = opens(lexer_.kind()) ? nested_rows() : flat_rows(is_python);
    if (lexer_.token() == "...") text_.fail(lexer_.where(), why_not_a_number("..."));
    if (!lexer_.accept(closer)) unexpected();
    return rows;
  }

  /// Each row has its own brackets, so line ends mean nothing.
  Rows nested_rows() {
    Rows rows;
    while (opens(lexer_.kind())) {
      const Position where = lexer_.where();
      const char closer = open();
      if (opens(lexer_.kind()))
        text_.fail(lexer_.where(), "brackets are nested deeper than the limit of two");
      for (std::size_t length = 0; lexer_.kind() == LiteralLexer::word; skip_line_ends()) {
        length += numbers(rows.values);
        text_.check_size(where, 1, length);
      }
      if (!lexer_.accept(closer)) unexpected();
      rows.end_row(text_, where);
      text_.check_size(where, rows.count, rows.width);
      while (lexer_.accept(',') || lexer_.accept(';') || lexer_.accept('\n')) continue;
    }
    return rows;
  }

  /// A line end starts a new row in MATLAB, but only wraps a vector in Python.
  Rows flat_rows(bool is_python) {
    std::vector<std::pair<Position, std::size_t>> lines;
    std::vector<double> values;
    bool semicolons = false;
    do {
      const Position where = lexer_.where();
      if (const std::size_t length = numbers(values)) lines.emplace_back(where, length);
      text_.check_size(where, lines.size(), 1);
      semicolons |= lexer_.kind() == ';';
    } while (lexer_.accept(';') || lexer_.accept('\n'));
    if (lines.empty()) return {};

    const std::size_t total = values.size();
    const std::optional<std::size_t> length = text_.options().length;
    if (!semicolons && lines.size() > 1 && total > lines.size() && (is_python || length == total)) {
      if (!is_python) text_.note("took the lines as one wrapped vector");
      text_.check_size(lines[0].first, 1, total);
      return {std::move(values), 1, total};
    }
    for (std::size_t i = 1; i < lines.size(); ++i)
      check_row_length(text_, lines[i].first, i, lines[i].second, lines[0].second);
    return {std::move(values), lines.size(), lines[0].second};
  }

  Text& text_;
  LiteralLexer lexer_;
  Variables variables_;
};

}  // namespace

bool announces_literal(std::string_view line) {
  if (line.starts_with(">>")) return false;  // what follows a prompt is printed again below it
  const std::string_view name = leading_name(line);
  const std::string_view after = trimmed(line.substr(name.size()));
  if (!name.empty() && after.starts_with('=')) return starts_value(trimmed(after.substr(1)));
  if (!name.empty() && after.starts_with("<-")) return starts_value(trimmed(after.substr(2)));
  const std::size_t statement_end = line.find(';');
  return starts_value(line) ||
         (!name.empty() && statement_end < 80 && line.find('=') != std::string_view::npos &&
          line.find("= [", statement_end) != std::string_view::npos);
}

Reading read_literal(Text& text) { return Script(text).read(); }

}  // namespace homework::matrix_files
