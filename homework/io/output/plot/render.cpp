#include <algorithm>
#include <cmath>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "homework/errors.hpp"
#include "homework/io/output/plot/figure.hpp"
#include "homework/io/output/plot/gnuplot.hpp"

namespace homework {
namespace {

/// A rectangle in pixels, from the top left.
struct Box {
  double left;
  double top;
  double width;
  double height;
};

constexpr double line_height = 24;
constexpr std::array<unsigned long, 5> palette{0x440154, 0x3b528b, 0x21918c, 0x5ec962, 0xe6c800};

/// A range that is never empty, around one coordinate of the series. `margin` is the fraction of room left
/// at each end. Left to itself, gnuplot gives up on data that is empty, constant, or zero on a log axis.
Range range_of(const Axis& axis, const std::vector<Series>& series, std::vector<double> Series::*coordinate,
               double margin) {
  const auto scaled = [&](double value) { return axis.log ? std::log10(value) : value; };
  Range range{HUGE_VAL, -HUGE_VAL};
  for (const Series& one : series) {
    for (const double value : one.*coordinate) {
      const double place = scaled(value);
      if (std::isfinite(place)) range.include(place);
    }
  }
  if (axis.min) range.min = scaled(*axis.min);
  if (axis.max) range.max = scaled(*axis.max);
  if (range.min > range.max) range = axis.log ? Range{-17, -15} : Range{0, 0};

  // Ticks need room to differ, in the digits that are printed.
  const double size = std::max(std::abs(range.min), std::abs(range.max));
  range = at_least(range, axis.log ? 1 : size < 1e-290 ? 2 : size * 1e-6);
  range = at_least(range, range.length() * (1 + 2 * margin));
  const Range chosen{axis.min ? scaled(*axis.min) : range.min, axis.max ? scaled(*axis.max) : range.max};
  if (chosen.length() > 0 && std::isfinite(chosen.length())) range = chosen;
  if (!axis.log) return range;
  return {std::pow(10, std::max(range.min, -300.0)), std::pow(10, std::min(range.max, 300.0))};
}

/// An invisible series with the least and the greatest cell, so that the colour bar covers the image.
Series extremes_of(const Image& image) {
  double least = NAN;
  double greatest = NAN;
  for (const double cell : image.cells) {
    if (!std::isfinite(cell)) continue;
    least = std::fmin(least, cell);
    greatest = std::fmax(greatest, cell);
  }
  return {.x = {NAN, NAN}, .y = {NAN, NAN}, .shade = {least, greatest}};
}

Gnuplot::Pixels pixels_of(const Image& image, Range bar) {
  Gnuplot::Pixels pixels{image.columns, {}};
  for (const double cell : image.cells) {
    const double place = std::clamp((cell - bar.min) / bar.length(), 0.0, 1 - 1e-9) * (palette.size() - 1);
    const auto k = static_cast<std::size_t>(place);
    unsigned long low = palette.at(k);
    unsigned long high = palette.at(k + 1);
    if (std::isinf(cell))
      low = high = std::strtoul((cell == Image::grey ? colour::grey : colour::red) + 1, nullptr, 16);
    for (const int shift : {16, 8, 0}) {
      pixels.rgb += static_cast<char>(
          std::lround(std::lerp(static_cast<double>(low >> shift & 255),
                                static_cast<double>(high >> shift & 255), place - std::floor(place))));
    }
  }
  return pixels;
}

std::string terminal(const Figure& figure, std::string_view format) {
  // The font sizes make the text equally large beside the plot in all three.
  if (format == "pdf") {
    return fmt::format("pdfcairo size {}in,{}in font 'DejaVu Sans,12' fontscale 0.5 linewidth 0.6",
                       figure.width / 144.0, figure.height / 144.0);
  }
  return fmt::format("{} size {},{} font 'DejaVu Sans,{}' background 'white'",
                     format == "svg" ? "svg" : "pngcairo", figure.width, figure.height,
                     format == "svg" ? 16 : 12);
}

std::string style_of(const Series& series) {
  const std::string paint = series.shade.empty() ? "lc rgb " + gnuplot_text(series.colour) : "lc palette";
  const std::string title = series.title.empty() ? "notitle" : "title " + gnuplot_text(series.title);
  std::string kind = "lines";
  if (series.style == Style::dashed) kind = "lines dt 2";
  if (series.style == Style::dots) kind = "points pt 7 ps 0.2";
  if (series.style == Style::markers) kind = "points pt 7 ps 1.5";
  if (series.style == Style::small_markers) kind = "points pt 7 ps 0.8";
  if (series.style == Style::line_with_markers) kind = "linespoints pt 7 ps 0.8";
  return fmt::format("with {} lw {} {} {} noenhanced", kind, series.width, paint, title);
}

/// About how long the longest tick label is.
double tick_letters(const Axis& axis, Range range) {
  if (axis.log) return 4;
  const double step = std::pow(10, std::floor(std::log10(range.length() / 5)));
  const double size = std::max(std::abs(range.min), std::abs(range.max));
  return static_cast<double>(fmt::format("-{:.9g}", (2 * std::ceil(size / step / 2) + 1) * step).size());
}

/// As a list, since gnuplot 6 gives its own ticks on a logarithmic axis the wrong labels.
std::string decade_ticks(Range range) {
  const auto first = static_cast<int>(std::ceil(std::log10(range.min) - 1e-9));
  const auto last = static_cast<int>(std::floor(std::log10(range.max) + 1e-9));
  const int stride = (last - first) / 8 + 1;
  std::vector<std::string> ticks;
  for (int power = first; power <= last; ++power) {
    if (power % stride == 0) ticks.push_back(fmt::format("'10^{{{0}}}' 1e{0}", power));
  }
  if (ticks.size() < 2) {
    ticks.clear();
    for (const double part : {0.1, 0.3, 0.5, 0.7, 0.9})
      ticks.push_back(fmt::format("'{0:.3g}' {0:.3g}", range.min * std::pow(range.max / range.min, part)));
  }
  return fmt::format("({})", fmt::join(ticks, ","));
}

void set_axis(Gnuplot& gnuplot, std::string_view name, const Axis& axis, Range range) {
  gnuplot.command(fmt::format("set {}label {} noenhanced", name, gnuplot_text(axis.label)));
  gnuplot.command(fmt::format("unset logscale {0}; set {0}range [{1:.17e}:{2:.17e}]; set {0}tics autofreq",
                              name, range.min, range.max));
  if (axis.log) {
    gnuplot.command(
        fmt::format("set logscale {0}; set {0}tics {1}; unset m{0}tics", name, decade_ticks(range)));
  } else {
    gnuplot.command(fmt::format("set format {} '%.9g'", name));
  }
}

/// Breaks lines that would not fit the figure, after a comma.
std::string wrapped(std::string text, int width) {
  const auto room = static_cast<std::size_t>(width / 9);
  for (std::size_t start = 0; start + room < text.size();) {
    std::size_t end = text.find('\n', start);
    if (end > start + room) end = text.rfind(", ", start + room) + 1;
    if (end <= start) break;
    text[end] = '\n';
    start = end + 1;
  }
  return text;
}

/// Moves what lies past grey_from into grey curves. Dashed lines are guides, and stay.
Panel greyed(Panel panel) {
  const double from = panel.grey_from.value_or(INFINITY);
  std::vector<Series> tails;
  for (Series& series : panel.series) {
    const auto known =
        std::ranges::find_if(series.x, [&](double x) { return panel.is_backwards ? x < from : x > from; }) -
        series.x.begin();
    if (known == std::ssize(series.x) || series.style == Style::dashed) continue;
    const std::ptrdiff_t joint = std::max<std::ptrdiff_t>(known - 1, 0);
    tails.push_back({tails.empty() ? "beyond the horizon" : "",
                     {series.x.begin() + joint, series.x.end()},
                     {series.y.begin() + joint, series.y.end()},
                     series.style,
                     colour::grey,
                     series.width});
    series.x.erase(series.x.begin() + known, series.x.end());
    series.y.resize(series.x.size());
  }
  panel.series.insert(panel.series.end(), tails.begin(), tails.end());
  return panel;
}

class Painter {
 public:
  Painter(Gnuplot& gnuplot, const Figure& figure) : gnuplot_(gnuplot), figure_(figure) {
    for (const Panel& panel : figure.panels) {
      left_margin_ = std::max(
          left_margin_, 65 + 11 * tick_letters(panel.y, range_of(panel.y, panel.series, &Series::y, 0)));
    }
  }

  void paint() {
    gnuplot_.command(
        "set multiplot; set grid back lt 1 lw 0.5 lc rgb '#dddddd'; set cblabel offset 1; set tics nomirror "
        "out scale 0.6");
    gnuplot_.command(
        fmt::format("set palette defined (0 '#{:06x}', 1 '#{:06x}', 2 '#{:06x}', 3 '#{:06x}', 4 '#{:06x}')",
                    palette[0], palette[1], palette[2], palette[3], palette[4]));
    label(figure_.title, figure_.width / 2.0, line_height, "center font ':Bold'");
    const std::string subtitle = wrapped(figure_.subtitle, figure_.width);
    label(subtitle, figure_.width / 2.0, 2.2 * line_height, "center tc rgb '#444444'");

    const auto subtitle_breaks = std::count(subtitle.begin(), subtitle.end(), '\n');
    const double top = (3 + static_cast<double>(subtitle_breaks)) * line_height;
    int cells = 0;
    for (const Panel& panel : figure_.panels) cells += panel.column_span;
    const int rows = (cells + figure_.columns - 1) / figure_.columns;
    const double width = static_cast<double>(figure_.width) / figure_.columns;
    const double height = (figure_.height - top) / rows;
    int place = 0;
    for (const Panel& panel : figure_.panels) {
      const auto [row, column] = std::div(place, figure_.columns);
      paint(greyed(panel), {column * width, top + row * height, panel.column_span * width, height});
      place += panel.column_span;
      gnuplot_.command("unset label; unset object");
    }
    gnuplot_.command("unset multiplot");
  }

 private:
  [[nodiscard]] std::string screen(double x, double y) const {
    return fmt::format("screen {:.5f},{:.5f}", x / figure_.width, 1 - y / figure_.height);
  }

  void label(const std::string& text, double x, double y, std::string_view style) {
    gnuplot_.command(
        fmt::format("set label {} at {} {} noenhanced", gnuplot_text(text), screen(x, y), style));
  }

  /// The legend has rows of its own above the plot, so that it hides no data. Returns the plot's box.
  Box lay_out(const Panel& panel, Box cell) {
    std::size_t entries = 0;
    double longest = 0;
    for (const Series& series : panel.series) {
      entries += series.title.empty() ? 0 : 1;
      const auto letters = std::count_if(series.title.begin(), series.title.end(),
                                         [](char byte) { return (byte & 0xC0) != 0x80; });
      longest = std::max(longest, static_cast<double>(letters));
    }
    const double bar_letters = tick_letters({}, range_of(panel.colour_bar, panel.series, &Series::shade, 0));
    Box box{cell.left + left_margin_, cell.top + 10,
            cell.width - left_margin_ -
                (panel.colour_bar.label.empty() ? 35 : std::max(135.0, 80 + 11 * bar_letters)),
            0};
    if (!panel.title.empty()) {
      label(panel.title, box.left + box.width / 2, box.top + 4, "center font ':Bold'");
      box.top += line_height;
    }
    const double per_row = std::max(1.0, std::floor(box.width / (10 * longest + 60)));
    const double rows = std::ceil(static_cast<double>(entries) / per_row);
    gnuplot_.command(
        fmt::format("set key at {} center top vertical maxrows {} Left reverse samplen 2 width 1",
                    screen(box.left + box.width / 2, box.top - 6), std::max(1.0, rows)));
    box.top += rows * line_height;
    box.height = cell.top + cell.height - 70 - box.top;
    gnuplot_.command(
        fmt::format("set lmargin at screen {:.5f}; set rmargin at screen {:.5f}; set tmargin at screen "
                    "{:.5f}; set bmargin at screen {:.5f}",
                    box.left / figure_.width, (box.left + box.width) / figure_.width,
                    1 - box.top / figure_.height, 1 - (box.top + box.height) / figure_.height));
    return box;
  }

  void paint(Panel panel, Box cell) {
    if (!panel.image.cells.empty()) panel.series.push_back(extremes_of(panel.image));
    const Box box = lay_out(panel, cell);
    Range x = range_of(panel.x, panel.series, &Series::x, 0.04);
    Range y = range_of(panel.y, panel.series, &Series::y, 0.04);
    if (panel.equal_scales) {
      x = at_least(x, y.length() * box.width / box.height);
      y = at_least(y, x.length() * box.height / box.width);
    }
    set_axis(gnuplot_, "x", panel.x, x);
    set_axis(gnuplot_, "y", panel.y, y);
    const Range bar = range_of(panel.colour_bar, panel.series, &Series::shade, 0);
    set_axis(gnuplot_, "cb", panel.colour_bar, bar);
    gnuplot_.command(panel.colour_bar.label.empty()
                         ? "unset colorbox"
                         : fmt::format("set colorbox vertical user origin {} size screen {:.5f},{:.5f}",
                                       screen(box.left + box.width + 18, box.top + box.height),
                                       22.0 / figure_.width, box.height / figure_.height));
    if (panel.grey_from && (panel.is_backwards ? *panel.grey_from > x.min : *panel.grey_from < x.max)) {
      gnuplot_.command(
          fmt::format("set object rect from first {:.17e}, graph 0 to graph {}, graph 1 behind fc rgb "
                      "'#f0f0f0' fs solid noborder",
                      *panel.grey_from, panel.is_backwards ? 0 : 1));
    }

    std::vector<Gnuplot::Curve> curves;
    for (const Series& series : panel.series) {
      if (series.x.empty()) continue;
      curves.push_back({{series.x, series.y}, style_of(series)});
      if (!series.shade.empty()) curves.back().columns.emplace_back(series.shade);
    }
    if (curves.empty()) return gnuplot_.command("plot NaN notitle");
    gnuplot_.plot(curves, pixels_of(panel.image, bar));
  }

  Gnuplot& gnuplot_;
  const Figure& figure_;
  double left_margin_ = 0;
};

}  // namespace

std::string render(const Figure& figure, std::string_view format) {
  std::string bytes;
  Gnuplot gnuplot([&](std::string_view more) { bytes += more; });
  gnuplot.command("set terminal " + terminal(figure, format));
  Painter(gnuplot, figure).paint();
  gnuplot.finish();

  const std::string_view ending = format == "png" ? "IEND" : format == "svg" ? "</svg>" : "%%EOF";
  if (bytes.find(ending, bytes.size() - std::min<std::size_t>(bytes.size(), 32)) == std::string::npos) {
    throw EnvironmentError(fmt::format("gnuplot did not finish {}.{}", figure.name, format));
  }
  return bytes;
}

}  // namespace homework
