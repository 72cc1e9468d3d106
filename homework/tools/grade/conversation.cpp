#include "homework/tools/grade/conversation.hpp"

#include <algorithm>
#include <chrono>
#include <condition_variable>
#include <deque>
#include <mutex>
#include <variant>

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/wait.h>

#include "homework/tools/grade/submission.hpp"

namespace homework::grading {
namespace {

using Clock = std::chrono::steady_clock;
using Kind = Reply::Kind;

constexpr std::string_view marker = "@pendula ";
constexpr std::size_t most_output = 20'000'000;
constexpr std::size_t longest_message = 400;
constexpr std::size_t most_builtins = 10;
/// For an interpreter to start on a busy machine, or for the grader's own command to compile.
constexpr double seconds_to_start = 60;

Reply failure(Kind kind, std::string_view message) {
  return {.kind = kind, .message = printable(message.substr(0, longest_message))};
}

}  // namespace

/// One run of the program.
class Conversation::Running {
 public:
  explicit Running(Launch launch) {
    launch.output = [this](std::string_view bytes) { hear(bytes, true); };
    launch.errors = [this](std::string_view bytes) { hear(bytes, false); };
    process_ = std::make_unique<Process>(launch);
    ::fcntl(process_->input(), F_SETFL, O_NONBLOCK);  // a program that never reads must not hold us up
  }

  /// Starts the clock and the count of output anew.
  void send(std::string_view request, double seconds) {
    {
      const std::scoped_lock lock(mutex_);
      heard_ = 0;
      complaints_.clear();
    }
    allow(seconds);
    process_->write(request);
  }

  void allow(double seconds) {
    seconds_ = seconds;
    start_ = Clock::now();
  }

  /// The next marked line without its marker, or why there is none.
  std::variant<std::string, Reply> next_line() {
    for (;;) {
      if (!status_ && has_exited()) status_ = process_->wait();
      std::unique_lock lock(mutex_);
      if (heard_ > most_output)
        return failure(Kind::too_much_output,
                       fmt::format("more than {} MB of output", most_output / 1'000'000));
      if (!lines_.empty()) {
        std::string line = std::move(lines_.front());
        lines_.pop_front();
        return line;
      }
      if (status_) return ending(*status_);
      if (std::chrono::duration<double>(Clock::now() - start_).count() > seconds_)
        return failure(Kind::out_of_time, fmt::format("no answer in {:g} s", seconds_));
      arrived_.wait_for(lock, std::chrono::milliseconds(10));
    }
  }

 private:
  [[nodiscard]] bool has_exited() const {
    siginfo_t info{};
    return ::waitid(P_PID, static_cast<id_t>(process_->id()), &info, WEXITED | WNOHANG | WNOWAIT) != 0 ||
           info.si_pid != 0;
  }

  [[nodiscard]] Reply ending(int status) const {
    // As a shell gives it, and as bubblewrap does.
    const int code = WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
    return failure(Kind::ended, fmt::format("the program ended with status {}{}{}", code,
                                            complaints_.empty() ? "" : ": ", complaints_));
  }

  void hear(std::string_view bytes, bool is_output) {
    const std::scoped_lock lock(mutex_);
    heard_ += bytes.size();
    if (heard_ > most_output) return;
    if (!is_output) {
      complaints_ += bytes.substr(0, longest_message - complaints_.size());
      return;
    }
    for (std::size_t end = 0; (end = bytes.find('\n')) != std::string_view::npos;
         bytes.remove_prefix(end + 1)) {
      partial_ += bytes.substr(0, end);
      if (const std::size_t at = partial_.find(marker); at != std::string::npos) {
        lines_.push_back(partial_.substr(at + marker.size()));
        arrived_.notify_one();
      }
      partial_.clear();
    }
    partial_ += bytes;
  }

  std::mutex mutex_;
  std::condition_variable arrived_;
  std::deque<std::string> lines_;
  std::string partial_;
  std::string complaints_;
  std::size_t heard_ = 0;
  double seconds_ = 0;
  Clock::time_point start_;
  std::optional<int> status_;
  std::unique_ptr<Process> process_;  // last, so that its threads end before the rest goes
};

Conversation::Conversation(std::function<Launch()> launch, double timeout)
    : launch_(std::move(launch)), timeout_(timeout) {}

Conversation::~Conversation() = default;

Reply Conversation::ask(const Call& call, std::size_t arrays) {
  if (failed_start_) return *failed_start_;
  if (!running_) {
    running_ = std::make_unique<Running>(launch_());
    running_->allow(std::max(seconds_to_start, timeout_));
    if (const auto greeting = running_->next_line();
        const Reply* const lost = std::get_if<Reply>(&greeting)) {
      running_.reset();
      return failed_start_.emplace(failure(Kind::not_started, lost->message));
    }
  }
  // One endless loop may touch many cases, and the grader should not wait in full for each.
  running_->send(request_line(call), timed_out_ ? std::clamp(1.0, timeout_ / 5, timeout_) : timeout_);
  for (;;) {
    const auto heard = running_->next_line();
    if (const Reply* const lost = std::get_if<Reply>(&heard)) {
      timed_out_ |= lost->kind == Kind::out_of_time;
      running_.reset();
      return *lost;
    }
    const auto& line = std::get<std::string>(heard);
    const std::string word = line.substr(0, line.find(' '));
    const std::string rest = line.substr(std::min(line.size(), word.size() + 1));
    if (word == "error") return failure(Kind::error, rest);
    if (word == "missing") return failure(Kind::missing, rest);
    if (word == "unjudged") return failure(Kind::unjudged, rest);
    if (word == "builtin") {
      if (builtins_.size() < most_builtins)
        builtins_.emplace(call.routine, failure(Kind::error, rest).message);
      continue;
    }
    const std::optional<Reply> reply = word == "returned" ? parse_results(arrays, rest) : std::nullopt;
    return reply ? *reply : failure(Kind::error, "an answer that does not follow the protocol: " + line);
  }
}

}  // namespace homework::grading
