#pragma once

#include <cstddef>
#include <future>
#include <memory>
#include <optional>
#include <vector>

#include "homework/simulation/plan.hpp"

namespace homework {

/// What the horizon holds the judged variables to.
inline constexpr double horizon_bound = 1e-3;

/// Measures differences between two states as the horizon does.
class Judge {
 public:
  explicit Judge(const Model& model) : variables_(model.variables), scales_(model.variables.size(), 1) {}

  /// The largest over the judged variables. Call it in the order of time, as sizes count from their largest
  /// so far.
  double difference(State truth, State other);

 private:
  std::vector<Variable> variables_;
  std::vector<double> scales_;
};

struct Checkpoint {
  double t;
  std::vector<double> state;
};

/// A second run of the same model, by Plan::reference.
class Companion {
 public:
  virtual ~Companion() = default;
  /// Moves its state by a little more than rounding. Whole turns that it drops are added to `turned`.
  virtual void nudge(std::vector<double>& turned) = 0;
  /// Shows each step on the way. Returns where it then stands, which is sooner if an event has ended it, and
  /// nothing if it has failed.
  virtual std::optional<Checkpoint> advance_to(double t, const Observer& observer) = 0;
};

/// Estimates how long a run stays true, from a companion that follows it until they part.
///
/// Against a cruder run the companion is the truth. Against a run as good as itself, its nudges make it the
/// one that errs more, and the estimate is somewhat early.
class HorizonWatch {
 public:
  HorizonWatch(const Model& model, const Request& request, const Plan& plan,
               std::unique_ptr<Companion> companion);

  /// Call it with each step of the main run, and then with its end.
  void add(const Step& step);
  [[nodiscard]] double finish(double t_final, State final_state);
  /// As far as is known yet.
  [[nodiscard]] bool has_parted() const { return parted_; }

 private:
  void add_rows(const Step& step, std::vector<double>& times);
  void start_leg();
  void await_leg();
  /// Takes the companion past the checkpoints, and returns whether it agreed with them all.
  bool run_leg(const std::vector<Checkpoint>& checkpoints);
  bool agrees(const Checkpoint& checkpoint, std::vector<double> truth);

  const Request& request_;
  bool to_rounding_;
  bool may_jump_;
  double spacing_;
  std::size_t least_per_step_;
  std::launch policy_;
  std::vector<Checkpoint> checkpoints_;
  double next_time_ = 0;
  std::size_t next_row_ = 0;
  bool parted_ = false;
  /// The end of the last step, before any jump there.
  Checkpoint last_end_{};

  // These belong to the leg that is under way.
  std::unique_ptr<Companion> companion_;
  Judge judge_;
  std::vector<double> turned_;
  double horizon_ = 0;
  std::future<bool> leg_;  // last, so that it ends before what it uses
};

/// The factor on the nudges of each companion. Chaos leaves only one direction of error, so a run that errs
/// as much as its companion may err alike. Two that are nudged opposite ways make that very unlikely.
[[nodiscard]] std::vector<int> companion_pushes(const Model& model, const Request& request,
                                                const Plan& reference);

}  // namespace homework
