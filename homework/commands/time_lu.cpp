#include <set>

#include "homework/assignment/studies/studies.hpp"
#include "homework/commands/commands.hpp"
#include "homework/commands/options/simulation_options.hpp"

namespace homework {
namespace {

constexpr std::size_t largest_timed = 8192;
constexpr std::size_t most_sizes_timed = 100;

ExitCode execute_time_lu(const Arguments& arguments) {
  std::set<std::size_t> sizes;
  for (const std::string& size : arguments.list("--sizes"))
    sizes.insert(parse_integer("--sizes", size, 1, largest_timed));
  if (sizes.size() < 2 || sizes.size() > most_sizes_timed)
    refuse("--sizes needs from 2 to 100 different sizes");
  const Output output = read_output(arguments);
  const Study times = time_lu({sizes.begin(), sizes.end()}, output);
  times.summary.print(output.json);
  output.save(times.figures[0]);
  return ExitCode::done;
}

}  // namespace

Command time_lu_command() {
  const std::vector<Option> own{
      {"--sizes", "N,N,...", "The sizes of the matrices, up to 8192", "25,50,100,200,400,600,800,1000"}};
  return {"time-lu", "Time the LU routines against n, and fit the law of n cubed",
          "pendula time-lu --sizes 100,200,400,800,1600", own + output_options(), execute_time_lu};
}

}  // namespace homework
