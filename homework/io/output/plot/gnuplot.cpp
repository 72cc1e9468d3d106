// The only file that includes gnuplot-iostream, which is slow to compile.
#include "homework/io/output/plot/gnuplot.hpp"

#include <cstdio>
#include <locale>
#include <utility>

#include <fcntl.h>
#include <fmt/format.h>
#include <gnuplot-iostream.h>

#include "homework/errors.hpp"

namespace homework {

// Left to start gnuplot itself, the library would hide its exit status. Reading from /dev/stdin as from a
// file makes gnuplot stop at its first error.
Gnuplot::Gnuplot(ByteSink sink)
    : process_({{"gnuplot", "-d", "/dev/stdin"}, "gnuplot-nox", std::move(sink)}) {
  std::FILE* const input = ::fdopen(::fcntl(process_.input(), F_DUPFD_CLOEXEC, 0), "w");
  if (input == nullptr) throw EnvironmentError("cannot open a pipe to gnuplot");
  stream_ = std::make_unique<gnuplotio::Gnuplot>(input);
  stream_->imbue(std::locale::classic());
  command("set encoding utf8");
}

Gnuplot::~Gnuplot() = default;

void Gnuplot::command(std::string_view line) { *stream_ << line << '\n'; }

void Gnuplot::plot(const std::vector<Curve>& curves, const Pixels& pixels, bool in_space) {
  std::string line = in_space ? "splot" : "plot";
  if (!pixels.rgb.empty()) {
    // On axes of their own, as the first pair may be logarithmic.
    line = fmt::format(
        "set x2range [-0.5:{0}-0.5]; set y2range [-0.5:{1}-0.5]; plot '-' binary array=({0},{1}) "
        "format='%uchar%uchar%uchar' using 1:2:3 axes x2y2 with rgbimage notitle,",
        pixels.columns, pixels.rgb.size() / 3 / pixels.columns);
  }
  for (const Curve& curve : curves) {
    std::string format;
    std::string columns;
    for (std::size_t j = 1; j <= curve.columns.size(); ++j) {
      format += "%double";
      columns += fmt::format("{}{}", j == 1 ? "" : ":", j);
    }
    line +=
        fmt::format("{} '-' binary record=({}) format='{}' using {} {}", &curve == curves.data() ? "" : ",",
                    curve.columns[0].size(), format, columns, curve.style);
  }
  command(line);
  *stream_ << pixels.rgb;

  std::vector<double> records;
  for (const Curve& curve : curves) {
    records.clear();
    for (std::size_t k = 0; k < curve.columns[0].size(); ++k) {
      for (const std::span<const double> column : curve.columns) records.push_back(column[k]);
    }
    stream_->sendBinary1d(records);
  }
}

bool Gnuplot::alive() const { return stream_->good(); }

void Gnuplot::finish() {
  command("unset output");
  stream_.reset();
  process_.finish();
}

std::string gnuplot_text(std::string_view text) {
  std::string quoted = "\"";
  for (const char byte : text) quoted += fmt::format("\\{:03o}", static_cast<unsigned char>(byte));
  return quoted + '"';
}

}  // namespace homework
