// How a run ends, as fields and in words.
#pragma once

#include <cstddef>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>

#include <odes/real.hpp>
#include <odes/status.hpp>
#include <odes/terms.hpp>

namespace odes::detail {

struct Outcome {
  Status status = Status::success;
  /// What happened, and when.
  std::string cause{};
  Remedy remedy = Remedy::none;
  /// What to try, in the caller's Terms.
  std::string advice{};
  /// The line of a model's text, from 1, and the place in y that a failure concerns, where they are known.
  std::size_t line = 0;
  std::optional<std::size_t> variable{};
  /// What else the caller should know, such as a repair of the start.
  std::string note{};

  [[nodiscard]] bool ok() const { return status == Status::success || status == Status::stopped; }
  [[nodiscard]] std::string message() const;
};

/// A number for a message.
[[nodiscard]] std::string show(double x, int digits = 10);

template <Real T>
std::string show(const T& x) {
  return show(static_cast<double>(x), 10);
}

/// The pieces, one after another.
[[nodiscard]] std::string words(std::initializer_list<std::string_view> pieces);
/// A piece of advice about one of the Terms. Empty if the caller lacks that setting.
[[nodiscard]] std::string suggest(std::string_view before, std::string_view term,
                                  std::string_view after = "");
/// Those that are not empty, with this between them.
[[nodiscard]] std::string listed(std::initializer_list<std::string_view> items, std::string_view between);
[[nodiscard]] inline std::string either(std::initializer_list<std::string_view> alternatives) {
  return listed(alternatives, ", or ");
}

/// Explains why the run could not get past time t.
[[nodiscard]] Outcome stepping_failure(Status status, double t, bool fixed_step, const Terms& terms);

/// Refuses the input.
[[nodiscard]] Outcome refusal(std::string cause, std::string advice = "");

[[nodiscard]] Outcome pole(double t);

/// The run ends because `what` happens again and again near time t.
[[nodiscard]] Outcome chattering(const std::string& what, double t, std::size_t line = 0);

}  // namespace odes::detail
