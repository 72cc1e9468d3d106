#include "homework/simulation/schedule.hpp"

#include <fmt/format.h>

namespace homework {
namespace {

std::optional<Number> optional_length(const Arguments& arguments, const char* name) {
  if (!arguments.given(name)) return std::nullopt;
  static_cast<void>(arguments.positive(name));
  return Number(name, arguments.text(name));
}

double tolerance(const Arguments& arguments, const char* name) {
  const double value = arguments.number(name);
  if (value < 0) throw UsageError(fmt::format("{} cannot be negative", name));
  return value;
}

std::vector<Number> row_times(const Arguments& arguments) {
  std::vector<Number> times;
  if (!arguments.given("--at")) return times;
  for (const std::string& text : arguments.list("--at")) {
    const Number t("--at", text);
    if (t.value() < 0) throw UsageError(fmt::format("--at: {} is before the start, t = 0", text));
    if (!times.empty() && t.value() < times.back().value()) {
      throw UsageError(fmt::format("--at needs rising times, but {} follows {}", text, times.back().text()));
    }
    times.push_back(t);
  }
  return times;
}

}  // namespace

std::vector<Option> Schedule::options(const std::string& t_end, const std::string& atol) {
  return {{"--t-end", "SECONDS", "End of the run, if not the last time of --at", t_end},
          {"--step", "SECONDS", "A fixed step, in place of the one the program would choose"},
          {"--rtol", "NUMBER", "Relative tolerance of each step", "1e-10"},
          {"--atol", "NUMBER", "Absolute tolerance of each step", atol},
          {"--sample", "SECONDS", "Time between the rows of the CSV file, which otherwise has one per step"},
          {"--at", "T1,T2,...", "Exactly these rows, in seconds"}};
}

Schedule Schedule::from(const Arguments& arguments, double longest_span) {
  Schedule schedule{.t_end = Number("--t-end", arguments.text("--t-end")),
                    .step = optional_length(arguments, "--step"),
                    .rtol = tolerance(arguments, "--rtol"),
                    .atol = tolerance(arguments, "--atol"),
                    .rtol_given = arguments.given("--rtol"),
                    .atol_given = arguments.given("--atol"),
                    .sample = optional_length(arguments, "--sample"),
                    .at = row_times(arguments)};
  if (schedule.rtol == 0 && schedule.atol == 0) throw UsageError("--rtol and --atol cannot both be zero");
  if (schedule.sample && !schedule.at.empty()) throw UsageError("give --sample or --at, not both");
  if (!schedule.at.empty() && !arguments.given("--t-end")) schedule.t_end = schedule.at.back();

  const double span = schedule.t_end.value();
  if (span < 0) throw UsageError("--t-end cannot be negative: the run starts at t = 0");
  if (span > longest_span) {
    throw UsageError(
        fmt::format("the span of {:g} s is past the limit of {:g} s; lower --t-end", span, longest_span));
  }
  if (!schedule.at.empty() && schedule.at.back().value() > span) {
    throw UsageError(
        fmt::format("--at: {} is after --t-end, {}", schedule.at.back().text(), schedule.t_end.text()));
  }
  if (schedule.sample && span / schedule.sample->value() > most_rows) {
    throw UsageError(fmt::format("--sample gives {:.3g} rows, past the limit of {:g}",
                                 span / schedule.sample->value(), most_rows));
  }
  if (schedule.step) schedule.check_step_count(schedule.step->value());
  return schedule;
}

void Schedule::check_step_count(double step_size) const {
  const double steps = t_end.value() / step_size;
  if (!(steps <= most_steps)) {
    throw UsageError(fmt::format("steps of {:g} s would number {:.3g}, past the limit of {:g}; {}", step_size,
                                 steps, most_steps, step ? "raise --step" : "lower --t-end"));
  }
  if (!sample && at.empty() && steps > most_rows) {
    throw UsageError(fmt::format(
        "a row per step would give {:.3g} rows, past the limit of {:g}; use --sample", steps, most_rows));
  }
}

}  // namespace homework
