#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <set>
#include <string>

#include "homework/io/processes/process.hpp"
#include "homework/tools/grade/protocol.hpp"

namespace homework::grading {

/// Puts calls to a program that speaks the protocol. After a call that ends the program or breaks a limit,
/// the next call starts it again.
class Conversation {
 public:
  /// `timeout` is in seconds for one call.
  Conversation(std::function<Launch()> launch, double timeout);
  ~Conversation();

  /// `arrays` is the number of results beside iflag.
  [[nodiscard]] Reply ask(const Call& call, std::size_t arrays);

  /// The library solvers that the program has said it called, by routine.
  [[nodiscard]] const std::set<std::pair<Routine, std::string>>& builtins() const { return builtins_; }

 private:
  class Running;

  std::function<Launch()> launch_;
  double timeout_;
  bool timed_out_ = false;
  std::unique_ptr<Running> running_;
  std::optional<Reply> failed_start_;
  std::set<std::pair<Routine, std::string>> builtins_;
};

}  // namespace homework::grading
