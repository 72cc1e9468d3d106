#include "homework/commands/options/command.hpp"

#include <cmath>

#include <fmt/format.h>

#include "homework/io/reading/records.hpp"
#include "homework/io/reading/tokens.hpp"

namespace homework {

odes::simulation::Number exact_number(std::string_view option, std::string_view text) {
  const auto number = odes::simulation::Number::parse(text);
  if (!number) refuse("{} needs a finite number, such as 0.5 or 3*pi/4, not '{}'", option, text);
  if (!std::isfinite(number->value())) refuse("{}: {} is beyond the range of double precision", option, text);
  return *number;
}

std::uint64_t parse_integer(std::string_view option, std::string_view text, std::uint64_t least,
                            std::uint64_t most) {
  const std::optional<std::size_t> number =
      matrix_files::to_count(text.substr(text.starts_with('+') ? 1 : 0));
  if (!number || number < least || number > most)
    refuse("{} needs a whole number from {} to {}, not '{}'", option, least, most, text);
  return *number;
}

Arguments::Arguments(const std::vector<Option>& options) {
  for (const Option& option : options) values_[option.name] = {option.fallback};
}

const Arguments::Value& Arguments::value(std::string_view name) const {
  const auto found = values_.find(name);
  if (found == values_.end()) throw std::logic_error(fmt::format("the command has no option {}", name));
  return found->second;
}

double Arguments::positive(std::string_view name) const {
  const double x = number(name);
  if (x <= 0) refuse("{} must be positive, not {}", name, text(name));
  return x;
}

std::vector<std::string> Arguments::list(std::string_view name) const { return list_items(text(name)); }

std::vector<std::string> list_items(std::string_view list) {
  std::vector<std::string> items(1);
  for (std::size_t k = 0; k < list.size(); ++k) {
    if (const std::size_t length = matrix_files::length_of_indices(list, k); length > 0) {
      std::ranges::remove_copy(list.substr(k, length), std::back_inserter(items.back()), ' ');
      k += length - 1;
    } else if (list[k] == ',') {
      items.emplace_back();
    } else {
      items.back() += list[k];
    }
  }
  for (std::string& item : items) item = std::string(matrix_files::trimmed(item));
  return items;
}

}  // namespace homework
