#include <cstdio>

#include <boost/algorithm/string/erase.hpp>

#include "homework/assignment/report.hpp"
#include "homework/commands/commands.hpp"
#include "homework/commands/options/simulation_options.hpp"
#include "homework/io/output/atomic_file.hpp"

namespace homework {
namespace {

ExitCode execute_homework(const Arguments& arguments) {
  const DoublePendulum pendulum = read_double_pendulum(arguments);
  const Output output = read_output(arguments);
  const Request common{.budget = read_budget(arguments),
                       .terms = option_terms,
                       .advice =
                           "this pendulum is too quick for the assignment's span: give a slower --y0, longer "
                           "rods or a heavier --m1",
                       .progress = show_progress};

  const assignment::Runs runs(pendulum, common, !arguments.given("--assignment-only"), output);
  runs.summary().print(output.json);
  if (!output.plot) {
    output.note_outdated_report("--out");
    return ExitCode::done;
  }
  std::string options;
  for (const Option& option : double_pendulum_options())
    options += (options.empty() ? "" : " ") + option.name + " " +
               boost::erase_all_copy(arguments.text(option.name), " ");
  write_file(output.file("report.html"),
             assignment::report(runs, arguments.text("--author"), options, output));
  std::fprintf(stderr, "The report is %s\n", output.file("report.html").c_str());
  return ExitCode::done;
}

}  // namespace

Command homework_command() {
  const std::vector<Option> own{
      {"--author", "NAME", "Your name, for the head of the report"},
      {"--assignment-only", "", "Leave out what the assignment does not ask for"},
      {"--budget", "SECONDS", "Time allowed for raising the precision until the orbit is true to t = 60",
       "20"},
      grey_option()};
  return {"homework", "Do the whole assignment: every figure, the data, and report.html",
          "pendula homework --l1 1 --m2 0.5 --author \"A. Student\" --assignment-only --out hand-in",
          double_pendulum_options() + own + output_options(), execute_homework};
}

}  // namespace homework
