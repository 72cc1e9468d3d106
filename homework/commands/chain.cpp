#include <fmt/format.h>

#include "homework/assignment/studies/studies.hpp"
#include "homework/commands/commands.hpp"
#include "homework/commands/options/simulation_options.hpp"

namespace homework {
namespace {

constexpr std::uint64_t most_links = 10000;
/// The horizon's second run more than doubles the work, which beyond this is long enough to matter.
constexpr std::uint64_t most_links_with_horizon = 100;
constexpr double longest_chain_span = 1000;
constexpr double film_slowdown = 10;

Number read_gap(const Arguments& arguments) {
  if (arguments.text("--start") == "straight") {
    if (arguments.given("--gap")) refuse("--gap shapes the folded start; drop it or --start straight");
    return 1.0;
  }
  if (arguments.positive("--gap") > 1)
    refuse("--gap is at most 1, the chain's length, but is {}", arguments.text("--gap"));
  return arguments.exact("--gap");
}

ExitCode execute_chain(const Arguments& arguments) {
  const Chain chain{arguments.integer("--links", 1, most_links), read_gap(arguments)};
  Request request = read_request(arguments, longest_chain_span);
  request.find_horizon = chain.links <= most_links_with_horizon || arguments.given("--horizon");
  const Output output = read_output(arguments);
  std::optional<Animation> film = read_film(arguments, request.t_end->value(), film_slowdown);

  Study fall = study(chain, request, output, film ? &*film : nullptr);
  if (!request.find_horizon)
    fall.summary.add("", "horizon", "not estimated for so many links, unless --horizon asks");
  const ExitCode code = present(fall, output);
  if (film && fall.result.complete)
    film->render("Falling chain", {Trust(chain.model(), fall.result, output).until});
  return code;
}

}  // namespace

Command chain_command() {
  const std::vector<Option> own{
      {"--links", "N", fmt::format("Number of links, up to {}, in a chain of 1 m and 1 kg", most_links),
       "20"},
      {"--start", "SHAPE", "Shape in which it is released", "folded", {"straight", "folded"}},
      {"--gap", "METRES", "Distance from the pin to the folded chain's tip, up to 1", "0.28"},
      {"--horizon", "",
       fmt::format("Estimate the horizon even for more than {} links", most_links_with_horizon)},
      film_option()};
  return {"chain", "Drop a chain of rigid links, a DAE of index 3, and race its tip against a free mass",
          "pendula chain --links 80 --t-end 0.45 --animate chain.gif",
          own + request_options(chain_request, "radau"), execute_chain};
}

}  // namespace homework
