#include "homework/simulation/decimal.hpp"

#include <fmt/core.h>

#include "homework/cli/command.hpp"

namespace homework {

Decimal::Decimal(std::string_view option, std::string_view text)
    : text_(text), value_(parse_number(option, text)) {}

Decimal::Decimal(double value) : text_(fmt::format("{}", value)), value_(value) {}

}  // namespace homework
