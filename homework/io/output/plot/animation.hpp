#pragma once

#include <cstddef>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "homework/io/output/plot/figure.hpp"

namespace homework {

class Gnuplot;

/// A film of jointed rods whose tip leaves a fading trail. Frames wait in a temporary file, so memory does
/// not grow with the length, and the run's other results are safe before any is drawn.
class Animation {
 public:
  struct Frame {
    double t;
    /// The joints, from the pivot to the tip.
    std::vector<double> x;
    std::vector<double> y;
    /// The (x, y) of a free mass to show beside the rods, or empty.
    std::vector<double> free_mass{};
  };

  /// `slowdown` is the seconds of film per second of the run.
  Animation(std::filesystem::path path, bool mp4, double slowdown)
      : path_(std::move(path)), mp4_(mp4), slowdown_(slowdown) {}

  /// The run's time from one frame to the next.
  [[nodiscard]] double frame_time() const { return 1 / (frames_per_second() * slowdown_); }
  /// Returns the number by which add() knows it. Every body needs frames at the same times.
  std::size_t add_body();
  void add(std::size_t body, const Frame& frame);

  /// The joints are then the origin and points in no known unit. A rod joins two only if they keep their
  /// distance, and each point leaves a trail.
  void show_free_points() { free_points_ = true; }

  void run_backwards() { is_backwards_ = true; }

  /// Writes the file. Each body is grey after its horizon. Throws EnvironmentError.
  void render(const std::string& title, const std::vector<double>& horizons);

 private:
  /// A GIF counts hundredths of a second.
  [[nodiscard]] int frames_per_second() const { return mp4_ ? 60 : 25; }
  void draw_frames(Gnuplot& gnuplot, const std::string& title, const std::vector<double>& horizons);
  [[nodiscard]] bool is_past(double t, double horizon) const {
    return is_backwards_ ? t < horizon : t > horizon;
  }
  /// The frame with its line broken wherever there is no rod.
  [[nodiscard]] Frame with_rods(const Frame& frame) const;

  struct Body {
    std::shared_ptr<std::FILE> spool;
    std::size_t frames = 0;
    /// The one last written or read.
    Frame frame{};
  };

  std::filesystem::path path_;
  bool mp4_;
  double slowdown_;
  std::vector<Body> bodies_;
  Range x_{0, 0};
  Range y_{0, 0};
  bool free_points_ = false;
  bool is_backwards_ = false;
  /// Of the distance from each free point to the one before.
  std::vector<Range> lengths_;
};

}  // namespace homework
