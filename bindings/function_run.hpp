// A run whose f is a function of the user's, in Python or in Octave.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <functional>
#include <string>
#include <utility>
#include <vector>

#include <odes/integrator.hpp>
#include <odes/simulation/request.hpp>

#include "sparsity.hpp"

namespace bindings {

/// An Integrator that goes on when a ListedJacobian outgrows its pattern, and that watches each variable's
/// size.
class FunctionRun {
 public:
  FunctionRun(odes::Problem<double> problem, odes::AnyMethod method, odes::Options<double> options)
      : problem_(std::move(problem)),
        method_(method),
        options_(std::move(options)),
        run_(problem_, method_, options_),
        least_(problem_.y0),
        greatest_(problem_.y0) {
    while (has_made_room()) resume();
  }

  /// As for an Integrator. After a restart, on_row may be given the last row again.
  bool step() {
    while (!run_.step()) {
      if (!has_made_room()) return false;
      resume();
    }
    for (std::size_t i = 0; const double value : run_.y()) {
      least_[i] = std::min(least_[i], value);
      greatest_[i] = std::max(greatest_[i], value);
      ++i;
    }
    return true;
  }

  /// Its work and its events count only from the last restart.
  [[nodiscard]] const odes::Integrator<double>& integrator() const { return run_; }

  [[nodiscard]] odes::Stats stats() const {
    odes::Stats all = run_.stats();
    all.accepted += earlier_work_.accepted;
    all.rejected += earlier_work_.rejected;
    all.f_calls += earlier_work_.f_calls;
    all.jacobians += earlier_work_.jacobians;
    all.factorizations += earlier_work_.factorizations;
    return all;
  }

  [[nodiscard]] std::vector<odes::EventHit<double>> events() const {
    std::vector<odes::EventHit<double>> all = earlier_hits_;
    all.insert(all.end(), run_.events().begin(), run_.events().end());
    return all;
  }

  /// A warning if a variable has changed, but has never risen above its absolute tolerance; or else nothing.
  /// A variable takes `parts` entries of y: two if it is complex.
  [[nodiscard]] std::string note(const std::function<std::string(std::size_t)>& name,
                                 std::size_t parts = 1) const {
    std::vector<double> sizes(least_.size());
    for (std::size_t k = 0; k < sizes.size(); ++k) {
      double& size = sizes[k - k % parts];
      if (least_[k] != greatest_[k]) size = std::max({size, -least_[k], greatest_[k]});
    }
    return odes::simulation::note_on_atol(sizes, options_.atol.values(), options_.terms,
                                          [&](std::size_t i) { return name(i / parts); });
  }

 private:
  bool has_made_room() {
    auto* const jacobian = problem_.jacobian.target<ListedJacobian>();
    return run_.status() == odes::Status::invalid_input && jacobian != nullptr &&
           jacobian->make_room(problem_);
  }

  /// Starts again from the end of the last step.
  void resume() {
    if (options_.max_steps) *options_.max_steps -= run_.stats().accepted;
    earlier_work_ = stats();
    earlier_hits_ = events();
    const bool has_begun = earlier_work_.accepted > 0;
    if (has_begun) {
      const double t = run_.t();
      const bool forwards = problem_.t_end > t;
      std::erase_if(options_.save_at, [&](double time) { return forwards ? time < t : time > t; });
      options_.first_step.reset();
      problem_.t0 = t;
      problem_.y0.assign(run_.y().begin(), run_.y().end());
    }
    run_ = odes::Integrator<double>(problem_, method_, options_);
    if (has_begun) run_.set_state(problem_.y0);  // a DAE has drifted further than a start may
  }

  odes::Problem<double> problem_;
  odes::AnyMethod method_;
  odes::Options<double> options_;
  odes::Integrator<double> run_;
  odes::Stats earlier_work_;
  std::vector<odes::EventHit<double>> earlier_hits_;
  std::vector<double> least_, greatest_;  // of each entry of y
};

}  // namespace bindings
