#pragma once

#include <exception>
#include <functional>
#include <string>
#include <string_view>
#include <thread>
#include <vector>

#include <sys/types.h>

namespace homework {

using ByteSink = std::function<void(std::string_view)>;

/// Another program used as a filter, with no shell between. Its output comes back through a pipe, so it is
/// never told a file name, and a full disk is seen by us. Failures throw EnvironmentError.
class Process {
 public:
  /// `package` is what to install if words[0] is missing. `sink` is called on another thread.
  Process(std::vector<std::string> words, std::string_view package, ByteSink sink);
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  /// The descriptor of its standard input.
  [[nodiscard]] int input() const { return input_; }
  void write(std::string_view bytes) const;

  /// Ends its input and waits for it to succeed.
  void finish();

 private:
  int wait();

  std::string name_;
  pid_t id_ = -1;
  int input_ = -1;
  std::string complaints_;
  std::exception_ptr sink_error_;
  std::thread output_reader_;
  std::thread error_reader_;
};

}  // namespace homework
