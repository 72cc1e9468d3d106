// A figure as plain data. All text is shown just as it is written, in UTF-8.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace homework {

/// Okabe and Ito's colours, which stay distinct for colour-blind readers.
namespace colour {
inline constexpr const char* blue = "#0072B2";
inline constexpr const char* red = "#D55E00";
inline constexpr const char* green = "#009E73";
inline constexpr const char* orange = "#E69F00";
inline constexpr const char* purple = "#CC79A7";
inline constexpr const char* sky = "#56B4E9";
inline constexpr const char* black = "#000000";
// Two more, for a comparison of every method.
inline constexpr const char* brown = "#8C510A";
inline constexpr const char* navy = "#332288";
inline constexpr const char* grey = "#BBBBBB";

/// A colour for the k-th of several curves.
constexpr const char* cycle(std::size_t k) {
  constexpr std::array all{blue, red, green, purple, orange, sky, black, brown, navy};
  return all[k % all.size()];
}
}  // namespace colour

enum class Style { line, dashed, dots, markers, line_with_markers, small_markers };

struct Series {
  void add(double new_x, double new_y) {
    x.push_back(new_x);
    y.push_back(new_y);
  }

  /// For the legend; may be empty.
  std::string title{};
  /// A NaN breaks the line.
  std::vector<double> x{};
  std::vector<double> y{};
  Style style = Style::line;
  std::string colour = colour::blue;
  double width = 1.5;
  /// If not empty, each point's place on the panel's colour bar, in place of `colour`.
  std::vector<double> shade{};
  /// Only in a panel with a third axis.
  std::vector<double> z{};
};

struct Range {
  [[nodiscard]] double length() const { return max - min; }
  void include(double value) { *this = {std::min(min, value), std::max(max, value)}; }

  double min;
  double max;
};

/// Of the finite values. Without any, its length is negative.
[[nodiscard]] inline Range range_of(const std::vector<double>& values) {
  Range range{HUGE_VAL, -HUGE_VAL};
  for (const double value : values) {
    if (std::isfinite(value)) range.include(value);
  }
  return range;
}

/// Widens a range about its centre.
[[nodiscard]] inline Range at_least(Range range, double length) {
  const double extra = std::max(0.0, length - range.length()) / 2;
  return {range.min - extra, range.max + extra};
}

struct Axis {
  /// With the unit.
  std::string label{};
  bool log = false;
  /// From the data if unset.
  std::optional<double> min{};
  std::optional<double> max{};
};

[[nodiscard]] inline Axis time_axis(double t_end, bool in_seconds = true, double t0 = 0) {
  return {
      .label = in_seconds ? "time t (s)" : "time t", .min = std::min(t0, t_end), .max = std::max(t0, t_end)};
}

/// Cells that fill a panel, row by row from the bottom left: values on the colour bar, or `grey` or `red`.
struct Image {
  static constexpr double grey = std::numeric_limits<double>::infinity();
  static constexpr double red = -grey;

  std::size_t columns = 0;
  std::size_t rows = 0;
  std::vector<double> cells{};
};

struct Panel {
  std::string title{};
  Axis x{};
  Axis y{};
  std::vector<Series> series{};
  /// Whether a unit is as long on both axes.
  bool equal_scales = false;
  Axis colour_bar{};
  /// Greys out the panel and its curves from this x on, as beyond the horizon.
  std::optional<double> grey_from{};
  /// Whether time runs to the left, so that the grey part lies there.
  bool is_backwards = false;
  int column_span = 1;
  /// Behind the series, if it has cells.
  Image image{};
  /// If set, the panel is a view in three dimensions, and the only one of its figure.
  std::optional<Axis> z{};
};

struct Figure {
  /// The file's name, without the extension.
  std::string name;
  std::string title;
  /// One or two lines, such as the parameters and the method. What does not fit is left out.
  std::string subtitle;
  std::vector<Panel> panels;
  int columns = 1;
  /// In pixels of a PNG.
  int width = 1200;
  int height = 900;
};

/// The bytes of the figure as a "png", "svg" or "pdf" file. Throws EnvironmentError.
[[nodiscard]] std::string render(const Figure& figure, std::string_view format);

}  // namespace homework
