#pragma once

#include <span>
#include <string>
#include <string_view>

#include "homework/io/output/value.hpp"

namespace homework {

/// What a command has to say on standard output: text for people, or one JSON object.
class Printout {
 public:
  /// Text for people only, with its own line ends.
  void say(std::string_view text) { text_ += text; }
  /// A field for JSON only.
  void set(std::string key, Value value) { fields_.push_back({std::move(key), std::move(value)}); }
  /// Both: a field, unless `key` is empty, and an aligned line, unless the value is NaN.
  void add(std::string key, std::string_view label, Value value, std::string_view unit = "");

  [[nodiscard]] const Fields& fields() const { return fields_; }
  void print(bool json) const;

 private:
  std::string text_;
  Fields fields_;
};

/// With a blank for each control character, for text that quotes what somebody typed.
[[nodiscard]] std::string in_one_line(std::string text);

/// The first dozen with commas between, and "..." for any more.
[[nodiscard]] std::string abridged(std::span<const std::string> items);

/// On standard error.
void print_note(std::string_view note);
/// On standard error, in one line.
void print_error(const std::string& message);

}  // namespace homework
