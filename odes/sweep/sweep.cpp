// Deals runs to threads, and hands back their results in order.
#include <atomic>
#include <chrono>
#include <condition_variable>
#include <deque>
#include <exception>
#include <mutex>
#include <thread>

#include <lufac/detail/cores.hpp>
#include <odes/sweep/lane_runs.hpp>

namespace odes {
namespace equations {
namespace {

/// Finished runs wait for those before them. No new run starts while they hold so many numbers or records.
constexpr std::size_t most_waiting_numbers = 1 << 20;
constexpr std::size_t most_waiting_records = 1 << 18;
constexpr std::chrono::milliseconds poll_interval{50};

/// Its events, and its rows in pieces that take about as much memory.
std::size_t records_of(const SweepRun& run) { return run.events.size() + run.rows.size() / 8; }

class Sweep {
 public:
  Sweep(const SweepTask& task, std::uint64_t count)
      : task_(task),
        count_(count),
        jobs_per_run_(task.options.nudge ? 2 : 1),
        uses_lanes_(LaneRuns::can_serve(task)) {
    const unsigned wanted = task.options.threads > 0 ? task.options.threads : lufac::detail::usable_cores();
    const std::uint64_t jobs = std::min<std::uint64_t>(count, 1 << 30) * jobs_per_run_;
    thread_count_ = std::min<std::size_t>(std::max(wanted, 1U), jobs);
    share_ = jobs == 0 ? 0 : (jobs + thread_count_ - 1) / thread_count_;
    const System& system = task.model.compiled().system;
    const std::size_t numbers =
        sizeof(SweepEntry) / sizeof(double) + system.states.size() + system.columns.size();
    window_size_ = std::max(most_waiting_numbers / numbers, 32 * thread_count_);
  }
  Sweep(const Sweep&) = delete;
  Sweep& operator=(const Sweep&) = delete;

  ~Sweep() {
    stop(nullptr);
    for (std::thread& thread : threads_) thread.join();
  }

  std::uint64_t run(const SweepValues& values, const std::function<void(SweepRun&&)>& on_run) {
    std::uint64_t delivered = 0;
    while (delivered < count_) {
      offer(values, delivered + std::min<std::uint64_t>(count_ - delivered, window_size_));
      while (threads_.size() < thread_count_) threads_.emplace_back([this] { work_or_stop(); });
      for (SweepRun& run : collect()) {
        on_run(std::move(run));
        ++delivered;
      }
      if (task_.options.poll && task_.options.poll() == Action::stop) break;
    }
    return delivered;
  }

 private:
  /// Makes jobs of the runs before `end`, a few at a time, so that the threads need not wait for them all.
  void offer(const SweepValues& values, std::uint64_t end) {
    while (offered_ < end) {
      std::vector<SweepRun> runs(std::min<std::uint64_t>(end - offered_, 256));
      for (SweepRun& run : runs) {
        run.values.resize(task_.model.compiled().open_values.size());
        values(run.number = offered_++, run.values);
      }
      const std::lock_guard lock(mutex_);
      for (SweepRun& run : runs) {
        SweepEntry& entry = window_.emplace_back(SweepEntry{std::move(run), {}, jobs_per_run_});
        for (int k = 0; k < jobs_per_run_; ++k) fresh_.push_back({&entry, k > 0});
        unfinished_ += jobs_per_run_;
      }
      has_work_.notify_all();
    }
  }

  [[nodiscard]] bool is_worth_collecting() const {
    return stopping_ || unfinished_ == 0 || 4 * newly_finished_ > window_size_ ||
           (waiting_records_ > most_waiting_records && window_.front().unfinished == 0);
  }

  /// The finished runs that no unfinished one precedes.
  std::vector<SweepRun> collect() {
    std::unique_lock lock(mutex_);
    has_results_.wait_for(lock, poll_interval, [this] { return is_worth_collecting(); });
    if (failure_) std::rethrow_exception(failure_);
    std::vector<SweepRun> runs;
    runs.reserve(newly_finished_);
    for (; !window_.empty() && window_.front().unfinished == 0; window_.pop_front()) {
      waiting_records_ -= records_of(window_.front().run);
      runs.push_back(std::move(window_.front().run));
    }
    newly_finished_ = 0;
    has_work_.notify_all();
    return runs;
  }

  void stop(const std::exception_ptr& failure) {
    const std::lock_guard lock(mutex_);
    if (!failure_) failure_ = failure;
    stopping_ = true;
    has_work_.notify_all();
    has_results_.notify_all();
  }

  void work_or_stop() {
    try {
      work();
    } catch (...) {
      stop(std::current_exception());
    }
  }

  [[nodiscard]] bool has_fresh_job() const {
    return !fresh_.empty() && (fresh_.front().is_repeat || waiting_records_ <= most_waiting_records);
  }

  static SweepJob take(std::deque<SweepJob>& queue) {
    const SweepJob job = queue.front();
    queue.pop_front();
    return job;
  }

  void work() {
    std::optional<LaneRuns> lanes;
    if (uses_lanes_) lanes.emplace(task_);
    std::vector<SweepJob> starting, finished, given_up;
    for (;;) {
      std::unique_lock lock(mutex_);
      hand_in(finished, given_up);
      const std::size_t busy = lanes ? lanes->busy() : 0;
      has_work_.wait(lock, [&] { return stopping_ || busy > 0 || !given_up_.empty() || has_fresh_job(); });
      if (stopping_) return;
      if (!lanes || !given_up_.empty()) {
        const SweepJob job = take(lanes ? given_up_ : fresh_);
        lock.unlock();
        if (integrate(job)) finished.push_back(job);
        continue;
      }
      starting.clear();
      while (busy + starting.size() < std::min(lanes->capacity(), share_) && has_fresh_job())
        starting.push_back(take(fresh_));
      lock.unlock();
      for (const SweepJob job : starting) {
        if (!lanes->start(job)) given_up.push_back(job);
      }
      if (given_up.empty()) lanes->advance(finished, given_up);
    }
  }

  /// With the lock held. Any thread may take a job that lanes have given up.
  void hand_in(std::vector<SweepJob>& finished, std::vector<SweepJob>& given_up) {
    for (const SweepJob job : finished) {
      SweepEntry& entry = *job.entry;
      --unfinished_;
      if (--entry.unfinished > 0) continue;
      task_.conclude(entry);
      waiting_records_ += records_of(entry.run);
      ++newly_finished_;
    }
    given_up_.insert(given_up_.end(), given_up.begin(), given_up.end());
    if (!given_up.empty()) has_work_.notify_all();
    if (!finished.empty() && is_worth_collecting()) has_results_.notify_one();
    finished.clear();
    given_up.clear();
  }

  /// Runs the job from its start in an Integrator. Returns false if the sweep has been stopped.
  bool integrate(SweepJob job) {
    Problem<double> problem = make_problem(task_.instance(job));
    problem.t_end = task_.end_of_run(problem.t_end);
    if (task_.options.offer_sparse != nullptr) task_.options.offer_sparse(problem, task_.model);
    task_.nudge(job, problem.y0);
    try {
      const simulation::Plan plan = task_.plan(job.is_repeat, problem.t_end, [&] {
        return job.is_stiff || simulation::survey(task_.facts, problem, problem.t_end).stiff;
      });
      Options<double> options = plan.options<double>();
      task_.ask_for_rows(job, problem.t0, problem.t_end, options);
      std::vector<double> peaks = problem.y0;
      options.observer = [&](const Step<double>& step) {
        for (std::size_t i = 0; i < peaks.size(); ++i)
          peaks[i] = std::max(std::abs(peaks[i]), std::abs(step.y()[i]));
        return stopping_ ? Action::stop : Action::proceed;
      };
      const Solution<double> solution = solve(problem, plan.method, options);
      task_.record_end(job, solution.outcome(),
                       {solution.t_final(), solution.y_final(), solution.y_final_reduced()});
      if (task_.keeps_events(job)) job.result().events = solution.events();
      if (!job.is_repeat) job.entry->peaks = std::move(peaks);
    } catch (const simulation::Refusal& refusal) {
      task_.record_end(job, refusal.outcome, {problem.t0, problem.y0, problem.y0});
    }
    return !stopping_;
  }

  const SweepTask& task_;
  std::uint64_t count_;
  int jobs_per_run_;
  bool uses_lanes_;
  std::size_t thread_count_;
  std::size_t share_;  // so that a few jobs are spread over the threads, and not over one thread's lanes
  std::size_t window_size_;
  std::uint64_t offered_ = 0;
  std::vector<std::thread> threads_;

  std::mutex mutex_;
  std::condition_variable has_work_, has_results_;
  std::deque<SweepEntry> window_;  // from the first run that has not been collected
  std::deque<SweepJob> fresh_, given_up_;
  std::size_t unfinished_ = 0, newly_finished_ = 0, waiting_records_ = 0;
  std::atomic<bool> stopping_ = false;
  std::exception_ptr failure_;
};

}  // namespace
}  // namespace equations

std::uint64_t sweep(const Equations& model, std::uint64_t count, const SweepValues& values,
                    const std::function<void(SweepRun&&)>& on_run, const SweepOptions& options) {
  const equations::SweepTask task(model, options);
  return equations::Sweep(task, count).run(values, on_run);
}

std::vector<SweepRun> sweep(const Equations& model, std::span<const double> table,
                            const SweepOptions& options) {
  const std::size_t width = model.compiled().open_values.size();
  if (width == 0 || table.size() % width != 0)
    throw std::invalid_argument("sweep: parse the model with open names, and give each run a value for each");
  std::vector<SweepRun> runs;
  runs.reserve(table.size() / width);
  sweep(
      model, table.size() / width,
      [&](std::uint64_t number, std::span<double> values) {
        std::copy_n(&table[number * width], width, values.begin());
      },
      [&](SweepRun&& run) { runs.push_back(std::move(run)); }, options);
  return runs;
}

}  // namespace odes
