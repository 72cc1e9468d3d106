#include "homework/tools/fit/portrait.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <complex>
#include <map>
#include <string>

#include <odes/analysis/flow.hpp>
#include <odes/simulation/plan.hpp>
#include <odes/simulation/text_model.hpp>

namespace homework {
namespace {

/// A place in the box, which is the unit square, so that the drawing is the same in any units.
using Spot = std::complex<double>;

class Portrait {
 public:
  Portrait(const odes::Equations& model, const odes::Equilibria& equilibria)
      : model_(model), points_(equilibria.found), problem_(model.problem<double>()) {
    problem_.events.clear();
    for (std::size_t i = 0; i < 2; ++i) sides_[i] = {equilibria.box[i].low, equilibria.box[i].high};
    for (std::size_t i = 0; i < 2; ++i) {
      if (std::isnan(sides_[i].min)) sides_[i] = side_for(i);
    }
    std::vector<double> speeds;
    for_grid(arrows, [&](Spot spot) { speeds.push_back(std::abs(velocity(spot))); });
    std::erase_if(speeds, [](double speed) { return !(speed > 0 && std::isfinite(speed)); });
    std::ranges::sort(speeds);
    crossing_time_ = speeds.empty() ? 1 : 1 / speeds[speeds.size() / 4];
    const odes::simulation::Model facts =
        odes::simulation::basic_model_of(odes::analysis::without_conditions(model));
    plan_ = odes::simulation::Plan::sketch(facts, {});
  }

  Panel panel() {
    const std::vector<std::string> names = model_.names();
    Series field{.colour = colour::grey, .width = 1.2},
        orbits{.title = "orbits", .colour = colour::sky, .width = 1.4};
    Series separatrices{.title = "separatrices", .colour = colour::black, .width = 2.2};
    for_grid(arrows, [&](Spot spot) { add_arrow(spot, velocity(spot), 0.6 / arrows, field); });
    for (const odes::Equilibrium& point : points_) {
      if (point.kind == odes::Equilibrium::Kind::saddle && &point - points_.data() < most_saddles)
        add_separatrices(point, separatrices);
    }
    for_grid(cells, [&](Spot spot) {
      if (is_crossed_[cell_of(spot)]) return;
      for (const double direction : {1, -1}) add_orbit(spot, direction * 30 * crossing_time_, orbits);
      add_arrow(spot, velocity(spot), 0, orbits);
    });
    Panel panel{.x = {names[0], false, sides_[0].min, sides_[0].max},
                .y = {names[1], false, sides_[1].min, sides_[1].max},
                .series = {field, orbits, nullcline(0, names[0], colour::orange),
                           nullcline(1, names[1], colour::purple), separatrices}};
    std::map<odes::Equilibrium::Kind, Series> marks;
    for (const odes::Equilibrium& point : points_) marks[point.kind].add(point.state[0], point.state[1]);
    constexpr std::array colours{colour::green, colour::red, colour::navy, colour::brown};
    for (const auto& [kind, series] : marks)
      panel.series.push_back({std::string(name(kind)), series.x, series.y, Style::markers,
                              colours.at(static_cast<std::size_t>(kind))});
    std::erase_if(panel.series, [](const Series& series) { return series.x.empty(); });
    return panel;
  }

 private:
  static constexpr int arrows = 24, most_saddles = 100;
  /// An orbit starts in each of so many cells, each way, that no other has crossed.
  static constexpr int cells = 12;

  /// For a rate without a range: what its own rate of change gives it across the other's range.
  Range side_for(std::size_t i) {
    constexpr int samples = 100;
    const Range other = sides_[1 - i];
    double most = 0;
    for (int k = 0; k <= samples && !std::isnan(other.min); ++k) {
      std::array<double, 2> y{}, f{};
      y[1 - i] = std::lerp(other.min, other.max, static_cast<double>(k) / samples);
      problem_.f(0, y, f);
      if (std::isfinite(f[i])) most = std::max(most, std::abs(f[i]));
    }
    const double centre = model_.is_discrete(i) ? problem_.y0[i] : 0;
    const double half = most > 0 ? std::sqrt(most * other.length()) : centre != 0 ? std::abs(centre) : 1;
    return {centre - half, centre + half};
  }

  template <class Visit>
  static void for_grid(int count, const Visit& visit) {
    for (int row = 0; row < count; ++row) {
      for (int column = 0; column < count; ++column)
        visit(Spot(column + 0.5, row + 0.5) / static_cast<double>(count));
    }
  }

  static std::size_t cell_of(Spot spot) {
    const auto along = [](double x) {
      return static_cast<std::size_t>(std::clamp(x * cells, 0.0, cells - 1.0));
    };
    return along(spot.imag()) * cells + along(spot.real());
  }
  [[nodiscard]] std::array<double, 2> state_of(Spot spot) const {
    return {std::lerp(sides_[0].min, sides_[0].max, spot.real()),
            std::lerp(sides_[1].min, sides_[1].max, spot.imag())};
  }
  [[nodiscard]] Spot spot_of(std::span<const double> y) const {
    return {(y[0] - sides_[0].min) / sides_[0].length(), (y[1] - sides_[1].min) / sides_[1].length()};
  }
  [[nodiscard]] Spot velocity(Spot spot) const {
    std::array<double, 2> f{};
    problem_.f(0, state_of(spot), f);
    return {f[0] / sides_[0].length(), f[1] / sides_[1].length()};
  }

  /// As a line of its own.
  void add_line(const std::vector<Spot>& spots, Series& series) const {
    for (const Spot spot : spots) series.add(state_of(spot)[0], state_of(spot)[1]);
    series.add(NAN, NAN);
  }

  void add_arrow(Spot middle, Spot direction, double length, Series& series) const {
    constexpr double barb = 0.009, barb_angle = 2.7;
    if (!(std::abs(direction) > 0 && std::isfinite(std::abs(direction)))) return;
    direction /= std::abs(direction);
    const Spot tip = middle + direction * (length / 2);
    add_line({tip - direction * length, tip, tip + direction * std::polar(barb, barb_angle), tip,
              tip + direction * std::polar(barb, -barb_angle)},
             series);
  }

  /// Until it is well outside the box, has closed, or is long enough.
  void add_orbit(Spot start, double time, Series& series) {
    constexpr int pieces = 16, most_steps = 3000;
    constexpr double longest = 8, fine = 0.002;
    const std::array<double, 2> y0 = state_of(start);
    problem_.y0.assign(y0.begin(), y0.end());
    problem_.t0 = 0;
    problem_.t_end = time;
    odes::Options<double> options = plan_.options<double>();
    options.max_steps = most_steps;
    std::vector<Spot> spots{start};
    double length = 0;
    options.observer = [&](const odes::Step<double>& step) {
      for (int k = 1; k <= pieces; ++k) {
        const Spot spot =
            spot_of(step.polynomial_at(std::lerp(step.t_start(), step.t(), static_cast<double>(k) / pieces)));
        const double distance = std::abs(spot - spots.back());
        if (distance < fine) continue;
        length += distance;
        spots.push_back(spot);
        const double outside = std::max(std::abs(spot.real() - 0.5), std::abs(spot.imag() - 0.5)) - 0.5;
        if (outside < 0) is_crossed_[cell_of(spot)] = true;
        if (outside > 0.5 || length > longest) return odes::Action::stop;
      }
      return odes::Action::proceed;
    };
    static_cast<void>(odes::solve(problem_, plan_.method, options));  // what it reached is drawn
    add_line(spots, series);
  }

  void add_separatrices(const odes::Equilibrium& saddle, Series& series) {
    constexpr double offset = 1e-5;
    const lufac::Matrix<double> J = model_.jacobian(0, saddle.state);
    const double ratio = sides_[1].length() / sides_[0].length();
    for (const std::complex<double> eigenvalue : saddle.eigenvalues) {
      const double rate = eigenvalue.real();
      // An eigenvector is normal to both rows of J - rate I, of which one may be 0.
      const Spot first(J(0, 1) * ratio, rate - J(0, 0)), second(rate - J(1, 1), J(1, 0) / ratio);
      const Spot vector = std::abs(first) > std::abs(second) ? first : second;
      for (const double side : {offset, -offset})
        add_orbit(spot_of(saddle.state) + side * vector / std::abs(vector),
                  22 / rate + std::copysign(5 * crossing_time_, rate), series);
    }
  }

  /// By marching squares. A change of sign through a pole or a jump is none.
  [[nodiscard]] Series nullcline(std::size_t i, const std::string& variable, const char* paint) const {
    constexpr int count = 240;
    Series series{.title = variable + "' = 0", .colour = paint, .width = 2.5};
    const auto rate = [&](Spot spot) { return i == 0 ? velocity(spot).real() : velocity(spot).imag(); };
    // The grid reaches a little past the box, so that a line along its edge is found.
    for_grid(count, [&](Spot middle) {
      constexpr double stretch = 1.0037, half = stretch / count / 2;
      middle = (middle - Spot(0.5, 0.5)) * stretch + Spot(0.4997, 0.4998);
      const std::array corners{middle + Spot(-half, -half), middle + Spot(half, -half),
                               middle + Spot(half, half), middle + Spot(-half, half)};
      const std::array rates{rate(corners[0]), rate(corners[1]), rate(corners[2]), rate(corners[3])};
      std::vector<Spot> roots;
      for (std::size_t k = 0; k < 4; ++k) {
        const double a = rates[k], b = rates[(k + 1) % 4];
        if ((a < 0) == (b < 0)) continue;
        const Spot root = corners[k] + (corners[(k + 1) % 4] - corners[k]) * (a / (a - b));
        if (std::abs(rate(root)) <= 0.95 * std::max(std::abs(a), std::abs(b)))
          roots.emplace_back(std::clamp(root.real(), 0.0, 1.0), std::clamp(root.imag(), 0.0, 1.0));
      }
      for (std::size_t k = 1; k < roots.size(); k += 2) add_line({roots[k - 1], roots[k]}, series);
    });
    return series;
  }

  const odes::Equations& model_;
  const std::vector<odes::Equilibrium>& points_;
  odes::Problem<double> problem_;
  odes::simulation::Plan plan_;
  std::array<Range, 2> sides_{};
  /// Of the box, at one of the slower speeds in it.
  double crossing_time_ = 1;
  std::array<bool, std::size_t{cells} * cells> is_crossed_{};
};

}  // namespace

Panel phase_portrait(const odes::Equations& model, const odes::Equilibria& equilibria) {
  return Portrait(model, equilibria).panel();
}

}  // namespace homework
