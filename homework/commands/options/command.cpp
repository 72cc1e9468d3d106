#include "homework/commands/options/command.hpp"

#include <cmath>
#include <utility>

#include <boost/algorithm/string/split.hpp>
#include <boost/lexical_cast/try_lexical_convert.hpp>
#include <fmt/format.h>

#include "homework/io/reading/tokens.hpp"

namespace homework {

odes::simulation::Number exact_number(std::string_view option, std::string_view text) {
  const auto number = odes::simulation::Number::parse(text);
  if (!number) refuse("{} needs a finite number, such as 0.5 or 3*pi/4, not '{}'", option, text);
  if (!std::isfinite(number->value())) refuse("{}: {} is beyond the range of double precision", option, text);
  return *number;
}

double parse_number(std::string_view option, std::string_view text) {
  return exact_number(option, text).value();
}

std::uint64_t parse_integer(std::string_view option, std::string_view text, std::uint64_t least,
                            std::uint64_t most) {
  std::uint64_t number = 0;
  if (text.starts_with('-') || !boost::conversion::try_lexical_convert(text, number) || number < least ||
      number > most) {
    refuse("{} needs a whole number from {} to {}, not '{}'", option, least, most, text);
  }
  return number;
}

Arguments::Arguments(const std::vector<Option>& options) {
  for (const Option& option : options) values_[option.name] = {option.fallback, false};
}

void Arguments::set(const std::string& name, std::string text) {
  Value& value = values_.at(name);
  value.all.push_back(text);
  value.text = std::move(text);
  value.given = true;
}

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
  if (x <= 0) refuse("{} must be positive, not {}", name, text(name));
  return x;
}

std::uint64_t Arguments::integer(std::string_view name, std::uint64_t least, std::uint64_t most) const {
  return parse_integer(name, text(name), least, most);
}

std::vector<std::string> Arguments::list(std::string_view name) const {
  std::vector<std::string> items;
  boost::split(items, text(name), [](char c) { return c == ','; });
  for (std::string& item : items) item = std::string(matrix_files::trimmed(item));
  return items;
}

}  // namespace homework
