#include "homework/commands/homework.hpp"

#include <cstdio>

#include <fmt/format.h>

#include "homework/assignment/runs.hpp"
#include "homework/assignment/sections.hpp"
#include "homework/commands/double_pendulum.hpp"
#include "homework/output/atomic_file.hpp"

namespace homework::assignment {
namespace {

ExitCode execute(const Arguments& arguments) {
  const double_pendulum::Setup setup = double_pendulum::Setup::from(arguments);
  const Output output = Output::from(arguments);
  const double budget = arguments.number("--budget");
  if (budget < 0 || budget > 1e6) throw UsageError("--budget needs a number of seconds from 0 to 1e6");
  check_runs(setup);

  const Orbit orbit = find_true_orbit(setup, output, budget);
  const std::vector<double_pendulum::Result> energy_runs = compare_energies(setup, output);
  const dae::Examples examples(output);
  Summary summary = double_pendulum::summary_of(setup, orbit.result);
  for (const double_pendulum::Result& result : energy_runs) {
    summary.add("", "energy error to t = 600", result.energy.largest_error, "J with " + result.method);
  }
  const ExitCode code = summary.print(output.json);
  if (!output.plot) return code;

  Page page("The double pendulum and LU factorization");
  report::equations(page, setup);
  report::orbit(page, setup, orbit, output);
  report::energy(page, setup, energy_runs, output);
  report::lu(page);
  report::chaos(page, setup, output);
  report::dae_examples(page, examples);
  write_file(output.file("report.html"), page.html());
  std::fprintf(stderr, "The report is %s\n", output.file("report.html").c_str());
  return code;
}

}  // namespace

Command command() {
  const std::vector<Option> own{{"--budget", "SECONDS",
                                 "Time allowed for raising the precision until the orbit is true to t = 60",
                                 "20"}};
  return {"homework", "Do the whole assignment: every figure, the data, and report.html",
          "pendula homework --l1 1 --m2 0.5 --out hand-in",
          double_pendulum::Setup::options() + own + Output::options(), execute};
}

}  // namespace homework::assignment
