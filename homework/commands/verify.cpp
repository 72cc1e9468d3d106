#include <algorithm>
#include <map>

#include <fmt/format.h>

#include "homework/commands/commands.hpp"
#include "homework/commands/options/lu_options.hpp"
#include "homework/commands/options/simulation_options.hpp"
#include "homework/tools/verify/verdict.hpp"

namespace homework::verification {
namespace {

struct Subject {
  Model model;
  ModelChanger change;
  /// The name of its first invariant.
  std::string invariant;
};

Subject text_subject(const TextModel& text) {
  const auto change = [text](const std::string& parameter, double value) {
    return text.with({parameter, fmt::format("{}", value)}).model();
  };
  const std::vector<odes::Equations::Column> columns = text.equations.columns();
  const auto conserved = std::ranges::find_if(columns, &odes::Equations::Column::conserved);
  return {text.model(), change, conserved == columns.end() ? "" : conserved->name};
}

Subject pendulum_subject(const DoublePendulum& pendulum) {
  const auto change = [pendulum](const std::string& parameter, double value) {
    if (!(value > 0) && parameter != "g") refuse("{} must be positive", parameter);
    DoublePendulum other = pendulum;
    const std::map<std::string, Number*> numbers{
        {"g", &other.g}, {"l1", &other.l1}, {"l2", &other.l2}, {"m1", &other.m1}, {"m2", &other.m2}};
    *numbers.at(parameter) = value;
    // The steps and sizes of the given pendulum serve also where gravity points up.
    Model model = pendulum.model();
    model.define(other);
    return model;
  };
  return {pendulum.model(), change, "energy (J)"};
}

TableSource read_source(const Arguments& arguments) {
  TableSource source{.table = arguments.text("TABLE"),
                     .times = arguments.text("--times"),
                     .options = lu::read_dialect(arguments),
                     .times_option = "--times",
                     .columns_option = "--columns"};
  if (arguments.given("--columns")) source.columns = arguments.list("--columns");
  source.options.argument = "TABLE";
  source.options.max_size = arguments.integer("--max-size", 1, static_cast<std::uint64_t>(most_rows));
  return source;
}

ExitCode execute_verify(const Arguments& arguments) {
  const std::optional<TextModel> text = read_model_option(arguments);
  const Subject subject = text ? text_subject(*text) : pendulum_subject(read_double_pendulum(arguments));
  const Output output = read_output(arguments);
  Trajectory table = read_trajectory(read_source(arguments), subject.model);
  undo_conventions(subject.model, table);
  for (const std::string& note : table.notes) print_note(note);
  const Verdict verdict = verify(subject.model, subject.change, table);
  verdict_summary(subject.model, table, verdict).print(output.json);
  if (output.plot) output.save(verdict_figure(subject.model, table, verdict, subject.invariant));
  const bool right = verdict.kind == Verdict::Kind::true_orbit || verdict.kind == Verdict::Kind::drifted;
  return right ? ExitCode::done : ExitCode::failed;
}

}  // namespace
}  // namespace homework::verification

homework::Command homework::verify_command() {
  const std::vector<Option> own{
      {.name = "TABLE",
       .placeholder = "FILE",
       .help = "Rows of t and the state: a file, FILE:VARIABLE, or - for standard input",
       .required = true},
      {"--columns", "NAMES", "The table's columns, such as t,theta1,omega1,theta2,omega2"},
      {"--times", "FILE", "The times, if the table holds only the states: a file or FILE:VARIABLE"},
      {"--max-size", "N", "Refuse a table with more rows", "1000000"}};
  return {"verify", "Say when your own trajectory leaves the true orbit, and why",
          "pendula verify mine.csv --l1 1 --y0 pi/2,2.5,0,0",
          own + double_pendulum_options() + model_options() + lu::dialect_options() + output_options(),
          verification::execute_verify};
}
