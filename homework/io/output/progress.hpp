#pragma once

#include <chrono>
#include <cstdio>
#include <string>

#include <unistd.h>

namespace homework {

/// A line on standard error that counts up to 100%, shown only on a terminal and only for work that lasts.
class Progress {
 public:
  explicit Progress(std::string label) : label_(std::move(label)) {}
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress() {
    if (shown_) std::fputs("\r\033[K", stderr);
  }

  /// Cheap enough to call after every step.
  void update(double fraction) {
    if (on_terminal_ && fraction >= next_fraction_) show(fraction);
  }

 private:
  void show(double fraction) {
    next_fraction_ = fraction + 1e-4;
    const double seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
    if (seconds < next_seconds_ || fraction <= 0) return;
    next_seconds_ = seconds + 0.2;
    shown_ = true;
    std::fprintf(stderr, "\r%s: %.1f%%, about %.0f s left\033[K", label_.c_str(), 100 * fraction,
                 seconds * (1 - fraction) / fraction);
  }

  std::string label_;
  bool on_terminal_ = ::isatty(STDERR_FILENO) != 0;
  bool shown_ = false;
  double next_fraction_ = 0;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  double next_seconds_ = 0.5;
};

}  // namespace homework
