#include <algorithm>
#include <array>
#include <charconv>

#include <odes/simulation/number.hpp>

namespace odes::simulation {
namespace {

constexpr std::ptrdiff_t most_brackets = 20;

std::string_view trimmed(std::string_view text) {
  constexpr std::string_view blanks = " \t\r\n";
  text.remove_prefix(std::min(text.find_first_not_of(blanks), text.size()));
  return text.substr(0, text.find_last_not_of(blanks) + 1);
}

/// Of the decimal with which the text begins, or 0.
std::size_t decimal_length(std::string_view text) {
  const auto past_digits = [&](std::size_t from) {
    return std::min(text.find_first_not_of("0123456789", from), text.size());
  };
  const auto is_one_of = [&](std::size_t at, std::string_view signs) {
    return text.find_first_of(signs, at) == at;
  };
  std::size_t end = past_digits(0);
  if (is_one_of(end, ".")) end = past_digits(end + 1);
  if (end == 0 || text.substr(0, end) == ".") return 0;
  const std::size_t exponent = end + (is_one_of(end + 1, "+-") ? 2 : 1);
  return is_one_of(end, "eE") && is_one_of(exponent, "0123456789") ? past_digits(exponent) : end;
}

/// sum = [sign] product {sign product};  product = factor {('*' | '/') factor};
/// factor = decimal | pi | '(' sum ')'
struct Parser {
  bool take(std::string_view word) {
    if (!rest.starts_with(word)) return false;
    rest = trimmed(rest.substr(word.size()));
    return true;
  }

  bool sum() {
    if (take("-")) {
      words.emplace_back("0");
      if (!product()) return false;
      words.emplace_back("-");
    } else {
      take("+");
      if (!product()) return false;
    }
    return operations("+-", &Parser::product);
  }

  bool product() { return factor() && operations("*/", &Parser::factor); }

  bool operations(std::string_view signs, bool (Parser::*operand)()) {
    while (rest.find_first_of(signs) == 0) {
      const std::string_view sign = rest.substr(0, 1);
      if (!take(sign) || !(this->*operand)()) return false;
      words.emplace_back(sign);
    }
    return true;
  }

  bool factor() {
    if (take("(")) return sum() && take(")");
    if (take("pi") || take("π") || take("np.pi")) {
      words.emplace_back("pi");
      return true;
    }
    const std::size_t length = decimal_length(rest);
    return length > 0 && take(words.emplace_back(rest.substr(0, length)));
  }

  std::string_view rest;
  std::vector<std::string> words{};
};

}  // namespace

std::vector<std::string> Number::postfix(std::string_view text) {
  Parser parser{trimmed(text)};
  const bool whole =
      std::count(text.begin(), text.end(), '(') <= most_brackets && parser.sum() && parser.rest.empty();
  return whole ? parser.words : std::vector<std::string>();
}

std::optional<Number> Number::parse(std::string_view text) {
  const std::vector<std::string> words = postfix(text);
  if (words.empty()) return std::nullopt;
  Number number(evaluate<double>(words));
  number.text_ = trimmed(text);
  return number;
}

std::string Number::text() const {
  if (!text_.empty()) return text_;
  // As people write them: in full, unless they are very large or very small.
  const double size = std::abs(value_);
  const auto format =
      size == 0 || (size >= 1e-4 && size < 1e16) ? std::chars_format::fixed : std::chars_format::scientific;
  std::array<char, 32> text{};
  return {text.data(), std::to_chars(text.data(), &text.back(), value_, format).ptr};
}

}  // namespace odes::simulation
