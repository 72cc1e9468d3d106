#include <algorithm>
#include <cmath>
#include <numeric>

#include <odes/analysis/flow.hpp>
#include <odes/analysis/sensitivities.hpp>

namespace odes {

Sensitivities sensitivities(const Equations& model, const std::vector<std::string>& names,
                            std::span<const double> times, const std::function<void()>& poll) {
  constexpr std::size_t most_numbers = 100'000'000;
  const Equations open = analysis::reopened(model, names);
  if (!open.unknowns().empty())
    analysis::refuse("sensitivities need a model whose values are all given at one time");
  if (!detail::all_finite(times)) analysis::refuse("the times must be finite");
  Sensitivities result{.columns = analysis::column_names(open)};
  std::vector<std::size_t> columns(result.columns.size());
  std::iota(columns.begin(), columns.end(), std::size_t{0});
  if (times.size() * columns.size() * (names.size() + 1) > most_numbers)
    analysis::refuse("the sensitivities would pass the limit of " + std::to_string(most_numbers) +
                     " numbers; ask for fewer times");
  const std::vector<double> rising = analysis::distinct_times({times.begin(), times.end()});
  const analysis::Path path =
      analysis::Flow(open, columns, false, poll)({open.compiled().open_values, rising});
  result.status = path.outcome.status;
  result.message = path.outcome.cause;
  result.exact = path.is_exact;
  result.values = {times.size(), columns.size()};
  result.by.assign(names.size(), result.values);
  for (std::size_t k = 0; k < times.size(); ++k) {
    const auto row = static_cast<std::size_t>(std::ranges::lower_bound(rising, times[k]) - rising.begin());
    for (const std::size_t c : columns) {
      const std::size_t place = row * columns.size() + c;
      result.values(k, c) = path.ok() ? path.values[place] : NAN;
      for (std::size_t j = 0; j < names.size(); ++j)
        result.by[j](k, c) = path.ok() ? path.slopes(place, j) : NAN;
    }
  }
  return result;
}

}  // namespace odes
