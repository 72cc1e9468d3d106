#include <algorithm>
#include <string>

#include <CLI/CLI.hpp>
#include <boost/algorithm/string/replace.hpp>
#include <fmt/format.h>

#include "homework/commands/options/command.hpp"
#include "homework/io/output/printout.hpp"

namespace homework {
namespace {

/// Newer releases of CLI11 take "[[11]]" for their escape of "[1]", so they are shown this for "[[".
constexpr const char* parted_brackets = "[\x1F[";

void describe(CLI::App& app, const Command& command) {
  CLI::App& parser = *app.add_subcommand(command.name, command.summary);
  parser.footer("Example:\n  " + command.example);
  for (const Option& option : command.options) {
    const std::string help =
        option.fallback.empty() ? option.help : fmt::format("{} [default: {}]", option.help, option.fallback);
    if (option.placeholder.empty()) {
      parser.add_flag(option.name, help)->disable_flag_override();
      continue;
    }
    CLI::Option* const added =
        parser.add_option(option.name, CLI::callback_t([](const auto&) { return true; }), help);
    added->type_name(option.placeholder)->required(option.required);
    if (option.repeats)
      added->expected(1, -1)->allow_extra_args(added->get_positional() || option.takes_several)->take_all();
    if (!option.choices.empty()) added->check(CLI::IsMember(option.choices));
    if (!option.bare.empty()) added->expected(0, 1)->default_str(option.bare);
  }
}

Arguments collect(const CLI::App& parser, const Command& command) {
  Arguments arguments(command.options);
  for (const Option& option : command.options) {
    for (const std::string& result : parser.get_option(option.name)->results())
      arguments.set(option.name, boost::replace_all_copy(result, parted_brackets, "[["));
  }
  return arguments;
}

}  // namespace

ExitCode run_command_line(const std::vector<Command>& commands, int argc, const char* const* argv) {
  CLI::App app("Pendula: LU factorization, ODE and DAE solvers, and the double pendulum.", "pendula");
  app.set_version_flag("--version", "pendula " PENDULA_VERSION);
  app.footer("'pendula COMMAND --help' gives a command's options, units, defaults and an example.");
  app.require_subcommand(0, 1);
  app.allow_extras();  // they are reported below, in the order typed
  for (const Command& command : commands) describe(app, command);

  try {
    std::vector<std::string> words(argv + 1, argv + argc);
    for (std::string& word : words) boost::replace_all(word, "[[", parted_brackets);
    app.parse(std::vector(words.rbegin(), words.rend()));
  } catch (const CLI::Success& request) {
    app.exit(request);
    return ExitCode::done;
  } catch (const CLI::ParseError& error) {
    throw UsageError(error.what());
  }

  const auto chosen = std::ranges::find_if(commands, [&](auto& one) { return app.got_subcommand(one.name); });
  std::vector<std::string> extras = app.remaining(true);
  std::erase(extras, "--");
  if (chosen == commands.end()) {
    throw UsageError(extras.empty() ? "no command given; see 'pendula --help'"
                                    : fmt::format("unknown command '{}'; see 'pendula --help'", extras[0]));
  }
  if (!extras.empty())
    refuse("unknown option or extra argument '{}'; see 'pendula {} --help'", extras[0], chosen->name);
  const CLI::App& parser = *app.get_subcommand(chosen->name);
  try {
    return chosen->run(collect(parser, *chosen));
  } catch (const NumericalFailure& failure) {
    Printout printout;
    printout.set("status", failure.status);
    printout.set("message", failure.what());
    const CLI::Option* const json = parser.get_option_no_throw("--json");
    printout.print(json != nullptr && !json->empty());
    throw;
  }
}

}  // namespace homework
