#include <algorithm>
#include <cmath>
#include <numeric>
#include <string>
#include <utility>

#include <lufac/eigenvalues.hpp>
#include <odes/analysis/shooting.hpp>

namespace odes::analysis {
namespace {

std::vector<std::size_t> first_numbers(std::size_t count) {
  std::vector<std::size_t> numbers(count);
  std::iota(numbers.begin(), numbers.end(), std::size_t{0});
  return numbers;
}

std::vector<equations::Id> frame_of(const equations::System& system) {
  std::vector<equations::Id> frame = starts_of(system);
  frame.push_back(system.far_time);
  return frame;
}

}  // namespace

Shooting::Shooting(const Equations& model, const std::function<void()>& poll)
    : n_(model.compiled().system.states.size()),
      q_(model.unknowns().size()),
      flow_(model, first_numbers(n_), true, poll),
      frame_(model.compiled(), frame_of(model.compiled().system)),
      f_(model.compiled(), model.compiled().system.f()),
      conditions_(model.compiled(), model.compiled().system.conditions) {}

Vector Shooting::frame(Values unknowns) {
  frame_.set(unknowns);
  return frame_.values(0, {});
}

double Shooting::time(const Vector& frame, double part) const {
  return std::lerp(frame[n_], frame[n_ + 1], part);
}

Path Shooting::fly(const Shots& shots, std::size_t piece, bool needs_slopes) {
  constexpr std::uint64_t most_steps = 100'000;
  const Vector ends = frame(shots.unknowns);
  const double end = time(ends, shots.parts[piece + 1]);
  Path path = flow_({.open_values = shots.unknowns,
                     .times = {&end, 1},
                     .start = Flow::Start{time(ends, shots.parts[piece]), shots.states[piece]},
                     .needs_slopes = needs_slopes,
                     .most_steps = most_steps});
  work += path.steps + 1;
  if (!path.ok()) failure = path.outcome;
  return path;
}

bool Shooting::fly_all(Shots& shots) {
  shots.paths.clear();
  for (std::size_t k = 0; k + 1 < shots.parts.size(); ++k) {
    if (!shots.paths.emplace_back(fly(shots, k, false)).ok()) return false;
  }
  return true;
}

double Shooting::growth(const Path& path) const {
  lufac::Matrix<double> transition(n_, n_);
  std::copy_n(&path.slopes(0, q_), n_ * n_, transition.data());
  double most = 0;
  for (const std::complex<double> z : lufac::eigenvalues(std::move(transition)))
    most = std::max(most, std::abs(z));
  return most;
}

bool Shooting::linearise(Shots& shots, bool is_rough) {
  constexpr double shortest_part = 1e-9;
  const std::size_t most_pieces = std::clamp<std::size_t>(4'000'000 / (n_ + q_) / (n_ + q_), 16, 4096);
  shots.paths.clear();
  for (std::size_t k = 0; k + 1 < shots.parts.size();) {
    Path path = fly(shots, k, true);
    if (path.ok() && growth(path) <= most_growth) {
      shots.paths.push_back(std::move(path));
      ++k;
      continue;
    }
    const bool is_hopeless =
        path.outcome.status == Status::stopped || path.outcome.status == Status::too_many_steps;
    if (is_hopeless || shots.parts[k + 1] - shots.parts[k] < shortest_part) return false;
    if (shots.parts.size() > most_pieces) {
      failure = {Status::too_many_steps,
                 "errors grow too fast for the limit of " + std::to_string(most_pieces) + " pieces"};
      return false;
    }
    const auto next = static_cast<std::ptrdiff_t>(k + 1);
    shots.parts.insert(shots.parts.begin() + next, std::midpoint(shots.parts[k], shots.parts[k + 1]));
    Vector middle = is_rough ? shots.states[k] : fly(shots, k, false).values;
    for (std::size_t i = 0; is_rough && i < n_; ++i)
      middle[i] = std::midpoint(middle[i], shots.states[k + 1][i]);
    if (!detail::all_finite<double>(middle)) return false;
    shots.states.insert(shots.states.begin() + next, std::move(middle));
  }
  return true;
}

Vector Shooting::conditions(Values unknowns, Values y) {
  conditions_.set(unknowns);
  return conditions_.values(frame(unknowns).back(), y);
}

Vector Shooting::residuals(const Shots& shots) {
  Vector r;
  for (std::size_t k = 0; k < shots.paths.size(); ++k) {
    const Vector reached = k == 0 ? frame(shots.unknowns) : shots.paths[k - 1].values;
    for (std::size_t i = 0; i < n_; ++i) r.push_back(reached[i] - shots.states[k][i]);
    if (k > 0) r.resize(r.size() + q_);
  }
  for (const double miss : conditions(shots.unknowns, shots.paths.back().values)) r.push_back(miss);
  return r;
}

lufac::BandMatrix<double> Shooting::jacobian(const Shots& shots) {
  const std::size_t width = n_ + q_, pieces = shots.paths.size();
  lufac::BandMatrix<double> J(pieces * width, {n_ + width - 1, width - 1});
  const Vector ends = frame(shots.unknowns), nothing(n_);
  f_.set(shots.unknowns);
  conditions_.set(shots.unknowns);
  std::vector<Vector> moves;  // of the frame, with each unknown
  for (std::size_t j = 0; j < q_; ++j) {
    moves.push_back(frame_.changes(0, nothing, 0, nothing, j));
    for (std::size_t i = 0; i < n_; ++i) J(i, n_ + j) = moves[j][i];
  }
  for (std::size_t i = 0; i < n_; ++i) J(i, i) = -1;

  for (std::size_t k = 0; k < pieces; ++k) {
    const Path& path = shots.paths[k];
    const std::size_t row = n_ + k * width;
    const Vector first_rate = f_.values(time(ends, shots.parts[k]), shots.states[k]);
    const Vector last_rate = f_.values(time(ends, shots.parts[k + 1]), path.values);
    for (std::size_t d = 0; d < width; ++d) {
      const std::size_t column = k * width + (d < q_ ? n_ + d : d - q_);
      Vector change(&path.slopes(0, d), &path.slopes(0, d) + n_);
      // An unknown time moves both ends of the piece.
      const double early = d < q_ ? time(moves[d], shots.parts[k]) : 0,
                   late = d < q_ ? time(moves[d], shots.parts[k + 1]) : 0;
      for (std::size_t i = 0; i < n_ && (early != 0 || late != 0); ++i) {
        change[i] += late * last_rate[i];
        for (std::size_t j = 0; j < n_; ++j) change[i] -= early * path.slopes(i, q_ + j) * first_rate[j];
      }
      if (k + 1 == pieces) {
        change = conditions_.changes(ends.back(), path.values, late, change, d);
      } else {
        J(row + column - k * width, column + width) = -1;
        if (d < q_) J(row + n_ + d, column) = 1;
      }
      for (std::size_t i = 0; i < change.size(); ++i) J(row + i, column) = change[i];
    }
  }
  return J;
}

}  // namespace odes::analysis
