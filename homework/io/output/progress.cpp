#include "homework/io/output/progress.hpp"

#include <cstdio>
#include <utility>

#include <unistd.h>

namespace homework {

Progress::Progress(std::string label)
    : label_(std::move(label)), on_terminal_(::isatty(STDERR_FILENO) != 0) {}

Progress::~Progress() {
  if (shown_) std::fputs("\r\033[K", stderr);
}

void Progress::show(double fraction) {
  next_fraction_ = fraction + 1e-4;
  const double seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
  if (seconds < next_seconds_ || fraction <= 0) return;
  next_seconds_ = seconds + 0.2;
  shown_ = true;
  std::fprintf(stderr, "\r%s: %.1f%%, about %.0f s left\033[K", label_.c_str(), 100 * fraction,
               seconds * (1 - fraction) / fraction);
}

}  // namespace homework
