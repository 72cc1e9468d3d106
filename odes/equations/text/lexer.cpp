#include <array>
#include <string>

#include <odes/equations/limits.hpp>
#include <odes/equations/text/lexer.hpp>

namespace odes::equations {
namespace {

struct Sign {
  std::string_view meant;
  /// Every spelling, with those that word processors and books make of it.
  std::array<std::string_view, 6> typed;
};

/// A longer spelling comes before its beginning. An empty meaning is a blank.
constexpr std::array<Sign, 25> spellings{{
    {"<=", {"<=", "≤"}},
    {">=", {">=", "≥"}},
    {"==", {"=="}},
    {"~=", {"~=", "!=", "≠"}},
    {"&&", {"&&", "&"}},
    {"||", {"||", "|"}},
    {"^", {"^", "**", ".^"}},
    {"*", {"*", ".*", "×", "·", "⋅", "∗"}},
    {"/", {"/", "./", "÷"}},
    {"+", {"+"}},
    {"-", {"-", "−", "–", "—", "‐", "‑"}},
    {"(", {"("}},
    {")", {")"}},
    {"[", {"["}},
    {"]", {"]"}},
    {"=", {"="}},
    {",", {","}},
    {":", {":"}},
    {"<", {"<"}},
    {">", {">"}},
    {"~", {"~", "!"}},
    {"'", {"'", "′", "’", "‘", "´", "ʹ"}},
    {"''", {"\"", "″", "”"}},
    {"'''", {"‴"}},
    {"", {"\u00A0", "\u2009", "\u202F", "\u200B", "\uFEFF"}},
}};

constexpr std::array<std::pair<std::string_view, std::string_view>, 8> raised_digits{
    {{"²", "2"}, {"³", "3"}, {"⁴", "4"}, {"⁵", "5"}, {"⁶", "6"}, {"⁷", "7"}, {"⁸", "8"}, {"⁹", "9"}}};

bool is_digit(char c) { return c >= '0' && c <= '9'; }

class Lexer {
 public:
  Lexer(const Source& source, Place from, Place to)
      : source_(source), text_(source.text().substr(0, to)), at_(from) {}

  std::vector<Token> run() && {
    while (at_ < text_.size()) next();
    if (!open_.empty()) refuse_open(open_.front());
    tokens_.push_back({Token::Kind::end, "", text_.size() - 1});
    return std::move(tokens_);
  }

 private:
  [[nodiscard]] char peek(std::size_t ahead = 0) const {
    return at_ + ahead < text_.size() ? text_[at_ + ahead] : '\n';
  }
  [[nodiscard]] bool sees(std::string_view text) const { return text_.substr(at_).starts_with(text); }

  void add(Token::Kind kind, std::string_view text, std::size_t length) {
    tokens_.push_back({kind, text, at_});
    at_ += length;
  }

  void next() {
    const char c = peek();
    if (c == ' ' || c == '\t' || c == '\f') {
      ++at_;
    } else if (c == '#' || c == '%') {
      at_ = text_.find('\n', at_);
    } else if (sees("...") || sees("…")) {
      at_ = text_.find('\n', at_) + 1;
    } else if (c == '\n' || c == ';') {
      if (open_.empty()) return add(Token::Kind::end, "", 1);
      if (text_[open_.back()] == '[') return end_row();
      if (c == ';') source_.fail(open_.front(), "this parenthesis is not closed before the ;");
      ++at_;
    } else if (is_digit(c) || (c == '.' && is_digit(peek(1)))) {
      read_number();
    } else if (letter_length(0) > 0) {
      read_name();
    } else if (!read_text()) {
      read_sign();
    }
  }

  [[noreturn]] void refuse_open(Place place) const {
    source_.fail(place, text_[place] == '[' ? "this bracket is never closed; add a ]"
                                            : "this parenthesis is never closed; add a )");
  }

  /// As in MATLAB a line's end does so too, but not where the row plainly goes on.
  void end_row() {
    const Token& last = tokens_.back();
    if (peek() == ';' || last.kind != Token::Kind::sign || last.is(")") || last.is("]") || last.is("'"))
      return add(Token::Kind::sign, ";", 1);
    ++at_;
  }

  /// Quotes are primes, but for those of an argument and those of `data "file"`.
  bool read_text() {
    constexpr std::array<std::pair<std::string_view, std::string_view>, 4> quotes{
        {{"\"", "\""}, {"'", "'"}, {"“", "”"}, {"‘", "’"}}};
    if (tokens_.empty()) return false;
    const bool follows_data = tokens_.back().text == "data" &&
                              (tokens_.size() == 1 || tokens_[tokens_.size() - 2].kind == Token::Kind::end);
    if (!follows_data && !(tokens_.back().is(",") && !open_.empty())) return false;
    for (const auto& [opening, closing] : quotes) {
      if (!sees(opening)) continue;
      const std::size_t first = at_ + opening.size();
      const std::string_view line = text_.substr(first, text_.find('\n', first) - first);
      const std::string_view inside = line.substr(0, line.find(closing));
      // The equations of a variable named data go on with a prime, a sign or (0).
      const bool is_text =
          !follows_data || letter_length(opening.size()) > 0 || is_digit(peek(opening.size())) ||
          (!line.empty() && line.substr(0, line.find_first_of(";#%")).find('=') == std::string_view::npos &&
           inside.find('(') == std::string_view::npos && line.find("...") == std::string_view::npos);
      if (!is_text) return false;
      if (inside.size() == line.size()) source_.fail(at_, "this quote is never closed");
      add(Token::Kind::text, inside, opening.size() + inside.size() + closing.size());
      return true;
    }
    return false;
  }

  /// The bytes of a Latin or Greek letter, and 0 for anything else.
  [[nodiscard]] std::size_t letter_length(std::size_t ahead) const {
    const auto first = static_cast<unsigned char>(peek(ahead));
    if (((first | 0x20) >= 'a' && (first | 0x20) <= 'z') || first == '_') return 1;
    const auto second = static_cast<unsigned char>(peek(ahead + 1));
    if ((first & 0xE0) != 0xC0 || (second & 0xC0) != 0x80) return 0;
    const unsigned code = (first & 0x1FU) << 6 | (second & 0x3FU);
    const bool latin = code == U'µ' || (code >= U'À' && code <= U'ɏ' && code != U'×' && code != U'÷');
    return latin || (code >= U'Ά' && code <= U'ϵ') ? 2 : 0;
  }

  void read_name() {
    std::size_t length = 0;
    for (std::size_t more = 1; more > 0; length += more) {
      const std::string_view three = text_.substr(at_ + length, 3);
      const bool subscript = three >= "₀" && three <= "₉";
      more = is_digit(peek(length)) ? 1 : subscript ? 3 : letter_length(length);
    }
    const std::string_view name = text_.substr(at_, length);
    add(Token::Kind::name, name == "π" ? "pi" : name == "µ" ? "μ" : name, length);
  }

  void read_number() {
    std::size_t length = 0;
    const auto skip_digits = [&] {
      while (is_digit(peek(length))) ++length;
    };
    skip_digits();
    if (peek(length) == '.' && peek(length + 1) != '.') ++length;
    skip_digits();
    if ((peek(length) | 0x20) == 'e') {
      const std::string_view rest = text_.substr(at_ + length + 1);
      const std::size_t sign = rest.starts_with('-') || rest.starts_with('+')   ? 1
                               : rest.starts_with("−") || rest.starts_with("–") ? 3
                                                                                : 0;
      if (is_digit(peek(length + 1 + sign))) length += 1 + sign;
      skip_digits();
    }
    add(Token::Kind::number, text_.substr(at_, length), length);
  }

  void read_sign() {
    for (const auto& [typed, meant] : raised_digits) {
      if (!sees(typed)) continue;
      tokens_.push_back({Token::Kind::sign, "^", at_});
      return add(Token::Kind::number, meant, typed.size());
    }
    if (sees("//")) source_.fail(at_, "comments start with # or %, and a quotient has one /");
    for (const Sign& sign : spellings) {
      for (const std::string_view typed : sign.typed) {
        if (!typed.empty() && typed[0] == peek() && sees(typed)) return take_sign(sign.meant, typed.size());
      }
    }
    refuse_character();
  }

  void take_sign(std::string_view meant, std::size_t length) {
    if (meant == "(" || meant == "[") open_.push_back(at_);
    if (open_.size() > deepest_nesting) {
      source_.fail(at_, "parentheses are nested more than " + std::to_string(deepest_nesting) +
                            " deep; give inner parts names");
    }
    if (meant == ")" || meant == "]") {
      if (open_.empty())
        source_.fail(at_, meant == ")" ? "this ) closes no parenthesis" : "this ] closes no bracket");
      if ((text_[open_.back()] == '(') != (meant == ")")) refuse_open(open_.back());
      open_.pop_back();
    }
    if (meant.starts_with('\'')) {
      tokens_.insert(tokens_.end(), meant.size(), {Token::Kind::sign, "'", at_});
    } else if (!meant.empty()) {
      tokens_.push_back({Token::Kind::sign, meant, at_});
    }
    at_ += length;
  }

  [[noreturn]] void refuse_character() const {
    if (sees("{") || sees("}"))
      source_.fail(at_, "only round parentheses group, and an index is written u[i]");
    if (tokens_.size() > 1 && tokens_[tokens_.size() - 2].text == "data" &&
        tokens_.back().kind == Token::Kind::name)
      source_.fail(tokens_.back().place, R"(write the file in quotes, as data "table.csv")");
    if (sees("√")) source_.fail(at_, "write a root as sqrt(...)");
    if (sees("."))
      source_.fail(at_, "a point belongs in a number; write sin(x), with nothing such as np. before it");
    if (sees("\\"))
      source_.fail(at_, "a model is not LaTeX; write theta and sin with no \\, and go on after ...");
    // The letters with dots above are in Latin Extended Additional, or take a combining mark.
    if (sees("\xE1\xB8") || sees("\xE1\xB9") || sees("\xE1\xBA") || sees("\u0307") || sees("\u0308"))
      source_.fail(at_, "write a derivative with primes, as x' and x'', in place of dots");
    const bool ascii = static_cast<unsigned char>(peek()) < 0x80;
    source_.fail(at_, std::string("this character has no meaning in a model") +
                          (ascii ? "; comments start with # or %"
                                 : "; type it in plain letters, and save the file as UTF-8"));
  }

  const Source& source_;
  std::string_view text_;
  std::size_t at_;
  std::vector<Place> open_;  // parentheses and brackets
  std::vector<Token> tokens_;
};

}  // namespace

std::vector<Token> tokenize(const Source& source, Place from, Place to) {
  return Lexer(source, from, to).run();
}

}  // namespace odes::equations
