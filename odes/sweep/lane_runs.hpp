// Runs that share the SIMD lanes of one thread.
//
// A lane takes plain Taylor steps. A step that may hold an event or a switch is shown to the time loop's own
// Lookout and EventFinder. A run that meets anything worse, such as stiffness or a failure, is given up, for
// an Integrator to make from its start. So a lane never explains a failure.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include <odes/sweep/job.hpp>
#include <odes/sweep/lane_rules.hpp>

namespace odes::equations {

class LaneRuns {
 public:
  [[nodiscard]] static bool can_serve(const SweepTask& task);

  explicit LaneRuns(const SweepTask& task);
  LaneRuns(const LaneRuns&) = delete;
  LaneRuns& operator=(const LaneRuns&) = delete;
  ~LaneRuns();

  [[nodiscard]] std::size_t capacity() const { return lane_packs * kernel_.width; }
  [[nodiscard]] std::size_t busy() const;

  /// Puts the job in a free lane. Returns false if it is not fit for one.
  bool start(SweepJob job);
  /// Steps until a run has ended or been given up, or for some hundred steps.
  void advance(std::vector<SweepJob>& finished, std::vector<SweepJob>& given_up);

 private:
  struct Lane;
  class Events;
  enum class Fate { goes_on, at_end, stopped, given_up };

  void lay_out_rows();

  double& cell(std::size_t lane, std::size_t row) {
    return memory_[((lane >> log2_width_) * job_.rows.all + row) * kernel_.width +
                   (lane & (kernel_.width - 1))];
  }
  void write(std::size_t lane, std::size_t first_row, std::span<const double> values);
  void write(std::size_t lane, const detail::Point<double>& point);
  void read(std::size_t lane, std::size_t y_row, detail::Point<double>& point);
  void read_series(std::size_t lane);
  /// Returns whether that more than doubles it.
  bool raise_size(std::size_t lane, std::size_t i, double size);
  void choose_branches(std::size_t lane, const detail::Point<double>& point);

  Fate follow_up(std::size_t lane, LaneNews news);
  /// Returns false if the rows cannot be had.
  bool start_rows(std::size_t lane, double t_end);
  [[nodiscard]] bool is_row_due(std::size_t lane);
  /// Makes the lane's last step the current one of its Events. Returns false if it is not finite.
  bool replay_step(std::size_t lane, bool is_for_events);
  Fate find_events(std::size_t lane);
  bool allow_for_noise(std::size_t lane);
  /// The next step is no longer than `longest`.
  void take_step_back(std::size_t lane, double longest);
  bool is_hopeless(std::size_t lane);
  void record_end(std::size_t lane, Status status);

  const SweepTask& task_;
  const CompiledModel& model_;
  const Recurrences& rules_;
  LaneStepKernel kernel_;
  int log2_width_;
  Program screen_;
  std::vector<std::uint8_t> is_angle_;
  std::vector<std::size_t> families_;
  detail::AlignedVector<double> memory_;
  std::optional<LaneRules> lane_rules_;
  LaneStepJob job_{};

  /// The options of the last run and of the last repeat, with the t_end for which they were planned.
  std::array<std::pair<double, std::optional<Options<double>>>, 2> plans_{};

  std::vector<Lane> lanes_;
  /// A bit for each lane. The `watched` show their next step to the events, whatever its bounds say.
  std::uint32_t busy_ = 0, changed_ = 0, watched_ = 0;
  std::uint64_t steps_ = 0;

  // Workspace for one lane.
  std::optional<detail::CompensatedSum<double>> sum_;
  detail::Point<double> point_;
  detail::FirstSizes<double> first_sizes_;
  std::vector<double> sizes_;
  detail::Expansion<double> series_;
};

}  // namespace odes::equations
