#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "homework/io/processes/process.hpp"

namespace gnuplotio {
class Gnuplot;
}

namespace homework {

/// A running gnuplot whose picture goes to a sink. Failures throw EnvironmentError.
class Gnuplot {
 public:
  explicit Gnuplot(ByteSink sink);
  ~Gnuplot();

  /// One line of gnuplot's language.
  void command(std::string_view line);

  struct Curve {
    /// Of equal length, which is not zero.
    std::vector<std::span<const double>> columns;
    /// What follows the data in a plot command, such as "with lines".
    std::string style;
  };
  /// Red, green and blue bytes, row by row from the bottom left.
  struct Pixels {
    std::size_t columns;
    std::string rgb;
  };
  /// The pixels, if any, fill the plot behind the curves.
  void plot(const std::vector<Curve>& curves, const Pixels& pixels = {}, bool in_space = false);

  /// Whether gnuplot is still listening. If not, finish() says why.
  [[nodiscard]] bool alive() const;
  void finish();

 private:
  Process process_;
  std::unique_ptr<gnuplotio::Gnuplot> stream_;
};

/// A gnuplot string that shows `text` as it is. Every byte is escaped, as quotes alone let backticks run.
[[nodiscard]] std::string gnuplot_text(std::string_view text);

}  // namespace homework
