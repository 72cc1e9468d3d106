// What the figures of a sweep share.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "homework/io/output/plot/figure.hpp"
#include "homework/tools/run/figures/scales.hpp"
#include "homework/tools/sweep/results.hpp"

namespace homework::sweeping {

inline constexpr const char* disagrees_title = "a nudged start ends elsewhere";

struct FigureChoice {
  /// The column of sweep.csv to show. Empty for the usual one.
  std::string shown{};
  /// Two columns of the marks and the curves, or for the curves t and others. Empty for the usual ones.
  std::vector<std::string> plane{};
  /// Earlier marks are not drawn.
  double marks_from = 0;
  /// Whether the runs that disagree with their repeat are grey.
  bool grey = true;
  /// What the user types to give `shown` and `plane`, for messages.
  std::string shown_option{}, plane_option{};
  LogAxes logs{};
};

enum class Verdict { sound, disagrees, failed };

[[nodiscard]] Verdict verdict_of(const Sweep& sweep, const Record& cells);

/// NaN for text.
[[nodiscard]] double number_in(const std::string& cell);

/// The place of a name, from `first` on and before `end`. Throws UsageError in the name of the option.
[[nodiscard]] std::size_t find_column(std::string_view option, const std::string& name, const Record& columns,
                                      std::size_t first, std::size_t end);

/// The first of the variables and outputs that an open name can reach through the equations, the starts or
/// the events. 0 if there is none, or if constraints may tie them all.
[[nodiscard]] std::size_t first_varying_column(const odes::Equations& model);

/// For the legend alone.
[[nodiscard]] Series legend_entry(std::string title, std::string colour);

}  // namespace homework::sweeping
