#pragma once

#include <cstddef>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "homework/cli/command.hpp"
#include "homework/output/plot/ranges.hpp"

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

  /// --animate.
  static Option option();
  /// Nothing if the option is not given. `slowdown` is the seconds of film per second of the run.
  static std::optional<Animation> from(const Arguments& arguments, double t_end, double slowdown = 1);

  /// The run's time from one frame to the next.
  [[nodiscard]] double frame_time() const { return 1 / (frames_per_second() * slowdown_); }
  void add(const Frame& frame);

  /// Writes the file. Frames after the horizon are grey. Throws EnvironmentError.
  void render(const std::string& title, double horizon);

 private:
  Animation(std::filesystem::path path, bool mp4, double slowdown);

  [[nodiscard]] int frames_per_second() const {
    return mp4_ ? 60 : 25;
  }  // a GIF counts hundredths of a second
  void draw_frames(Gnuplot& gnuplot, const std::string& title, double horizon);

  struct Closer {
    void operator()(std::FILE* file) const { std::fclose(file); }
  };

  std::filesystem::path path_;
  bool mp4_;
  double slowdown_;
  std::unique_ptr<std::FILE, Closer> spool_;
  std::size_t frames_ = 0;
  Frame last_{};
  Range x_{0, 0};
  Range y_{0, 0};
};

}  // namespace homework
