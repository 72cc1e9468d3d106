#include <algorithm>
#include <cmath>
#include <memory>
#include <optional>
#include <random>
#include <utility>

#include <lufac/lu.hpp>
#include <odes/analysis/boundary_values.hpp>
#include <odes/analysis/shooting.hpp>

namespace odes {
namespace analysis {
namespace {

/// Newton's matrix, factored, with its rows scaled so that no unit decides a pivot.
class NewtonMatrix {
 public:
  /// `sizes` has one for each column.
  NewtonMatrix(lufac::BandMatrix<double> J, const Vector& sizes)
      : LU_(std::move(J)), terms_(LU_.rows()), scales_(terms_) {
    const auto for_each_entry = [&](const auto& visit) {
      for (std::size_t j = 0; j < LU_.cols(); ++j) {
        for (std::size_t i = j - std::min(j, LU_.band().upper);
             i < std::min(LU_.rows(), j + LU_.band().lower + 1); ++i)
          visit(i, j);
      }
    };
    for_each_entry([&](std::size_t i, std::size_t j) {
      terms_[i] += std::abs(LU_(i, j)) * sizes[j];
      scales_[i] += std::abs(LU_(i, j));
    });
    for (std::size_t i = 0; i < terms_.size(); ++i) scales_[i] = terms_[i] > 0 ? terms_[i] : scales_[i];
    for_each_entry([&](std::size_t i, std::size_t j) { LU_(i, j) /= scales_[i]; });
    is_regular_ = lufac::LUfac(LU_, p_).ok();
  }

  /// The step that removes these residuals. Nothing if the matrix is singular.
  [[nodiscard]] std::optional<Vector> step(Vector r) const {
    for (std::size_t i = 0; i < r.size(); ++i) r[i] /= -scales_[i];
    if (!is_regular_ || !lufac::Lsolve(LU_, p_, r).ok() || !lufac::Usolve(LU_, r).ok()) return {};
    return r;
  }

  /// The step that would come of this relative error in each term.
  [[nodiscard]] std::optional<Vector> blur(double error) const {
    constexpr double margin = 2;
    std::mt19937 random;
    Vector r = terms_;
    for (double& term : r)
      term *=
          margin * error * (2 * static_cast<double>(random()) / static_cast<double>(std::mt19937::max()) - 1);
    return step(std::move(r));
  }

 private:
  lufac::BandMatrix<double> LU_;
  std::vector<std::size_t> p_;
  Vector terms_, scales_;
  bool is_regular_ = false;
};

/// Newton's method, damped by the natural monotonicity test (Deuflhard, Newton Methods for Nonlinear
/// Problems, 3.3), which looks at steps and not at residuals, and so is free of the conditions' units.
class BoundarySolver {
 public:
  BoundarySolver(const Equations& model, const std::function<void()>& poll)
      : shooting(model, poll),
        system_(model.compiled().system),
        guess_(model.compiled().open_values),
        n_(system_.states.size()) {
    const Vector frame = shooting.frame(guess_);
    span_ = frame[n_ + 1] - frame[n_];
  }

  /// The failure is that of the first attempt that got as far as Newton's method.
  std::optional<Shots> solve() {
    // The state at a joint could not show on which side of an event it lies, so such a model has few.
    const std::size_t pieces = system_.events.empty() ? 8 : 1;
    // A run that magnifies the error of a guessed start says nothing of the solution, and a straight line
    // does better. But only the run has the right number of swings for a guessed parameter.
    const bool has_parameter =
        std::ranges::any_of(system_.unknowns, [](const std::string& name) { return !name.ends_with(')'); });
    constexpr double most_telling_growth = 1e9;
    for (int attempt = 0; attempt < 3; ++attempt) {
      std::optional<Shots> shots = attempt == 0
                                       ? guessed_run(pieces, has_parameter ? HUGE_VAL : most_telling_growth)
                                   : attempt == 1 ? guessed_run(1, most_telling_growth)
                                                  : straight_line(pieces);
      if (shots && iterate(*shots)) return shots;
    }
    if (failure.ok()) {
      failure = {Status::no_convergence,
                 "the search for a solution could not begin: " + shooting.failure.cause,
                 Remedy::check_equations, "check the equations there, or give other guesses"};
    }
    return {};
  }

  Shooting shooting;
  detail::Outcome failure;

 private:
  Shots first_shots(std::size_t pieces) {
    Vector start = shooting.frame(guess_);
    start.resize(n_);
    Shots shots{guess_, {}, std::vector<Vector>(pieces + 1, start)};
    for (std::size_t k = 0; k <= pieces; ++k)
      shots.parts.push_back(static_cast<double>(k) / static_cast<double>(pieces));
    return shots;
  }

  /// Nothing if it fails, or magnifies errors by more than that.
  std::optional<Shots> guessed_run(std::size_t pieces, double most_telling_growth) {
    Shots shots = first_shots(pieces);
    double growth = 1;
    for (std::size_t k = 0; k < pieces; ++k) {
      const Path path = shooting.fly(shots, k, true);
      if (!path.ok() || (growth *= shooting.growth(path)) > most_telling_growth) return {};
      shots.states[k + 1] = path.values;
    }
    return shooting.linearise(shots, false) ? std::optional(std::move(shots)) : std::nullopt;
  }

  /// From the start to the far end, where each variable is moved to meet the conditions that hold it alone.
  std::optional<Shots> straight_line(std::size_t pieces) {
    Shots shots = first_shots(pieces);
    const Vector start = shots.states[0], misses = shooting.conditions(guess_, start);
    Vector end = start;
    for (std::size_t c = 0; c < misses.size(); ++c) {
      std::vector<equations::Id> held = system_.graph.reachable({&system_.conditions[c], 1});
      std::erase_if(held, [&](equations::Id id) { return system_.graph.op(id) != equations::Op::state; });
      if (held.size() != 1 || misses[c] == 0) continue;
      const auto i = static_cast<std::size_t>(system_.graph.data(held[0]));
      Vector moved = start;
      moved[i] -= misses[c];
      const double secant =
          start[i] - misses[c] * misses[c] / (misses[c] - shooting.conditions(guess_, moved)[c]);
      if (std::isfinite(secant)) end[i] = secant;
    }
    for (std::size_t k = 0; k <= pieces; ++k) {
      for (std::size_t i = 0; i < n_; ++i) shots.states[k][i] = std::lerp(start[i], end[i], shots.parts[k]);
    }
    return shooting.linearise(shots, true) ? std::optional(std::move(shots)) : std::nullopt;
  }

  [[nodiscard]] Shots moved(const Shots& shots, const Vector& step, double damping) const {
    Shots next{shots.unknowns, shots.parts, shots.states};
    const std::size_t width = n_ + guess_.size();
    for (std::size_t j = 0; j < guess_.size(); ++j) next.unknowns[j] += damping * step[n_ + j];
    for (std::size_t k = 0; k * width < step.size(); ++k) {
      for (std::size_t i = 0; i < n_; ++i) next.states[k][i] += damping * step[k * width + i];
    }
    return next;
  }

  /// Of each variable along the path, and then of each unknown, before and after the step.
  Vector sizes_of(const Shots& shots, const Vector& step = {}) {
    // What is 0 in the solution is judged by a little of what it comes from, or of what it acts on.
    constexpr double little = 1e-3;
    const std::size_t q = guess_.size();
    Vector sizes(n_ + q);
    for (const Shots& one :
         {moved(shots, Vector(n_ + q), 0), moved(shots, step.empty() ? Vector(n_ + q) : step, 1)}) {
      for (std::size_t k = 0; k < shots.paths.size(); ++k) {
        for (std::size_t i = 0; i < n_; ++i)
          sizes[i] = std::max({sizes[i], std::abs(one.states[k][i]), std::abs(shots.paths[k].values[i])});
      }
      for (std::size_t j = 0; j < q; ++j) sizes[n_ + j] = std::max(sizes[n_ + j], std::abs(one.unknowns[j]));
    }
    const Vector own = sizes;
    Vector response(q);
    for (const Path& path : shots.paths) {
      for (std::size_t i = 0; i < n_; ++i) {
        for (std::size_t j = 0; j < n_; ++j)
          sizes[i] = std::max(sizes[i], little / most_growth * std::abs(path.slopes(i, q + j)) * own[j]);
        for (std::size_t j = 0; j < q && own[i] > 0; ++j)
          response[j] = std::max(response[j], std::abs(path.slopes(i, j)) / own[i]);
      }
    }
    for (std::size_t j = 0; j < q; ++j) {
      if (response[j] > 0) sizes[n_ + j] = std::max(sizes[n_ + j], little / response[j]);
      for (std::size_t i = 0; i < n_; ++i) {
        if (is_start_of(j, i)) sizes[n_ + j] = sizes[i];
      }
    }
    return sizes;
  }

  /// The same within each piece, as a solution may span many powers of ten.
  Vector local_sizes(const Shots& shots) {
    constexpr double least_part = 1e-100;
    const Vector whole = sizes_of(shots);
    Vector sizes;
    for (std::size_t k = 0; k < shots.paths.size(); ++k) {
      for (std::size_t i = 0; i < n_; ++i) {
        const Path& path = shots.paths[k];
        const double own = std::max({std::abs(shots.states[k][i]), std::abs(path.values[i]), path.peaks[i]});
        sizes.push_back(own > 0 ? std::max(own, least_part * whole[i]) : whole[i]);
      }
      for (std::size_t j = 0; j < guess_.size(); ++j)
        sizes.push_back(shots.unknowns[j] != 0 ? std::abs(shots.unknowns[j]) : whole[n_ + j]);
    }
    return sizes;
  }

  [[nodiscard]] bool is_start_of(std::size_t unknown, std::size_t state) const {
    return system_.unknowns[unknown] == system_.states[state].name + "(" + system_.start_label + ")";
  }

  static double length(const std::optional<Vector>& step, const Vector& sizes) {
    if (!step) return HUGE_VAL;
    double sum = 0;
    for (std::size_t k = 0; k < step->size(); ++k)
      sum += sizes[k % sizes.size()] > 0 ? std::pow((*step)[k] / sizes[k % sizes.size()], 2) : 0;
    return std::sqrt(sum / static_cast<double>(step->size()));
  }

  bool fail(Status status, const std::string& cause) {
    if (failure.ok())
      failure = {status, "no solution was found: " + cause, Remedy::check_equations,
                 "check the conditions, or give other guesses"};
    return false;
  }

  bool fail_as_singular() {
    return fail(Status::singular_matrix,
                "the conditions do not fix the unknowns here, as when there is no solution or a whole family "
                "of them");
  }

  /// Whether the trial is nearer to the solution. Every start is periodic over no time, so that is kept away.
  bool gains(const Shots& shots, Shots& trial, const std::function<bool(const Vector& r)>& is_better) {
    const Vector before = shooting.frame(shots.unknowns), after = shooting.frame(trial.unknowns);
    const double span = after[n_ + 1] - after[n_], stretch = span / (before[n_ + 1] - before[n_]);
    return stretch > 0.5 && stretch < 2 && span / span_ > 1e-4 && shooting.fly_all(trial) &&
           is_better(shooting.residuals(trial));
  }

  /// Whether an unknown still grows by long steps, which look short only as it has ceased to have an effect.
  [[nodiscard]] bool runs_away(const Shots& shots, const Vector& step) const {
    for (std::size_t j = 0; j < guess_.size(); ++j) {
      const double size = std::abs(shots.unknowns[j]);
      if (guess_[j] != 0 && size > std::abs(guess_[j]) && std::abs(step[n_ + j]) > 1e-3 * size) return true;
    }
    return false;
  }

  bool iterate(Shots& shots) {
    constexpr int most_steps = 100;
    constexpr double least_damping = 1e-5, most_blur = 1e-4;
    const std::uint64_t most_work = 2'000'000 + 100 * shooting.work;
    double damping = 1, last_change = HUGE_VAL;
    for (int k = 0; k < most_steps && shooting.work < most_work; ++k) {
      const NewtonMatrix matrix(shooting.jacobian(shots), local_sizes(shots));
      const std::optional<Vector> step = matrix.step(shooting.residuals(shots));
      if (!step) return fail_as_singular();
      const Vector sizes = sizes_of(shots, *step);
      const double size = length(step, sizes), error = shots.paths[0].error,
                   blur = length(matrix.blur(error), sizes);
      if (size <= std::max(1000 * error, 10 * blur)) {
        if (!(blur < most_blur)) return fail_as_singular();
        // An unknown that is tiny beside its variable, as in a boundary layer, gains digits for a while yet.
        double change = 0;
        for (std::size_t j = n_; j < sizes.size(); ++j) {
          if (std::abs((*step)[j]) <= 1000 * error * std::abs(shots.unknowns[j - n_])) continue;
          change = std::max(change, std::abs((*step)[j]) / sizes[j]);
        }
        Shots next = moved(shots, *step, 1);
        const bool is_done = change == 0 || !(change < last_change / 100);
        last_change = change;
        if (is_done && runs_away(next, *step)) return fail_as_singular();
        if (is_done) next.paths = std::move(shots.paths);
        shots = std::move(next);
        if (is_done) return true;
      } else {
        for (damping = std::min(1.0, 4 * damping);; damping /= 2) {
          if (damping < least_damping) {
            return blur < most_blur
                       ? fail(Status::no_convergence,
                              "no step from the guesses comes nearer to one, so there may be none")
                       : fail_as_singular();
          }
          Shots trial = moved(shots, *step, damping);
          if (!gains(shots, trial, [&](const Vector& r) {
                return length(matrix.step(r), sizes) <= (1 - damping / 4) * size;
              }))
            continue;
          shots = std::move(trial);
          break;
        }
      }
      if (!shooting.linearise(shots, false)) return fail(Status::no_convergence, shooting.failure.cause);
    }
    return fail(Status::no_convergence,
                "the search from the guesses does not converge, so there may be none");
  }

  const equations::System& system_;
  Vector guess_;
  std::size_t n_;
  double span_ = 0;
};

/// A run from the start alone would lose an unstable solution, so hidden events put it back on that.
Equations with_joints(const Equations& model, const Shots& shots, Shooting& shooting) {
  equations::System system = model.compiled().system;
  system.unknowns.clear();
  equations::Graph& g = system.graph;
  g.lift_limit();
  const auto number = [&](double x) {
    const equations::Id size = g.decimal(detail::show(std::abs(x), 17));
    return x < 0 ? g.negate(size) : size;
  };
  const Vector frame = shooting.frame(shots.unknowns);
  double growth = 1;
  for (std::size_t k = 0; k < shots.paths.size(); ++k) {
    const double own = std::max(1.0, shooting.growth(shots.paths[k]));
    if ((growth *= own) <= most_growth) continue;
    growth = own;
    const equations::Id past =
        g.subtract(g.leaf(equations::Op::time), number(shooting.time(frame, shots.parts[k])));
    equations::System::Event joint{{shooting.time(frame, 1) > shooting.time(frame, 0) ? past : g.negate(past),
                                    equations::Trigger::Kind::closed},
                                   0,
                                   false};
    for (std::size_t i = 0; i < system.states.size(); ++i) {
      if (model.is_discrete(i)) continue;
      joint.changed.push_back(i);
      joint.values.push_back(number(shots.states[k][i]));
    }
    system.events.push_back(std::move(joint));
  }
  return Equations(std::make_shared<const equations::CompiledModel>(model.compiled(), std::move(system)));
}

}  // namespace
}  // namespace analysis

BoundaryValues solve_boundary_values(const Equations& model, const std::function<void()>& poll) {
  constexpr std::size_t most_variables = 200;
  BoundaryValues result{model};
  if (model.unknowns().empty()) return result;
  const Equations open = analysis::reopened(model, model.unknowns());
  const equations::System& system = open.compiled().system;
  if (system.states.size() > most_variables)
    analysis::refuse("the limit for a boundary value problem is " + std::to_string(most_variables) +
                     " variables and their derivatives");
  const auto is_open = [&](equations::Id id) { return system.graph.op(id) == equations::Op::symbol; };
  if (system.index > 1 ||
      (!system.is_explicit &&
       std::ranges::any_of(system.graph.reachable(std::vector{system.t0, system.far_time}), is_open)))
    analysis::refuse("with constraints, a boundary value problem must have index 1 and known times");

  analysis::BoundarySolver solver(open, poll);
  const std::optional<analysis::Shots> shots = solver.solve();
  if (!shots) {
    result.status = solver.failure.status;
    result.message = solver.failure.message();
    return result;
  }
  std::vector<Equations::Setting> settings = model.compiled().settings;
  for (std::size_t j = 0; j < shots->unknowns.size(); ++j) {
    result.solved.push_back({model.unknowns()[j], shots->unknowns[j] + 0.0});
    settings.push_back({model.unknowns()[j], detail::show(result.solved[j].value, 17)});
  }
  result.exact = std::ranges::all_of(shots->paths, &analysis::Path::is_exact);
  result.equations = analysis::with_joints(
      Equations::parse(model.compiled().text, settings, {}, model.data()), *shots, solver.shooting);
  return result;
}

}  // namespace odes
