// How a command describes itself. Only command_line.cpp sees the parser, whose header is slow to compile.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include <odes/simulation/number.hpp>

#include "homework/errors.hpp"

namespace homework {

struct Option {
  /// "--step" for an option, "A" for a positional argument.
  std::string name;
  /// What stands for the value in --help, such as "SECONDS". Empty for a switch.
  std::string placeholder;
  /// With the unit, if there is one.
  std::string help;
  /// The value when the option is left out. Empty if there is none.
  std::string fallback{};
  /// If not empty, the only values allowed.
  std::vector<std::string> choices{};
  bool required = false;
  /// Whether it may be given several times.
  bool repeats = false;
  /// If not empty, the value may be left out, and is then this.
  std::string bare{};
  /// Whether several values may follow one mention of it.
  bool takes_several = false;
};

[[nodiscard]] inline Option file_argument(std::string name, std::string help) {
  return {.name = std::move(name), .placeholder = "FILE", .help = std::move(help), .required = true};
}

[[nodiscard]] inline Option repeated(const char* name, const char* placeholder, const char* help,
                                     bool required = false) {
  return {.name = name, .placeholder = placeholder, .help = help, .required = required, .repeats = true};
}

[[nodiscard]] inline std::vector<Option> operator+(std::vector<Option> first,
                                                   const std::vector<Option>& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

/// `text` as a finite number, which may use pi. The UsageError names `option`.
[[nodiscard]] odes::simulation::Number exact_number(std::string_view option, std::string_view text);
[[nodiscard]] std::uint64_t parse_integer(std::string_view option, std::string_view text, std::uint64_t least,
                                          std::uint64_t most);

/// The values of a command's options as the user typed them. Conversions throw UsageError.
class Arguments {
 public:
  /// Nothing given: every option has its fallback.
  explicit Arguments(const std::vector<Option>& options);
  void set(const std::string& name, std::string text) { values_.at(name).all.push_back(std::move(text)); }

  /// Whether the command has the option at all.
  [[nodiscard]] bool offers(std::string_view name) const { return values_.contains(name); }
  /// Whether the user typed the option or switch.
  [[nodiscard]] bool given(std::string_view name) const { return !all(name).empty(); }
  [[nodiscard]] const std::string& text(std::string_view name) const {
    return given(name) ? all(name).back() : value(name).fallback;
  }
  /// Each value of an option that repeats.
  [[nodiscard]] const std::vector<std::string>& all(std::string_view name) const { return value(name).all; }
  /// A finite number.
  [[nodiscard]] double number(std::string_view name) const { return exact(name).value(); }
  [[nodiscard]] odes::simulation::Number exact(std::string_view name) const {
    return exact_number(name, text(name));
  }
  [[nodiscard]] double positive(std::string_view name) const;
  [[nodiscard]] std::uint64_t integer(std::string_view name, std::uint64_t least, std::uint64_t most) const {
    return parse_integer(name, text(name), least, most);
  }
  /// The items of a comma-separated list, without surrounding blanks.
  [[nodiscard]] std::vector<std::string> list(std::string_view name) const;

 private:
  struct Value {
    std::string fallback;
    std::vector<std::string> all{};
  };

  [[nodiscard]] const Value& value(std::string_view name) const;

  std::map<std::string, Value, std::less<>> values_;
};

struct Command {
  std::string name;
  std::string summary;
  /// A whole command line, shown by --help.
  std::string example;
  std::vector<Option> options;
  std::function<ExitCode(const Arguments&)> run;
};

/// Runs the command that the words name, or prints help. Throws UsageError if they name none.
ExitCode run_command_line(const std::vector<Command>& commands, int argc, const char* const* argv);

/// Between the commas, but q[2, 1] is the one item q[2,1].
[[nodiscard]] std::vector<std::string> list_items(std::string_view list);

}  // namespace homework
