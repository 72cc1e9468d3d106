#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include <odes/detail/dense_path.hpp>
#include <odes/detail/outcome.hpp>
#include <odes/real.hpp>
#include <odes/status.hpp>

namespace odes {

/// One firing of an event, with the state before its action. `which` counts through options.events, and then
/// through problem.events.
template <Real T>
struct EventHit {
  std::size_t which;
  T t;
  std::vector<T> y;
};

namespace detail {

/// What a run leaves behind.
template <Real T>
struct Record {
  Outcome outcome;
  Stats stats;
  T t_final = 0;
  std::vector<T> y_final;
  std::vector<T> y_final_reduced;
  std::vector<T> times;
  std::vector<T> rows;
  std::vector<T> reduced_rows;  // empty if nothing is periodic
  std::vector<EventHit<T>> events;
  DensePath<T> path;
};

}  // namespace detail

/// The result of odes::solve. After a failure it holds the path up to t_final().
template <Real T>
class [[nodiscard]] Solution {
 public:
  explicit Solution(detail::Record<T> record)
      : record_(std::move(record)), message_(record_.outcome.message()) {}

  /// Whether the status is success or stopped. If so, every state here is finite.
  [[nodiscard]] bool ok() const { return record_.outcome.ok(); }
  [[nodiscard]] Status status() const { return record_.outcome.status; }
  /// For a failure: the cause, the time, and what to try.
  [[nodiscard]] const std::string& message() const { return message_; }
  /// The parts of the message: what happened and when, what to try, and the kind of that advice.
  [[nodiscard]] const std::string& cause() const { return record_.outcome.cause; }
  [[nodiscard]] const std::string& advice() const { return record_.outcome.advice; }
  [[nodiscard]] Remedy remedy() const { return record_.outcome.remedy; }
  /// The place in y that a failure concerns, and the line of a model's text, from 1, if they are known.
  [[nodiscard]] std::optional<std::size_t> variable() const { return record_.outcome.variable; }
  [[nodiscard]] std::size_t line() const { return record_.outcome.line; }
  /// All of those together, for the library's own use.
  [[nodiscard]] const detail::Outcome& outcome() const { return record_.outcome; }
  [[nodiscard]] const Stats& stats() const { return record_.stats; }

  /// The saved rows. k past the last one throws std::out_of_range.
  [[nodiscard]] std::size_t size() const { return record_.times.size(); }
  [[nodiscard]] T t(std::size_t k) const { return record_.times.at(k); }
  [[nodiscard]] std::span<const T> y(std::size_t k) const { return row(record_.rows, k); }
  /// y(k) less whole periods; see Step::y_reduced.
  [[nodiscard]] std::span<const T> y_reduced(std::size_t k) const {
    return record_.reduced_rows.empty() ? y(k) : row(record_.reduced_rows, k);
  }
  /// All the rows at once, as one block: variable i of row k is rows()[k * y_final().size() + i].
  [[nodiscard]] std::span<const T> times() const { return record_.times; }
  [[nodiscard]] std::span<const T> rows() const { return record_.rows; }

  /// Where the run ended, whether or not a row is saved there.
  [[nodiscard]] T t_final() const { return record_.t_final; }
  [[nodiscard]] std::span<const T> y_final() const { return record_.y_final; }
  [[nodiscard]] std::span<const T> y_final_reduced() const { return record_.y_final_reduced; }

  /// The state at any time of the path. Throws std::out_of_range off the path or without options.dense.
  [[nodiscard]] std::vector<T> at(const T& t) const { return record_.path.at(t); }

  /// In the order of the run.
  [[nodiscard]] const std::vector<EventHit<T>>& events() const { return record_.events; }

 private:
  [[nodiscard]] std::span<const T> row(const std::vector<T>& rows, std::size_t k) const {
    if (k >= size()) throw std::out_of_range("Solution: there is no such row");
    const std::size_t n = record_.y_final.size();
    return {rows.data() + k * n, n};
  }

  detail::Record<T> record_;
  std::string message_;
};

}  // namespace odes
