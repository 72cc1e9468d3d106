#pragma once

#include <cstddef>
#include <future>
#include <memory>
#include <optional>
#include <vector>

#include <odes/simulation/course.hpp>
#include <odes/simulation/judge.hpp>
#include <odes/simulation/newborn.hpp>
#include <odes/simulation/plan.hpp>

namespace odes::simulation {

struct Checkpoint {
  double t;
  std::vector<double> state;
};

/// A second run of the same model, by Plan::reference.
class Companion {
 public:
  virtual ~Companion() = default;
  /// Moves its state by a little more than rounding. Whole turns that it drops are added to `turned`.
  /// The judge knows the variables' sizes. One nudge may stand for several, with a `strength` above 1.
  virtual void nudge(std::vector<double>& turned, const Judge& judge, double strength) = 0;
  /// Shows each step on the way. Returns where it then stands, which is sooner if an event has ended it, and
  /// nothing if it has failed.
  virtual std::optional<Checkpoint> advance_to(double t, const Observer& observer) = 0;
};

/// Estimates how long a run stays true, from a companion that follows it until they part.
///
/// Against a cruder run the companion is the truth. Against a run as good as itself, its nudges make it the
/// one that errs more, and the estimate is somewhat early.
///
/// The companion goes in legs, with a nudge before each. Those of a long smooth run grow, and go on another
/// core.
class HorizonWatch {
 public:
  HorizonWatch(const Model& model, const Request& request, const Plan& plan,
               std::unique_ptr<Companion> companion, State start);

  /// Call it with each step of the main run, and then with its end.
  void add(const Step<double>& step);
  [[nodiscard]] double finish(double t_final, State final_state);
  /// As far as is known yet.
  [[nodiscard]] bool has_parted() const { return parted_; }

 private:
  struct Leg {
    std::vector<Checkpoint> checkpoints{};
    std::size_t steps = 0;
    /// If not 0, it has only one checkpoint in so many steps, and so is held to a part of the usual gap.
    std::size_t stride = 0;
  };

  [[nodiscard]] bool is_long_run() const;
  [[nodiscard]] bool is_leg_full() const;
  void add_rows(const Step<double>& step, std::vector<double>& times);
  void add_checkpoints(const Step<double>& step);
  void start_leg();
  void await_leg();
  /// Takes the companion past the checkpoints, and returns whether it agreed with them all.
  bool run_leg(const Leg& leg, double strength);
  /// Beside a jump, a disagreement is held against no variable.
  bool agrees(const Checkpoint& checkpoint, std::vector<double> truth, bool is_beside_jump);
  void add_outputs(double t, std::vector<double>& values);

  /// Within this from a jump, a row may show either side.
  [[nodiscard]] double blur(double t) const;

  const Request& request_;
  Course course_;
  bool to_rounding_;
  bool may_jump_;
  double spacing_;
  std::size_t least_per_step_;
  bool is_worth_a_thread_;
  Leg next_leg_;
  std::size_t steps_ = 0;
  /// The widest gap is noted each time that the steps have doubled.
  std::size_t noted_steps_ = 0;
  double noted_gap_ = 0, older_gap_ = 0;
  double next_elapsed_ = 0;
  std::size_t next_row_ = 0;
  bool parted_ = false;
  /// The end of the last step, before any jump there.
  Checkpoint last_end_{};

  // These belong to the leg that is under way.
  std::unique_ptr<Companion> companion_;
  Judge judge_;
  std::vector<Newborn> newborns_;
  /// Empty if the model has no output.
  Equations::Formulas<double> outputs_;
  std::vector<double> turned_;
  double horizon_;
  double widest_gap_ = 0;
  std::size_t stride_ = 0;
  std::future<bool> leg_;  // last, so that it ends before what it uses
};

/// A nudge of so many times the last digit is safely more than a rounding error.
inline constexpr int least_push = 16;

/// The size and sign of each companion's nudges. `has_guard_bits` if the number type works with more than the
/// digits.
[[nodiscard]] std::vector<int> companion_pushes(const Model& model, const Plan& plan, const Plan& reference,
                                                bool has_guard_bits);

/// For Result::horizon_advice.
[[nodiscard]] std::string horizon_advice(const Request& request, const Plan& plan);

}  // namespace odes::simulation
