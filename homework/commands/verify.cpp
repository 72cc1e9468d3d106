#include <algorithm>
#include <cmath>
#include <map>
#include <optional>

#include <fmt/format.h>

#include "homework/commands/commands.hpp"
#include "homework/commands/options/lu_options.hpp"
#include "homework/commands/options/simulation_options.hpp"
#include "homework/tools/verify/layouts.hpp"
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
                     .options = lu::read_table_options(arguments),
                     .times_option = "--times",
                     .columns_option = "--columns"};
  if (arguments.given("--columns")) source.columns = arguments.list("--columns");
  return source;
}

/// The subject with the table's first row as its start.
Subject from_first_row(const Arguments& arguments, std::optional<TextModel> text, const Trajectory& table) {
  const Vector& y = table.y[0];
  if (!text) {
    DoublePendulum pendulum = read_double_pendulum(arguments);
    pendulum.y0 = {y[0], y[1], y[2], y[3]};
    return pendulum_subject(pendulum);
  }
  const Model model = text->model();
  for (std::size_t i = 0; i < y.size(); ++i) {
    if (!is_algebraic(model, i))
      text = text->with({text->equations.start_name(model.columns[i]), fmt::format("{}", y[i])});
  }
  return text_subject(*text);
}

/// The pendulum's equations are the same at all times, so its clock can start with the table's.
void check_first_time(const Model& model, bool own_start, Table& table) {
  // A start at t = pi may have been printed as 3.14159.
  const double step = table.t.size() > 1 ? table.t[1] - table.t[0] : 0;
  if (std::abs(table.t[0] - model.t0) < std::min(1e-5 * std::abs(model.t0), step / 100))
    table.t[0] = model.t0;
  const double first = table.t[0];
  if (own_start && first != model.t0 && !model.equations) {
    for (double& t : table.t) t -= first;
    table.notes.push_back(fmt::format("times are counted from the first row, at t = {}", first));
  } else if (own_start && first != model.t0) {
    refuse("--from-first-row: that row is at t = {}, so give the model's values at that time, not at {}",
           first, model.t0);
  } else if (first < model.t0) {
    refuse(
        "the table begins at t = {}, before the start at t = {}; if t is another column, name them with "
        "--columns",
        first, model.t0);
  }
}

ExitCode execute_verify(const Arguments& arguments) {
  const std::optional<TextModel> text = read_model_option(arguments);
  Subject subject = text ? text_subject(*text) : pendulum_subject(read_double_pendulum(arguments));
  const Output output = read_output(arguments);
  const bool own_start = arguments.given("--from-first-row");
  if (own_start && arguments.given("--y0")) refuse("--y0 and --from-first-row both give the start");
  Table columns = read_table(read_source(arguments), subject.model);
  check_first_time(subject.model, own_start, columns);
  Trajectory table = recognise(subject.model, columns, !own_start);
  if (own_start) subject = from_first_row(arguments, text, table);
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
      file_argument("TABLE", "Rows of t and the state: a file, FILE:VARIABLE, or - for standard input"),
      {"--columns", "NAMES", "The table's columns, such as t,theta1,omega1,theta2,omega2"},
      {"--times", "FILE", "The times, if the table holds only the states: a file or FILE:VARIABLE"},
      {"--from-first-row", "", "Take the start from the table's first row"}};
  return {"verify", "Say when your own trajectory leaves the true orbit, and why",
          "pendula verify mine.csv --l1 1 --y0 pi/2,2.5,0,0",
          own + double_pendulum_options() + model_options() + lu::table_options() + output_options(),
          verification::execute_verify};
}
