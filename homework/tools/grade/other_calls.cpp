#include <algorithm>
#include <array>
#include <map>
#include <set>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "homework/tools/grade/grade.hpp"

namespace homework::grading {

OtherCalls other_calls(const std::vector<Grade>& grades, const Grading& grading) {
  constexpr std::size_t most_shown = 12;
  std::map<std::string, std::size_t> counts;
  std::array<std::map<std::string, std::size_t>, all_routines.size()> guesses;
  std::array<std::size_t, all_routines.size()> found{};
  for (const Grade& grade : grades) {
    bool lacks = false;
    std::vector<Signature> calls = grade.sources.others;
    for (std::size_t k = 0; k < found.size(); ++k) {
      const std::optional<Place>& place = grade.sources.places[k];
      const bool fits = place && std::ranges::none_of(grade.exam.findings, [&](const Finding& finding) {
                          return finding.fault.other_call && finding.call.routine == all_routines[k];
                        });
      if (place && !fits) calls.push_back(place->call);
      found[k] += fits ? 1 : 0;
      lacks |= !fits && !grading.course.calls[k].absent();
    }
    std::set<std::string> seen;
    for (const Signature& call : calls) {
      if (!lacks || !seen.insert(call.text()).second) continue;
      ++counts[printable(call.text())];
      if (const std::optional<Guess> guess = guess_routine(call))
        ++guesses.at(static_cast<std::size_t>(guess->routine))[guess->signature.text()];
    }
  }
  OtherCalls other{{counts.begin(), counts.end()}};
  std::ranges::stable_sort(other.functions, std::greater(), [](auto& one) { return one.second; });
  other.functions.resize(std::min(other.functions.size(), most_shown));

  std::vector<std::string> options;
  bool any_guess = false;
  for (std::size_t k = 0; k < found.size(); ++k) {
    if (grading.course.calls[k].absent()) continue;
    const auto best = std::ranges::max_element(guesses[k], {}, [](auto& one) { return one.second; });
    if (best != guesses[k].end() && best->second >= found[k]) {
      options.push_back(fmt::format("{} \"{}\"", grading.call_options[k], best->first));
      any_guess = true;
    } else if (found[k] == 0) {
      options.push_back(grading.call_options[k] + " none");
    }
  }
  if (any_guess) other.options = fmt::format("{}", fmt::join(options, " "));
  return other;
}

}  // namespace homework::grading
