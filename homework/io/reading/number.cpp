#include "homework/io/reading/number.hpp"

#include <algorithm>
#include <cmath>

#include <fast_float/fast_float.h>
#include <fmt/format.h>

#include "homework/errors.hpp"
#include "homework/io/reading/tokens.hpp"

namespace homework {
namespace {

using matrix_files::trimmed;

constexpr std::ptrdiff_t most_brackets = 20;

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
    if (rest.find_first_of("0123456789.") != 0) return false;
    double ignored = 0;
    const char* const end = fast_float::from_chars(rest.data(), rest.data() + rest.size(), ignored).ptr;
    return end != rest.data() && take(words.emplace_back(rest.data(), end));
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
  Number number(evaluate<double>(
      words, [](const std::string& word) { return matrix_files::to_number(word).value_or(NAN); }));
  number.text_ = trimmed(text);
  return number;
}

Number::Number(std::string_view option, std::string_view text) : Number(0.0) {
  const std::optional<Number> number = parse(text);
  if (!number)
    throw UsageError(fmt::format("{} needs a finite number, such as 0.5 or 3*pi/4, not '{}'", option, text));
  if (!std::isfinite(number->value())) {
    throw UsageError(fmt::format("{}: {} is beyond the range of double precision", option, text));
  }
  *this = *number;
}

Number::Number(double value) : text_(fmt::format("{}", value)), value_(value) {}

}  // namespace homework
