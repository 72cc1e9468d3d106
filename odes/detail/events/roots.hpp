// Finding where a function of time changes sign.
#pragma once

#include <concepts>
#include <cstddef>
#include <vector>

#include <odes/real.hpp>

namespace odes::detail {

template <Real T>
struct Sample {
  T t;
  T g;
};

template <Real T>
int sign_of(const T& x) {
  return static_cast<int>(x > 0) - static_cast<int>(x < 0);
}

/// Samples g so densely that neighbouring samples have at most one root between them: an interval is split
/// until g is nearly straight on it, or far from zero for how much it bends.
template <Real T, std::invocable<const T&> G>
class RootScan {
 public:
  /// `samples` receives those after a, up to and with b.
  RootScan(G& g, const Sample<T>& a, const Sample<T>& b, std::vector<Sample<T>>& samples)
      : g_(g), samples_(samples), largest_(isfinite(b.g) ? std::max<T>(abs(a.g), abs(b.g)) : T(abs(a.g))) {
    // A quick oscillation can look tame at a few points. Once it has been seen anywhere, look closely
    // everywhere.
    do {
      samples_.clear();
      split(a, b, 0, false);
    } while (!overwhelmed() && deepen(a));
  }

  /// Whether g swings too often for the samples to follow.
  [[nodiscard]] bool overwhelmed() const { return samples_.size() > most_samples; }

 private:
  static constexpr int greatest_depth = 30;
  static constexpr std::size_t most_samples = 1 << 18;
  static constexpr double off_centre = 0.47;  // so that a periodic g is not always met in the same phase

  /// Raises the least depth to give each swing of g eight samples, and returns whether that changed it.
  bool deepen(Sample<T> previous) {
    std::size_t swings = 0;
    int trend = 0;
    for (const Sample<T>& sample : samples_) {
      if (!(256 * abs(sample.g - previous.g) > largest_)) continue;
      const int now = sign_of<T>(sample.g - previous.g);
      swings += now == -trend ? 1 : 0;
      trend = now;
      previous = sample;
    }
    const int before = least_depth_;
    while ((std::size_t{2} << least_depth_) < 8 * swings) ++least_depth_;
    return least_depth_ > before;
  }

  void split(const Sample<T>& a, const Sample<T>& b, int depth, bool parent_is_tame) {
    const T t = a.t + T(off_centre) * (b.t - a.t);
    if (t == a.t || t == b.t) return samples_.push_back(b);
    const Sample<T> middle{t, g_(t)};
    if (isfinite(middle.g)) largest_ = std::max<T>(largest_, abs(middle.g));

    const T bend = abs(middle.g - (a.g + T(off_centre) * (b.g - a.g)));
    const T clearance = sign_of(a.g) == sign_of(b.g) ? std::min<T>(abs(a.g), abs(b.g)) : T(0);
    // Below the noise, splitting would turn one flat root into many.
    const bool bent =
        8 * bend > abs(b.g - a.g) && 4 * bend > clearance && bend > 512 * epsilon<T>() * largest_;
    const bool tame =
        !bent && (isfinite(b.g) || !isfinite(a.g));  // a root may lie just before g's domain ends
    if ((tame && parent_is_tame && depth >= least_depth_) || depth == greatest_depth || overwhelmed()) {
      samples_.push_back(middle);
      return samples_.push_back(b);
    }
    split(a, middle, depth + 1, tame);
    split(middle, b, depth + 1, tame);
  }

  G& g_;
  std::vector<Sample<T>>& samples_;
  T largest_;
  int least_depth_ = 2;
};

/// Narrows a change of sign to the resolution of t, and returns the end on b's side. It is the Illinois
/// method (Dowell and Jarratt, BIT 11, 1971), with bisection whenever that is slow, as at a flat root.
template <Real T, std::invocable<const T&> G>
T locate_root(G& g, Sample<T> a, Sample<T> b) {
  const int first_sign = sign_of(a.g);
  T earlier_width = abs(b.t - a.t);
  const T resolution = epsilon<T>() * earlier_width / 4;
  int last_side = 0;
  for (int round = 1; b.g != 0; ++round) {
    const T width = abs(b.t - a.t);
    const T centre = a.t + (b.t - a.t) / 2;
    if (width <= resolution || centre == a.t || centre == b.t) break;
    T t = a.t + (b.t - a.t) * (a.g / (a.g - b.g));
    if (!(std::min(a.t, b.t) < t && t < std::max(a.t, b.t))) t = centre;
    if (round % 4 == 0) {
      if (4 * width > earlier_width) t = centre;
      earlier_width = width;
    }

    const Sample<T> next{t, g(t)};
    const int side = sign_of(next.g) == first_sign ? -1 : 1;
    (side < 0 ? a : b) = next;
    if (side == last_side) (side < 0 ? b : a).g /= 2;
    last_side = side;
  }
  return b.t;
}

}  // namespace odes::detail
