#include "homework/io/output/plot/animation.hpp"

#include <algorithm>
#include <cerrno>
#include <cmath>
#include <cstring>

#include <fmt/format.h>

#include "homework/errors.hpp"
#include "homework/io/output/atomic_file.hpp"
#include "homework/io/output/plot/gnuplot.hpp"
#include "homework/io/output/progress.hpp"

namespace homework {
namespace {

constexpr double trail_seconds = 1.6;
constexpr std::size_t most_trails = 8;

/// Applies fread or fwrite to each of the frame's numbers.
template <class Frame, class Transfer>
void transfer_frame(Frame& frame, std::FILE* file, Transfer transfer) {
  bool whole = transfer(&frame.t, sizeof(double), 1, file) == 1;
  for (auto* const numbers : {&frame.x, &frame.y, &frame.free_mass}) {
    if (numbers->empty()) continue;
    whole = whole && transfer(numbers->data(), sizeof(double), numbers->size(), file) == numbers->size();
  }
  if (!whole)
    throw EnvironmentError(fmt::format("cannot keep the animation's frames: {}", std::strerror(errno)));
}

/// The tip's last positions, oldest first, with their freshness from 0 to 1.
struct Trail {
  void add(double new_x, double new_y, std::size_t length) {
    if (x.size() == length) {
      x.erase(x.begin());
      y.erase(y.begin());
    } else {
      freshness.insert(freshness.begin(), 1 - static_cast<double>(x.size()) / static_cast<double>(length));
    }
    x.push_back(new_x);
    y.push_back(new_y);
  }

  std::vector<double> x, y, freshness;
};

}  // namespace

std::size_t Animation::add_body() {
  std::FILE* const spool = std::tmpfile();
  if (spool == nullptr)
    throw EnvironmentError(fmt::format("cannot open a temporary file: {}", std::strerror(errno)));
  bodies_.push_back({{spool, std::fclose}});
  return bodies_.size() - 1;
}

void Animation::add(std::size_t body, const Frame& frame) {
  transfer_frame(frame, bodies_[body].spool.get(), std::fwrite);
  for (const double x : frame.x) x_.include(x);
  for (const double y : frame.y) y_.include(y);
  if (!frame.free_mass.empty()) x_.include(frame.free_mass[0]);
  for (std::size_t k = 1; free_points_ && k < frame.x.size(); ++k) {
    const double length = std::hypot(frame.x[k] - frame.x[k - 1], frame.y[k] - frame.y[k - 1]);
    if (lengths_.size() < k) lengths_.push_back({length, length});
    lengths_[k - 1].include(length);
  }
  bodies_[body].frame = frame;
  ++bodies_[body].frames;
}

Animation::Frame Animation::with_rods(const Frame& frame) const {
  if (!free_points_) return frame;
  constexpr double greatest_stretch = 1e-3;
  Frame shown{frame.t, {frame.x[0]}, {frame.y[0]}};
  for (std::size_t k = 1; k < frame.x.size(); ++k) {
    if (lengths_[k - 1].length() > greatest_stretch * lengths_[k - 1].max) {
      if (k == 1) shown = {frame.t, {}, {}};
      shown.x.push_back(NAN);
      shown.y.push_back(NAN);
    }
    shown.x.push_back(frame.x[k]);
    shown.y.push_back(frame.y[k]);
  }
  return shown;
}

void Animation::render(const std::string& title, const std::vector<double>& horizons) {
  if (path_.has_parent_path()) make_folder(path_.parent_path());
  AtomicFile file(path_);
  const ByteSink to_file = [&](std::string_view bytes) { file.write(bytes); };
  std::optional<Process> encoder;
  if (mp4_) {
    // A fragmented MP4 is the kind that can be written to a pipe.
    encoder.emplace(Launch{{"ffmpeg", "-loglevel", "error", "-f", "image2pipe", "-c:v", "png", "-framerate",
                            std::to_string(frames_per_second()), "-i", "pipe:0", "-pix_fmt", "yuv420p",
                            "-movflags", "frag_keyframe+empty_moov", "-f", "mp4", "pipe:1"},
                           "ffmpeg, or ask for a .gif",
                           to_file});
  }
  Gnuplot gnuplot(encoder ? ByteSink([&](std::string_view bytes) { encoder->write(bytes); }) : to_file);
  gnuplot.command(
      mp4_ ? "set terminal pngcairo size 600,600 font 'DejaVu Sans,11'"
           : fmt::format("set terminal gif animate delay {} loop 0 size 480,480 font 'DejaVu Sans,10'",
                         100 / frames_per_second()));
  draw_frames(gnuplot, title, horizons);
  gnuplot.finish();
  if (encoder) encoder->finish();
  file.commit();
}

void Animation::draw_frames(Gnuplot& gnuplot, const std::string& title, const std::vector<double>& horizons) {
  const double side = 1.12 * std::max({x_.length(), y_.length(), 1e-100});
  const Range x = at_least(x_, side);
  const Range y = at_least(y_, side);
  gnuplot.command(fmt::format("set xrange [{:e}:{:e}]; set yrange [{:e}:{:e}]; set size square", x.min, x.max,
                              y.min, y.max));
  gnuplot.command(fmt::format(
      "set xlabel 'x{0}'; set ylabel 'y{0}'; set tics nomirror; set key top right; unset colorbox",
      free_points_ ? "" : " (m)"));
  gnuplot.command(fmt::format(
      "set cbrange [0:1]; set palette maxcolors 24; set palette defined (0 'white', 1 '{}')", colour::red));
  const std::string pace =
      slowdown_ == 1 || free_points_ ? "" : fmt::format(", {:g} times slower", slowdown_);
  const int decimals = free_points_ ? std::max(0, 2 + static_cast<int>(std::log10(slowdown_))) : 2;
  const double joint_size = std::clamp(6.0 / static_cast<double>(bodies_[0].frame.x.size()), 0.4, 1.8);

  Progress progress("Drawing " + path_.filename().string());
  const std::string trail_style = "with lines lw 2 lc palette notitle";
  std::vector<Trail> trails(free_points_ ? std::min(lengths_.size(), most_trails) : 1);
  for (const Body& body : bodies_) {
    if (std::fseek(body.spool.get(), 0, SEEK_SET) != 0)
      throw EnvironmentError("cannot keep the animation's frames");
  }
  const Frame& frame = bodies_[0].frame;
  const std::size_t frames = bodies_[0].frames;
  for (std::size_t k = 0; k < frames && gnuplot.alive(); ++k) {
    for (Body& body : bodies_) transfer_frame(body.frame, body.spool.get(), std::fread);
    const std::string heading =
        fmt::format("{}{}: t = {:.{}f}{}{}", title, pace, frame.t, decimals, free_points_ ? "" : " s",
                    is_past(frame.t, horizons[0]) ? ", past the horizon" : "");
    gnuplot.command(fmt::format("set title {} noenhanced", gnuplot_text(heading)));
    std::vector<Gnuplot::Curve> curves;
    for (Trail& trail : trails) {
      const std::size_t joint = frame.x.size() - 1 - curves.size();
      trail.add(frame.x[joint], frame.y[joint],
                static_cast<std::size_t>(trail_seconds * frames_per_second()));
      curves.push_back({{trail.x, trail.y, trail.freshness}, trail_style});
    }
    std::vector<Frame> shown(bodies_.size());
    for (std::size_t b = bodies_.size(); b-- > 0;) {
      shown[b] = with_rods(bodies_[b].frame);
      curves.push_back({{shown[b].x, shown[b].y},
                        fmt::format("with linespoints lw 2 pt 7 ps {} lc rgb '{}' notitle", joint_size,
                                    is_past(frame.t, horizons[b]) ? colour::grey : colour::cycle(b))});
    }
    if (!frame.free_mass.empty()) {
      curves.push_back({{std::span(frame.free_mass).first(1), std::span(frame.free_mass).last(1)},
                        fmt::format("with points pt 7 ps 1.5 lc rgb '{}' title 'free fall'", colour::green)});
    }
    gnuplot.plot(curves);
    progress.update(static_cast<double>(k + 1) / static_cast<double>(frames));
  }
}

}  // namespace homework
