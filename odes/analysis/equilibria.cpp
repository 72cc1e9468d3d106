#include <algorithm>
#include <array>
#include <cmath>
#include <random>
#include <utility>

#include <odes/analysis/flow.hpp>
#include <odes/analysis/stability.hpp>

namespace odes {
namespace analysis {
namespace {

void check_model_rests(const Equations& model) {
  constexpr std::size_t most_variables = 500;
  const equations::System& system = model.compiled().system;
  if (system.states.size() > most_variables || !model.compiled().has_jacobian())
    refuse("the limit for equilibria is " + std::to_string(most_variables) +
           " variables and their derivatives");
  for (const equations::System::State& state : system.states) {
    if (system.graph.has_time(state.f))
      refuse("the equation on line " + std::to_string(state.line) +
             " depends on t, so it has no equilibria; set its forcing to a constant");
  }
  const auto is_constraint = [](const equations::System::Block& block) { return block.M.empty(); };
  if (system.index > 1 || (system.index == 1 && std::ranges::count_if(system.blocks, is_constraint) == 0))
    refuse(
        "equilibria need constraints of index 1 that give algebraic variables; write the model in "
        "coordinates that are free");
}

std::vector<Side> sides_of(const Equations& model, const std::vector<Side>& box) {
  const std::vector<std::string> names = model.names();
  std::vector<Side> sides;
  sides.reserve(names.size());
  for (const std::string& name : names) sides.push_back({name, NAN, NAN});
  // A variable's own side goes before its family's.
  for (const bool is_own : {false, true}) {
    for (const auto& [given, low, high] : box) {
      std::string name = given;
      std::erase(name, ' ');
      if (!(low < high) || !std::isfinite(high - low))
        refuse("the range of " + name + " must be finite, and rise");
      if (std::ranges::count(box, given, &Side::name) > 1) refuse("the box has two ranges for " + name);
      bool is_known = false;
      for (Side& side : sides) {
        const bool is_of_family = side.name.starts_with(name + "[") && side.name.ends_with(']');
        is_known = is_known || is_of_family || side.name == name;
        if (is_own ? side.name == name : is_of_family) side = {side.name, low, high};
      }
      if (!is_known)
        refuse("the model has no variable " + name +
               equations::suggestion(name, {names.begin(), names.end()}, "a box is of variables"));
    }
  }
  return sides;
}

/// Newton's method from many seeds, which are the same in every search.
class RestSearch {
 public:
  RestSearch(const Equations& model, const std::vector<Side>& box)
      : model_(model), box_(box), finder_(model, box) {}

  void run(const std::function<void()>& poll, Equilibria& result) {
    constexpr std::size_t least_seeds = 2000, most_found = 2000;
    constexpr double most_operations = 4e9;
    const auto m = static_cast<double>(finder_.unknowns().size());
    const double cost =
        m * m * (m / 4 + 20) + 100 * static_cast<double>(model_.compiled().f.code.size()) + 2000;
    // It goes on for a good while after the last new point.
    std::size_t enough = least_seeds, seeds = 0;
    for (; seeds < enough && points_.size() < most_found &&
           static_cast<double>(finder_.steps) * cost < most_operations;
         ++seeds) {
      if (poll) poll();
      const std::optional<RestPoint> point = finder_.find(seed(seeds));
      if (point && add(*point, result)) enough = std::max(enough, 5 * seeds);
    }
    if (seeds < enough && (points_.size() >= most_found || 2 * seeds < enough))
      result.notes.push_back("the search ended at its limit, after " + std::to_string(seeds) +
                             " starts; a smaller box may show more");
    if (samples_ > 0)
      result.notes.emplace_back(
          "the equilibria form a whole curve or region, as with a conserved quantity, of which only some "
          "points are listed");
  }

 private:
  /// The model's start, the centre, and then points all over the box. Some lie on its faces or at 0, and some
  /// at every scale near those, where a wide box may hide several.
  Vector seed(std::size_t number) {
    Vector y = finder_.start();
    for (const std::size_t i : finder_.unknowns()) {
      if (finder_.width(i) == 0) {
        if (number % 2 == 1) y[i] = (y[i] == 0 ? 1 : y[i]) * std::tan(3.1 * (uniform() - 0.5));
        continue;
      }
      const double low = box_[i].low, high = box_[i].high, origin = std::clamp(0.0, low, high);
      const double anywhere = std::lerp(low, high, uniform());
      const std::array choices{origin, low, high, anywhere, anywhere, anywhere};
      y[i] = number == 0       ? std::clamp(y[i], low, high)
             : number == 1     ? origin
             : number % 8 == 2 ? choices[random_() % choices.size()]
             : number % 4 == 3 ? std::lerp(origin, anywhere, std::pow(1e-12, uniform() * uniform()))
                               : anywhere;
    }
    return y;
  }

  double uniform() { return static_cast<double>(random_()) / static_cast<double>(std::mt19937::max()); }

  static bool are_same(const RestPoint& a, const RestPoint& b) {
    for (std::size_t i = 0; i < a.y.size(); ++i) {
      if (std::abs(a.y[i] - b.y[i]) > 4 * (a.doubt[i] + b.doubt[i]) + 1e-13 * std::abs(a.y[i])) return false;
    }
    return true;
  }

  /// Whether a search from just beside it ends at another point that is as near.
  bool has_neighbours(const RestPoint& point) {
    constexpr double shift = 3e-3;
    for (int tries = 0; tries < 24; ++tries) {
      Vector y = point.y;
      for (const std::size_t i : finder_.unknowns())
        y[i] = std::fmin(std::fmax(y[i] + shift * finder_.width(i) * (2 * uniform() - 1), box_[i].low),
                         box_[i].high);
      const std::optional<RestPoint> other = finder_.find(y);
      const auto is_near = [&](std::size_t i) {
        return std::abs(other->y[i] - point.y[i]) <= 10 * shift * finder_.width(i) || finder_.width(i) == 0;
      };
      if (other && !are_same(point, *other) && std::ranges::all_of(finder_.unknowns(), is_near) &&
          stability_of(model_, finder_, *other).is_degenerate)
        return true;
    }
    return false;
  }

  /// Returns whether it is new and isolated.
  bool add(const RestPoint& point, Equilibria& result) {
    constexpr std::size_t most_samples = 12;
    if (std::ranges::any_of(points_, [&](const RestPoint& known) { return are_same(known, point); }))
      return false;
    Stability stability = stability_of(model_, finder_, point);
    finder_.steps += 100;  // which the eigenvalues are worth
    const bool is_isolated = !stability.is_degenerate || !has_neighbours(point);
    if (!is_isolated && ++samples_ > most_samples) return false;
    stability.equilibrium.isolated = is_isolated;
    points_.push_back(point);
    result.found.push_back(std::move(stability.equilibrium));
    return is_isolated;
  }

  const Equations& model_;
  const std::vector<Side>& box_;
  RestFinder finder_;
  std::mt19937 random_;
  std::vector<RestPoint> points_;
  std::size_t samples_ = 0;
};

}  // namespace
}  // namespace analysis

std::string_view name(Equilibrium::Kind kind) {
  constexpr std::array<std::string_view, 4> names{"stable", "unstable", "saddle", "undecided"};
  return names.at(static_cast<std::size_t>(kind));
}

std::string_view name(Equilibrium::Shape shape) {
  constexpr std::array<std::string_view, 4> names{"none", "node", "spiral", "centre"};
  return names.at(static_cast<std::size_t>(shape));
}

Equilibria equilibria(const Equations& model, const std::vector<Side>& box,
                      const std::function<void()>& poll) {
  analysis::check_model_rests(model);
  Equilibria result{.box = analysis::sides_of(model, box)};
  analysis::RestSearch(model, result.box).run(poll, result);
  // To 10 digits, so that rounding does not decide between equal entries.
  std::ranges::stable_sort(result.found, {}, [](const Equilibrium& point) {
    std::vector<double> key = point.state;
    for (double& x : key) x = detail::from_decimal<double>(detail::show(x));
    return key;
  });
  if (!model.compiled().system.events.empty())
    result.notes.emplace_back("events are left out, and a variable that only they change keeps its start");
  for (const std::string& unknown : model.unknowns()) {
    if (!unknown.ends_with(')')) result.notes.push_back(unknown + " is taken at its guess");
  }
  return result;
}

}  // namespace odes
