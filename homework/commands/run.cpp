#include <boost/algorithm/string/erase.hpp>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <odes/simulation/course.hpp>

#include "homework/commands/commands.hpp"
#include "homework/commands/options/simulation_options.hpp"
#include "homework/tools/fit/unknowns.hpp"
#include "homework/tools/run/equations.hpp"

namespace homework {
namespace {

constexpr double longest_run_span = 1e100;

ExitCode show(const Arguments& arguments) {
  using Notation = odes::Equations::Notation;
  const std::string& form = arguments.text("--show");
  if (form == "source" && arguments.given("--set"))
    refuse("--show source prints the file as it is; drop --set");
  const std::string text =
      form == "source"
          ? model_text(arguments.text("MODEL"))
          : read_model(arguments, "MODEL").equations.show(form == "latex" ? Notation::latex : Notation::text);
  Printout printout;
  printout.say(text);
  printout.set("status", "success");
  printout.set("equations", text);
  printout.print(arguments.given("--json"));
  return ExitCode::done;
}

Plots read_plots(const Arguments& arguments) {
  if (arguments.given("--plot") && arguments.given("--no-plot"))
    refuse("--plot chooses figures; drop --no-plot");
  Plots plots{.option = "--plot", .logs = read_log_axes(arguments)};
  for (const std::string& text : arguments.all("--plot"))
    plots.list.push_back(list_items(boost::erase_all_copy(text, " ")));
  return plots;
}

ExitCode execute_run(const Arguments& arguments) {
  if (arguments.given("--show")) return show(arguments);
  TextModel text = read_model(arguments, "MODEL");
  const Fields solved = solve_unknowns(text);
  const Model model = text.model();
  Request request = read_request(arguments, longest_run_span, Span{model.t0, model.t_end});
  request.find_horizon = !arguments.given("--no-horizon");
  if (request.find_digits && !request.find_horizon)
    refuse("--digits auto goes by the horizon; drop --no-horizon");
  const Output output = read_output(arguments);
  const std::optional<Animation> blank_film =
      read_film(arguments, span_of(model, request), arguments.positive("--slowdown"));
  if (blank_film && text.equations.point_names().empty()) {
    refuse(
        "--animate needs a model that names its points in pairs, as x1 = l*sin(theta); y1 = -l*cos(theta)");
  }
  if (arguments.given("--slowdown") && !blank_film) refuse("--slowdown is for a film; add --animate FILE");

  if (!request.t_end && !text.equations.has_t_end())
    print_note(fmt::format("the model gives no t_end, so the run ends at {}", model.t_end));

  Study run;
  std::optional<Animation> film;
  in_asked_digits(model, request, [&](const Request& attempt) {
    film = blank_film;
    run = study(text, attempt, read_plots(arguments), output, film ? &*film : nullptr);
    return run.result;
  });
  const Result& result = run.result;
  add_solved(solved, run.summary);
  if (!request.find_horizon)
    run.summary.add("", "horizon", "not estimated, so the rows may be wrong from any time on");
  if (!result.complete) {
    output.list_files({}, run.figures, run.summary);
    const ExitCode code = present(run, output);
    if (result.t_final != model.t0) {
      const double most = std::lerp(model.t0, result.t_final, 0.999);
      const int digits =
          4 + static_cast<int>(std::ceil(std::log10(std::max(1.0, std::abs(most / (most - model.t0))))));
      print_note(fmt::format("--t-end {:.{}g} gives the rows up to there", most, digits));
    }
    return code;
  }
  if (arguments.given("--lyapunov")) {
    const Lyapunov lyapunov = lyapunov_exponent(model, result.t_final);
    run.summary.add("lyapunov", "largest Lyapunov exponent", lyapunov.exponent);
    run.figures.push_back(lyapunov_figure(model, lyapunov));
  }
  if (!request.at.empty() && Course(model, request).is_before(result.t_final, request.at.back().value()))
    print_note(fmt::format("an event ended the run at t = {:g}, so --at has no later rows", result.t_final));
  output.list_files({"trajectory.csv", "events.csv"}, run.figures, run.summary);
  const ExitCode code = present(run, output);
  if (film && result.t_final != model.t0) film->render(model.title, {Trust(model, result, output).until});
  return code;
}

}  // namespace

Command run_command() {
  const std::vector<Option> own{
      file_argument("MODEL", fmt::format("A file of equations, - for standard input, or an example: {}",
                                         fmt::join(example_names(), ", "))),
      set_option(),
      {.name = "--show",
       .placeholder = "FORM",
       .help = "Do not run, but print M, f and the first-order system, or the model's source",
       .choices = {"text", "latex", "source"},
       .bare = "text"},
      repeated("--plot", "NAMES",
               "A phase plane such as x,z, a view such as x,y,z, or curves on shared axes such as t,x,y; may "
               "be repeated"),
      log_option(),
      {"--lyapunov", "", "Also find the largest Lyapunov exponent over the span"},
      {"--no-horizon", "", "Skip the second run that says how long this one is true"},
      budget_option(),
      film_option(),
      {"--slowdown", "FACTOR", "Seconds of film for each unit of t", "1"}};
  std::vector<Option> shared = request_options({}, "auto");
  shared.front() = {"--t-end", "TIME", "End of the run, if not the last time of --at or the model's t_end"};
  return {"run", "Solve the equations in a text file, and draw the solution",
          "pendula run lorenz --set rho=20 --t-end 50 --plot x,z", own + shared, execute_run};
}

}  // namespace homework
