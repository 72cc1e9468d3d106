#include <algorithm>
#include <optional>

#include <boost/algorithm/string/erase.hpp>
#include <boost/algorithm/string/split.hpp>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "homework/commands/commands.hpp"
#include "homework/commands/options/simulation_options.hpp"
#include "homework/tools/sweep/figures.hpp"

namespace homework {
namespace sweeping {
namespace {

constexpr std::uint64_t most_shards = 100'000;

/// Blanks are kept, so that 1 2 4 is refused and not read as 124.
GridAxis read_list(std::string list) {
  if (list.starts_with('[') && list.ends_with(']')) list = list.substr(1, list.size() - 2);
  std::vector<double> values;
  for (const std::string& item : list_items(list)) values.push_back(exact_number("--vary", item).value());
  return {values.front(), values.back(), values.size(), false, values};
}

GridAxis read_axis(const std::string& range, const std::string& numbers) {
  if (!numbers.empty() && numbers.find(':') == std::string::npos)
    return read_list(plain(range.substr(range.find('=') + 1)));
  std::vector<std::string> parts;
  boost::split(parts, numbers, [](char c) { return c == ':'; });
  const bool log = parts.size() == 4 && parts[3] == "log";
  if (parts.size() != 3 && !log)
    refuse(
        "--vary needs NAME=FROM:TO:COUNT, perhaps with :log, as rho=20:30:101, or a list, as rho=1,2,4, not "
        "'{}'",
        range);
  GridAxis axis{exact_number("--vary", parts[0]).value(), exact_number("--vary", parts[1]).value(),
                parse_integer("the COUNT in --vary NAME=FROM:TO:COUNT", parts[2], 1, most_runs), log};
  if (axis.count == 1 && axis.from != axis.to)
    refuse("--vary {}: one value cannot hold both ends; the last number is a count", range);
  if (log && !(axis.from > 0 && axis.to > 0))
    refuse("--vary {}: a range by logarithms needs positive ends", range);
  return axis;
}

Cases grid_cases(const std::vector<std::string>& ranges) {
  Cases cases;
  for (const std::string& range : ranges) {
    const std::string compact = plain(boost::erase_all_copy(range, " "));
    const std::size_t sign = compact.find('=');
    cases.axes.push_back(read_axis(range, sign == std::string::npos ? "" : compact.substr(sign + 1)));
    cases.names.push_back(compact.substr(0, sign));
    cases.count *= cases.axes.back().count;
    if (cases.count > most_runs)
      refuse("the grid is past the limit of {} runs; lower the counts of --vary", most_runs);
  }
  return cases;
}

Sweep read_sweep(const Arguments& arguments) {
  if (arguments.given("--vary") == arguments.given("--cases"))
    refuse("give either --vary NAME=FROM:TO:COUNT or --cases TABLE");
  const TextModel model = read_model(arguments, "MODEL");
  Cases cases = arguments.given("--vary") ? grid_cases(arguments.all("--vary"))
                                          : table_cases(arguments.text("--cases"), model);
  std::optional<double> nudge;
  if (arguments.given("--nudge")) nudge = arguments.positive("--nudge");
  if (nudge > 1e-4) refuse("--nudge can be 1e-4 at most, as runs that end 0.001 apart disagree");
  const odes::Problem<double> problem = model.equations.problem<double>();
  Request request = read_request(arguments, 1e100, Span{problem.t0, problem.t_end});
  if (!arguments.given("--t-end") && std::ranges::count(cases.names, "t_end") > 0) request.t_end.reset();
  if (request.digits > double_digits)
    refuse("a sweep works in double precision; drop --digits, or give one case to 'pendula run'");
  for (const std::string& name : cases.names) {
    const bool is_set = std::ranges::count(model.settings, name, &odes::Equations::Setting::name) > 0;
    if (is_set || (name == "t_end" && request.t_end))
      refuse("{} is varied, so it cannot be set too; drop its {}", name, is_set ? "--set" : "--t-end");
  }
  Sweep sweep(model, std::move(cases), request, nudge);
  if (arguments.given("--threads"))
    sweep.options.threads = static_cast<unsigned>(arguments.integer("--threads", 1, 1024));
  if (!request.t_end && !sweep.model.equations.has_t_end())
    print_note(fmt::format("the model gives no t_end, so the runs end at {}", problem.t_end));
  for (const std::string& note : sweep.model.equations.notes()) print_note(note);
  return sweep;
}

Shard read_shard(const Arguments& arguments) {
  for (const char* const option : {"--shard", "--resume", "--threads"}) {
    if (arguments.given("--merge") && arguments.given(option))
      refuse("--merge makes no runs; drop {}", option);
  }
  if (!arguments.given("--shard")) return {};
  const std::string& text = arguments.text("--shard");
  const std::size_t slash = text.find('/');
  if (slash == std::string::npos) refuse("--shard needs K/N, as 3/8, not '{}'", text);
  const std::uint64_t count = parse_integer("the N in --shard K/N", text.substr(slash + 1), 1, most_shards);
  return {parse_integer("the K in --shard K/N", text.substr(0, slash), 1, count), count};
}

FigureChoice read_choice(const Arguments& arguments, const Sweep& sweep, const Output& output) {
  const bool has_curves = !sweep.curve_columns.empty();
  for (const std::string option : {"--color", "--plot", "--skip"}) {
    if (!arguments.given(option)) continue;
    if (!output.plot) refuse("{} is for a figure; drop --no-plot", option);
    if (option == "--color" || !sweep.mark_columns.empty() || (option == "--plot" && has_curves)) continue;
    refuse("{} is for marked events; add a line such as 'when x == 0: mark' to the model{}", option,
           option == "--plot" ? ", or keep curves by --sample or --at" : "");
  }
  FigureChoice choice{
      .shown = arguments.text("--color"), .marks_from = arguments.number("--skip"), .grey = output.grey};
  choice.shown_option = "--color";
  choice.plane_option = "--plot";
  if (arguments.given("--plot")) choice.plane = arguments.list("--plot");
  const bool is_over_time =
      has_curves && (choice.plane.size() == 1 || std::ranges::count(choice.plane, "t") > 0);
  if (arguments.given("--plot") && choice.plane.size() != 2 && !is_over_time)
    refuse("--plot needs two columns, as x,y{}", has_curves ? ", or t and others" : "");
  choice.logs = read_log_axes(arguments);
  const odes::Problem<double> problem = sweep.model.equations.problem<double>();
  choice.logs.check(sweep.columns, problem.t0, sweep.options.t_end.value_or(problem.t_end));
  return choice;
}

/// The rows have no room for a failure's cause, so the run is made again to learn it.
std::string explain(const Sweep& sweep, std::uint64_t number) {
  std::vector<double> values(sweep.cases.names.size());
  sweep.cases.values(number, values);
  odes::SweepOptions options = sweep.options;
  options.nudge.reset();
  const odes::SweepRun run = odes::sweep(sweep.model.equations, values, options)[0];
  return fmt::format("in run {}, {}", number, run.message());
}

ExitCode execute(const Arguments& arguments) {
  const Sweep sweep = read_sweep(arguments);
  const Shard shard = read_shard(arguments);
  const Output output = read_output(arguments);
  SweepFigures figures(sweep, read_choice(arguments, sweep, output));
  const bool draws = output.plot && shard.count == 1;

  const FolderWords words{.folder = "--out", .resume = "--resume", .merge = "--merge"};
  std::uint64_t resumed = 0;
  if (arguments.given("--merge")) {
    merge_into(output.folder, sweep, arguments.all("--merge"), words);
  } else {
    resumed = run_into(output.folder, sweep, shard, arguments.given("--resume"), words);
  }

  std::uint64_t failed = 0, first_failed = 0, disagree = 0;
  read_results(output.folder, sweep, shard, [&](Kind kind, std::uint64_t number, const Record& cells) {
    if (draws) figures.add(kind, number, cells);
    if (kind != Kind::run) return;
    if (verdict_of(sweep, cells) == Verdict::failed && failed++ == 0) first_failed = number;
    if (sweep.options.nudge && cells[sweep.agrees_column()] == "0") ++disagree;
  });

  const std::uint64_t runs = sweep.end(shard) - sweep.begin(shard);
  const std::string check = sweep.options.nudge ? fmt::format("{} disagree with a nudged repeat", disagree)
                                                : "not checked by --nudge";
  const std::vector<Figure> drawn =
      draws ? std::move(figures).take(fmt::format("{} runs, {}", runs, check)) : std::vector<Figure>();
  std::vector<std::string> files;
  for (const Kind kind : sweep.tables()) files.push_back(file_name(kind));
  const std::string failure =
      failed == 0 ? "" : fmt::format("{} of {} runs failed; {}", failed, runs, explain(sweep, first_failed));

  Printout summary;
  summary.say(fmt::format("{}: {}\n", sweep.model.name, sweep.description));
  summary.add("status", "status", failed == 0 ? "success" : "failed");
  summary.add("varied", "varied", fmt::format("{}", fmt::join(sweep.cases.names, ", ")));
  summary.add("method", "method", sweep.method);
  summary.add("runs", "runs", runs);
  if (resumed > 0) summary.add("resumed", "kept from before", resumed);
  summary.add("failed", "failed", failed);
  if (sweep.options.nudge) {
    summary.add("disagree", "disagree with their repeat", disagree);
  } else {
    summary.add("", "accuracy", "not checked; --nudge finds the runs that chaos has spoilt");
  }
  output.list_files(files, drawn, summary);
  if (failed > 0) summary.set("message", failure);
  summary.print(output.json);
  for (const Figure& figure : drawn) output.save(figure);
  if (failed > 0) print_error(failure);
  return failed == 0 ? ExitCode::done : ExitCode::failed;
}

}  // namespace
}  // namespace sweeping

Command sweep_command() {
  const std::vector<Option> own{
      file_argument("MODEL", "A file of equations or an example, as for 'pendula run'"),
      repeated("--vary", "NAME=FROM:TO:COUNT",
               "Values of a parameter or start, with both ends; add :log to space them by logarithms; or a "
               "list, NAME=1,2,4; may be repeated"),
      {"--cases", "TABLE",
       "A CSV file with a row for each run; columns that name no parameter or start pass through"},
      set_option(),
      {.name = "--nudge",
       .placeholder = "FRACTION",
       .help = "Repeat each run from a start that differs by this (1e-9), and report and grey those that "
               "disagree",
       .bare = "1e-9"},
      {"--color", "COLUMN",
       "What to draw: t_final if the model can stop, else the first variable that can vary, or any named "
       "here"},
      {"--plot", "X,Y",
       "The two columns in which to draw the marked events and the curves; or t and several"},
      log_option(),
      {"--skip", "TIME", "Do not draw the marked events before this time", "0"},
      {"--threads", "N", "Threads to use, if not one for each core"},
      {"--resume", "", "Keep the rows that the folder already has of this sweep"},
      {"--shard", "K/N", "Make only the K-th of N parts, with K from 1, and draw nothing"},
      {.name = "--merge",
       .placeholder = "DIR",
       .help = "Make no runs, but join the shards in these folders, or in the folders inside them",
       .repeats = true,
       .takes_several = true}};
  std::vector<Option> shared = request_options({}, "auto");
  shared.front() = {"--t-end", "TIME", "End of each run, if not the last time of --at or the model's t_end"};
  for (Option& option : shared) {
    if (option.name == "--sample")
      option.help = "Keep each run's whole curve, with this time between its rows";
    if (option.name == "--at")
      option.help = "Keep each run's curve at these times: a list, a range such as 0:0.5:2, or a file";
    if (option.name == "--digits")
      option.help = "Decimal digits to work in; a sweep has only double precision";
    if (option.name == "--rtol" || option.name == "--atol")
      option.help += "; with neither, an ODE is solved to rounding";
    if (option.name == "--no-grey") option.help = "Keep the runs that disagree with their repeat in colour";
  }
  return {"sweep", "Run a model for thousands of starts or parameters, and draw the results together",
          R"x(pendula sweep flip --vary "a(0)=-3:3:256" --vary "b(0)=-3:3:256" --nudge)x", own + shared,
          sweeping::execute};
}

}  // namespace homework
