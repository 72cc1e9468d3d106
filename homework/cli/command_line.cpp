#include "homework/cli/command_line.hpp"

#include <algorithm>
#include <string>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <fmt/format.h>

namespace homework {
namespace {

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
    const std::string choices = fmt::format("{}", fmt::join(option.choices, "|"));
    parser.add_option(option.name, CLI::callback_t{}, help)
        ->type_name(choices.empty() ? option.placeholder : choices)
        ->required(option.required);
  }
}

Arguments collect(const CLI::App& parser, const Command& command) {
  Arguments arguments(command.options);
  for (const Option& option : command.options) {
    const std::vector<std::string>& results = parser.get_option(option.name)->results();
    if (results.empty()) continue;
    if (results.size() > 1 && !option.placeholder.empty()) {
      throw UsageError(fmt::format("{} is given more than once", option.name));
    }
    if (!option.choices.empty() &&
        std::count(option.choices.begin(), option.choices.end(), results[0]) == 0) {
      throw UsageError(fmt::format("{} must be one of {}, not '{}'", option.name,
                                   fmt::join(option.choices, ", "), results[0]));
    }
    arguments.set(option.name, results[0]);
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
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {
    app.exit(request);
    return ExitCode::done;
  } catch (const CLI::ParseError& error) {
    throw UsageError(error.what());
  }

  const auto chosen = std::find_if(commands.begin(), commands.end(),
                                   [&](const Command& command) { return app.got_subcommand(command.name); });
  std::vector<std::string> extras = app.remaining(true);
  std::erase(extras, "--");
  if (chosen == commands.end()) {
    throw UsageError(extras.empty() ? "no command given; see 'pendula --help'"
                                    : fmt::format("unknown command '{}'; see 'pendula --help'", extras[0]));
  }
  if (!extras.empty()) {
    throw UsageError(fmt::format("unknown option or extra argument '{}'; see 'pendula {} --help'", extras[0],
                                 chosen->name));
  }
  return chosen->run(collect(*app.get_subcommand(chosen->name), *chosen));
}

}  // namespace homework
