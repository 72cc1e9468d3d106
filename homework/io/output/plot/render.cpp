#include <algorithm>
#include <cmath>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "homework/errors.hpp"
#include "homework/io/output/plot/figure.hpp"
#include "homework/io/output/plot/gnuplot.hpp"
#include "homework/io/output/plot/scale.hpp"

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

/// An invisible series with the least and the greatest cell, so that the colour bar covers the image.
Series extremes_of(const Image& image) {
  const Range range = range_of(image.cells);
  return {.x = {NAN, NAN}, .y = {NAN, NAN}, .shade = {range.min, range.max}};
}

Gnuplot::Pixels pixels_of(const Image& image, Range bar, bool is_log) {
  const auto scaled = [&](double value) { return is_log ? std::log(std::max(value, bar.min)) : value; };
  const Range scale{scaled(bar.min), scaled(bar.max)};
  Gnuplot::Pixels pixels{image.columns, {}};
  for (const double cell : image.cells) {
    const double place =
        std::clamp((scaled(cell) - scale.min) / scale.length(), 0.0, 1 - 1e-9) * (palette.size() - 1);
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

void set_axis(Gnuplot& gnuplot, std::string_view name, const Axis& axis, Range range) {
  gnuplot.command(fmt::format("set {}label {} noenhanced", name, gnuplot_text(axis.label)));
  gnuplot.command(fmt::format("unset logscale {0}; set {0}range [{1:.17e}:{2:.17e}]; set {0}tics autofreq",
                              name, range.min, range.max));
  if (axis.log) {
    std::vector<std::string> ticks;
    for (const Tick& tick : log_ticks(range))
      ticks.push_back(fmt::format("'{}' {:.9e}", tick.label, tick.value));
    gnuplot.command(
        fmt::format("set logscale {0}; set {0}tics ({1}); unset m{0}tics", name, fmt::join(ticks, ",")));
  } else {
    gnuplot.command(fmt::format("set format {} '%.9g'", name));
  }
}

std::size_t letters_in(std::string_view text) {
  return static_cast<std::size_t>(
      std::ranges::count_if(text, [](char byte) { return (byte & 0xC0) != 0x80; }));
}

/// In at most two lines. What the first has no room for, after a comma, goes before the second or is left
/// out.
std::string fitted(const std::string& text, int width) {
  const auto room = static_cast<std::size_t>(width / 9);
  const std::size_t line_end = std::min(text.find('\n'), text.size());
  const auto cut = [&](std::size_t begin, std::size_t beside) {
    std::size_t end = line_end;
    while (end > begin && letters_in(text.substr(begin, end - begin)) + beside > room) {
      const std::size_t comma = text.rfind(", ", end - 1);
      end = comma == std::string::npos ? begin : std::max(comma, begin);
    }
    return end;
  };
  if (cut(0, 0) == line_end) return text;
  const std::string second = text.substr(std::min(line_end + 1, text.size()));
  const std::size_t first_end = cut(0, 3);
  const std::string first = text.substr(0, first_end) + (first_end > 0 ? "," : "");
  const std::size_t begin = first_end > 0 ? first_end + 2 : 0;
  const std::size_t end = cut(begin, second.empty() ? 3 : letters_in(second) + 2);
  if (second.empty()) return first + '\n' + text.substr(begin, end - begin) + (end < line_end ? ", …" : "");
  return end == line_end ? first + '\n' + text.substr(begin, end - begin) + "; " + second
                         : first + " …\n" + second;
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
    const std::string subtitle = fitted(figure_.subtitle, figure_.width);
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
      longest = std::max(longest, static_cast<double>(letters_in(series.title)));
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

  /// Margins would be those of the floor before it is turned, so the view is placed by its size.
  void set_view(const Panel& panel, Box box) {
    const Axis& z = panel.z.value_or(Axis{});
    set_axis(gnuplot_, "z", z, range_of(z, panel.series, &Series::z, 0.04));
    gnuplot_.command(fmt::format(
        "unset lmargin; unset rmargin; unset tmargin; unset bmargin; set origin 0,0; set size {:.5f},{:.5f}",
        (box.left + box.width) / figure_.width, 1 - box.top / figure_.height));
    gnuplot_.command("set view 66,32,1.08,1.1; set xyplane relative 0; set border 895; set grid ztics");
    gnuplot_.command(
        "set xtics offset 0,-0.5; set ytics offset 1.5,-0.3; set zlabel rotate parallel offset -1,0");
  }

  void paint(Panel panel, Box cell) {
    if (!panel.image.cells.empty()) panel.series.push_back(extremes_of(panel.image));
    const Box box = lay_out(panel, cell);
    if (panel.z) set_view(panel, box);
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
      if (panel.z) curves.back().columns.emplace_back(series.z);
      if (!series.shade.empty()) curves.back().columns.emplace_back(series.shade);
    }
    if (curves.empty()) return gnuplot_.command("plot NaN notitle");
    gnuplot_.plot(curves, pixels_of(panel.image, bar, panel.colour_bar.log), panel.z.has_value());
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
