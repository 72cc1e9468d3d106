#pragma once

#include <chrono>
#include <string>

namespace homework {

/// A line on standard error that counts up to 100%, shown only on a terminal and only for work that lasts.
class Progress {
 public:
  explicit Progress(std::string label);
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress();

  /// Cheap enough to call after every step.
  void update(double fraction) {
    if (on_terminal_ && fraction >= next_fraction_) show(fraction);
  }

 private:
  void show(double fraction);

  std::string label_;
  bool on_terminal_;
  bool shown_ = false;
  double next_fraction_ = 0;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  double next_seconds_ = 0.5;
};

}  // namespace homework
