#include "homework/tools/sweep/figure_parts.hpp"

#include <algorithm>
#include <cmath>
#include <span>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "homework/errors.hpp"
#include "homework/io/reading/tokens.hpp"

namespace homework::sweeping {

Verdict verdict_of(const Sweep& sweep, const Record& cells) {
  const std::string& status = cells[sweep.status_column()];
  if (status != odes::name(odes::Status::success) && status != odes::name(odes::Status::stopped))
    return Verdict::failed;
  return sweep.options.nudge && cells[sweep.agrees_column()] == "0" ? Verdict::disagrees : Verdict::sound;
}

double number_in(const std::string& cell) { return matrix_files::to_number(cell).value_or(NAN); }

std::size_t find_column(std::string_view option, const std::string& name, const Record& columns,
                        std::size_t first, std::size_t end) {
  const std::span<const std::string> offered = std::span(columns).subspan(first, end - first);
  auto found = std::find(offered.begin(), offered.end(), name);
  if (found == offered.end()) found = std::find(offered.begin(), offered.end(), name + '_');  // names_beside
  if (found != offered.end()) return first + static_cast<std::size_t>(found - offered.begin());
  refuse("{}: there is no column '{}'; choose from {}", option, name,
         fmt::join(offered.first(std::min<std::size_t>(offered.size(), 20)), ", "));
}

Series legend_entry(std::string title, std::string colour) {
  return {std::move(title), {NAN}, {NAN}, Style::markers, std::move(colour)};
}

}  // namespace homework::sweeping
