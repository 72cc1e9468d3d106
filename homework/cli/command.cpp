#include "homework/cli/command.hpp"

#include <charconv>
#include <cmath>
#include <utility>

#include <fmt/core.h>

namespace homework {
namespace {

/// Reads the whole of `text`, which may have the plus sign that from_chars rejects.
template <class Number>
std::errc convert(std::string_view text, Number& number) {
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  return end == text.data() + text.size() ? error : std::errc::invalid_argument;
}

std::string trimmed(std::string_view text) {
  const std::size_t first = text.find_first_not_of(" \t");
  if (first == std::string_view::npos) return {};
  return std::string(text.substr(first, text.find_last_not_of(" \t") - first + 1));
}

}  // namespace

double parse_number(std::string_view option, std::string_view text) {
  double number = 0;
  const std::errc error = convert(text, number);
  if (error == std::errc::result_out_of_range) {
    throw UsageError(fmt::format("{}: {} is beyond the range of double precision", option, text));
  }
  if (error != std::errc{} || !std::isfinite(number)) {
    throw UsageError(fmt::format("{} needs a finite decimal number, not '{}'", option, text));
  }
  return number;
}

std::uint64_t parse_integer(std::string_view option, std::string_view text, std::uint64_t least,
                            std::uint64_t most) {
  std::uint64_t number = 0;
  if (convert(text, number) != std::errc{} || number < least || number > most) {
    throw UsageError(
        fmt::format("{} needs a whole number from {} to {}, not '{}'", option, least, most, text));
  }
  return number;
}

Arguments::Arguments(const std::vector<Option>& options) {
  for (const Option& option : options) values_[option.name] = {option.fallback, false};
}

void Arguments::set(const std::string& name, std::string text) { values_.at(name) = {std::move(text), true}; }

const Arguments::Value& Arguments::value(std::string_view name) const {
  const auto found = values_.find(name);
  if (found == values_.end()) throw std::logic_error(fmt::format("the command has no option {}", name));
  return found->second;
}

bool Arguments::given(std::string_view name) const { return value(name).given; }

const std::string& Arguments::text(std::string_view name) const { return value(name).text; }

double Arguments::number(std::string_view name) const { return parse_number(name, text(name)); }

double Arguments::positive(std::string_view name) const {
  const double x = number(name);
  if (x <= 0) throw UsageError(fmt::format("{} must be positive, not {}", name, text(name)));
  return x;
}

std::uint64_t Arguments::integer(std::string_view name, std::uint64_t least, std::uint64_t most) const {
  return parse_integer(name, text(name), least, most);
}

std::vector<std::string> Arguments::list(std::string_view name) const {
  std::vector<std::string> items;
  std::string_view rest = text(name);
  for (std::size_t comma = rest.find(','); comma != std::string_view::npos; comma = rest.find(',')) {
    items.push_back(trimmed(rest.substr(0, comma)));
    rest.remove_prefix(comma + 1);
  }
  items.push_back(trimmed(rest));
  return items;
}

}  // namespace homework
