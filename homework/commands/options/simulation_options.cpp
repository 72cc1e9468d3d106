#include "homework/commands/options/simulation_options.hpp"

#include <algorithm>
#include <cmath>

#include <boost/algorithm/string/erase.hpp>
#include <boost/algorithm/string/split.hpp>
#include <fmt/format.h>

#include <odes/method_list.hpp>

#include "homework/io/output/atomic_file.hpp"
#include "homework/io/reading/read.hpp"
#include "homework/io/reading/tokens.hpp"

namespace homework {
namespace {

constexpr std::size_t longest_list = 1'000'000;
constexpr double largest_start = 1e9;
constexpr double longest_film = 3600;
constexpr double usual_film = 20;

/// FROM:TO or FROM:STEP:TO, as in MATLAB.
void append_range(const std::string& name, const std::string& range, std::vector<Number>& numbers) {
  std::vector<std::string> parts;
  boost::split(parts, range, [](char c) { return c == ':'; });
  const Number from = exact_number(name, parts.front());
  const Number step = parts.size() == 3 ? exact_number(name, parts[1]) : Number(1.0);
  const Number to = exact_number(name, parts.back());
  const double steps = (to.value() - from.value()) / step.value();
  if (parts.size() > 3 || !(steps >= 0 && steps + static_cast<double>(numbers.size()) <= longest_list)) {
    refuse("{}: '{}' must be FROM:STEP:TO, with a step that leads there, within the limit of {} numbers",
           name, range, longest_list);
  }
  const double rounding =
      std::min(0.5, 1e-15 * (std::abs(from.value()) + std::abs(to.value())) / std::abs(step.value()));
  for (int k = 0; k <= steps + rounding; ++k) {
    const Number exact = exact_number(name, fmt::format("{}+{}*({})", from.text(), k, step.text()));
    // 3 * 0.1 is meant as 0.3, which is not its product in double precision.
    const std::string decimal = fmt::format("{:.15g}", exact.value());
    const bool short_decimals = decimal.size() < 13 && from.text().size() < 13 && step.text().size() < 13;
    numbers.push_back(k >= steps - rounding ? to : short_decimals ? exact_number(name, decimal) : exact);
  }
}

std::vector<Number> numbers_in_file(const std::string& name, const std::string& path) {
  const matrix_files::Reading reading =
      matrix_files::read_argument(path, {.max_size = longest_list, .argument = name, .usual_names = {"t"}});
  for (const std::string& remark : reading.notes) print_note(remark);
  const matrix_files::Matrix& A = reading.matrix;
  if (std::min(A.rows(), A.cols()) != 1) {
    refuse("{}: '{}' reads as {} x {}, but must be one row or one column, with decimal points", name, path,
           A.rows(), A.cols());
  }
  return {A.data(), A.data() + A.rows() * A.cols()};
}

std::optional<Number> optional_length(const Arguments& arguments, const char* name) {
  if (!arguments.offers(name) || !arguments.given(name)) return std::nullopt;
  static_cast<void>(arguments.positive(name));
  return arguments.exact(name);
}

std::optional<double> optional_tolerance(const Arguments& arguments, const char* name) {
  if (arguments.number(name) < 0) refuse("{} cannot be negative", name);
  return arguments.given(name) ? std::optional(arguments.number(name)) : std::nullopt;
}

void check_rows(const Request& request, double t0, const Number& t_end) {
  if (request.sample && !request.at.empty()) refuse("give --sample or --at, not both");
  const double direction = t_end.value() < t0 ? -1 : 1;
  const Number* previous = nullptr;
  for (const Number& t : request.at) {
    if (direction * t.value() < direction * t0)
      refuse("--at: {} is {} the start, t = {}", t.text(), direction > 0 ? "before" : "after", t0);
    if (previous != nullptr && direction * t.value() < direction * previous->value())
      refuse("--at needs {} times, but {} follows {}", direction > 0 ? "rising" : "falling", t.text(),
             previous->text());
    previous = &t;
  }
  if (previous != nullptr && direction * previous->value() > direction * t_end.value())
    refuse("--at: {} is {} --t-end, {}", previous->text(), direction > 0 ? "after" : "before", t_end.text());
  const double rows = request.sample ? std::abs(t_end.value() - t0) / request.sample->value() : 0;
  if (rows > most_rows) refuse("--sample gives {:.3g} rows, past the limit of {:g}", rows, most_rows);
}

odes::Equations::Setting setting_of(const std::string& text) {
  const std::size_t sign = text.find('=');
  if (sign == std::string::npos)
    refuse("--set needs NAME=EXPRESSION, as rho=20 or \"x(0)=1\", not '{}'", text);
  return {boost::erase_all_copy(text.substr(0, sign), " "), text.substr(sign + 1)};
}

}  // namespace

std::vector<Option> output_options() {
  return {{"--out", "DIR", "Folder for the results", "figures"},
          {"--format", "FORMAT", "File type of the figures", "png", {"png", "svg", "pdf"}},
          {"--no-plot", "", "Write the CSV files only"},
          {"--json", "", "Print one JSON object in place of the summary"}};
}

Option grey_option() { return {"--no-grey", "", "Keep curves in colour beyond the horizon"}; }

Output read_output(const Arguments& arguments) {
  if (arguments.text("--out").empty()) refuse("--out needs the name of a folder");
  return {arguments.text("--out"), arguments.text("--format"), !arguments.given("--no-plot"),
          arguments.given("--json"), !(arguments.offers("--no-grey") && arguments.given("--no-grey"))};
}

Option log_option() {
  return repeated("--log", "NAMES",
                  "Draw these on logarithmic axes, such as t,y2; none keeps time on an even one");
}

LogAxes read_log_axes(const Arguments& arguments) {
  if (arguments.given("--log") && arguments.given("--no-plot"))
    refuse("--log is for a figure; drop --no-plot");
  LogAxes logs{.option = "--log"};
  for (const std::string& text : arguments.all("--log")) {
    for (std::string& name : list_items(boost::erase_all_copy(text, " ")))
      logs.names.push_back(std::move(name));
  }
  return logs;
}

std::vector<Option> request_options(const Request& defaults, const std::string& method) {
  Option choice{"--method", "METHOD", "Integrator", method};
  for (const odes::NamedMethod& one : odes::methods) choice.choices.emplace_back(one.name);
  const std::vector<Option> own{
      {"--t-end", "SECONDS", "End of the run, if not the last time of --at",
       fmt::format("{:g}", defaults.t_end.value_or(0).value())},
      {"--sample", "SECONDS", "Time between the rows of the CSV file, which otherwise has one per step"},
      {"--at", "TIMES", "Exactly these rows: a list such as 1,2.5, a range such as 0:0.5:2, or a file"},
      choice,
      {"--step", "SECONDS", "A fixed step, in place of the one the program would choose"},
      {"--rtol", "NUMBER", "Relative tolerance of each step", Number(default_tolerance).text()},
      {"--atol", "NUMBER", "Absolute tolerance of each step; a model file's follows its sizes",
       Number(defaults.default_atol).text()},
      {"--digits", "N",
       fmt::format("Decimal digits to work in, up to {}; auto, where there is a --budget", most_digits),
       "16"},
      grey_option()};
  return own + output_options();
}

Option budget_option() {
  return {"--budget", "SECONDS", "The longest that --digits auto may take to make the run true to its end",
          Number(default_budget).text()};
}

double read_budget(const Arguments& arguments) {
  const double budget = arguments.number("--budget");
  if (budget < 0 || budget > 1e6) refuse("--budget needs a number of seconds from 0 to 1e6");
  return budget;
}

Option set_option() {
  return repeated("--set", "NAME=EXPR",
                  "Replace a parameter of the model, or a start such as \"x(0)\"; may be repeated");
}

TextModel read_model(const Arguments& arguments, const std::string& name) {
  std::vector<odes::Equations::Setting> settings;
  for (const std::string& text : arguments.all("--set")) settings.push_back(setting_of(text));
  return load_model(arguments.text(name), settings, "--set");
}

Request read_request(const Arguments& arguments, double longest_span, std::optional<Span> models_span) {
  Request request{.sample = optional_length(arguments, "--sample"),
                  .at = read_numbers(arguments, "--at"),
                  .step = optional_length(arguments, "--step"),
                  .rtol = optional_tolerance(arguments, "--rtol"),
                  .default_atol = arguments.number("--atol"),
                  .find_digits = arguments.offers("--budget") && arguments.text("--digits") == "auto",
                  .terms = option_terms,
                  .progress = show_progress};
  if (arguments.given("--method")) request.method = odes::find_method(arguments.text("--method"))->method;
  if (const std::optional<double> atol = optional_tolerance(arguments, "--atol")) request.atol = {*atol};
  if (request.rtol == 0 && request.atol == std::vector{0.0}) refuse("--rtol and --atol cannot both be zero");
  if (request.find_digits) {
    request.budget = read_budget(arguments);
  } else {
    if (arguments.offers("--budget") && arguments.given("--budget")) refuse("--budget is for --digits auto");
    request.digits = std::max(static_cast<int>(arguments.integer("--digits", 1, most_digits)), double_digits);
  }

  // Left out, the model's own t_end is worked out in the run's precision.
  if (arguments.given("--t-end") || !models_span) request.t_end = arguments.exact("--t-end");
  if (!models_span && request.t_end->value() < 0)
    refuse("--t-end cannot be negative: the run starts at t = 0");
  if (!request.at.empty() && !arguments.given("--t-end")) request.t_end = request.at.back();
  if (!models_span && request.t_end->value() < 0)
    refuse("--at: {} is before the start, t = 0", request.t_end->text());
  const Span span = models_span.value_or(Span{});
  const Number t_end = request.t_end.value_or(span.t_end);
  if (const double length = std::abs(t_end.value() - span.t0); length > longest_span)
    refuse("the span of {:g} s is past the limit of {:g} s; lower --t-end", length, longest_span);
  check_rows(request, span.t0, t_end);
  return request;
}

std::vector<Number> read_numbers(const Arguments& arguments, const std::string& name) {
  std::vector<Number> numbers;
  if (!arguments.offers(name) || !arguments.given(name)) return numbers;
  const std::string& text = arguments.text(name);
  if (!text.empty() && !Number::parse(text.substr(0, text.find_first_of(",:"))))
    return numbers_in_file(name, text);
  for (const std::string& item : arguments.list(name)) {
    if (item.find(':') == std::string::npos) {
      numbers.push_back(exact_number(name, item));
    } else {
      append_range(name, item, numbers);
    }
  }
  return numbers;
}

Number read_quantity(const Arguments& arguments, const std::string& name, bool may_be_zero) {
  if (may_be_zero && arguments.number(name) == 0) return 0.0;
  const double value = arguments.positive(name);
  if (value < 1e-30 || value > 1e30)
    refuse("{}: {} is past the limits of 1e-30 and 1e30", name, arguments.text(name));
  return arguments.exact(name);
}

Option gravity_option() { return {"--g", "M/S^2", "Acceleration of gravity", "9.80665"}; }

std::vector<Option> double_pendulum_options() {
  return {gravity_option(),
          {"--l1", "METRES", "Length of the upper rod", "2"},
          {"--l2", "METRES", "Length of the lower rod", "1"},
          {"--m1", "KG", "Upper mass", "1"},
          {"--m2", "KG", "Lower mass", "1"},
          {"--y0", "A,B,C,D", "Start: theta1, theta2 (rad from hanging down), omega1, omega2 (rad/s)",
           "1,1,2,2"}};
}

DoublePendulum read_double_pendulum(const Arguments& arguments) {
  DoublePendulum pendulum{read_quantity(arguments, "--g", true), read_quantity(arguments, "--l1"),
                          read_quantity(arguments, "--l2"), read_quantity(arguments, "--m1"),
                          read_quantity(arguments, "--m2")};
  const std::vector<std::string> items = arguments.list("--y0");
  if (items.size() != 4)
    refuse("--y0 needs four numbers, theta1,theta2,omega1,omega2, not '{}'", arguments.text("--y0"));
  for (std::size_t i = 0; i < 4; ++i) {
    pendulum.y0[i] = exact_number("--y0", items[i]);
    if (std::abs(pendulum.y0[i].value()) > largest_start)
      refuse("--y0: {} is past the limit of {:g} in size", items[i], largest_start);
  }
  return pendulum;
}

std::vector<Option> model_options() {
  return {{"--model", "MODEL", "A file of equations or an example, in place of the double pendulum"},
          set_option()};
}

std::optional<TextModel> read_model_option(const Arguments& arguments) {
  if (!arguments.given("--model")) {
    if (arguments.given("--set")) refuse("--set changes a model file; add --model MODEL");
    return {};
  }
  for (const Option& option : double_pendulum_options()) {
    if (arguments.given(option.name))
      refuse("{} belongs to the built-in pendulum; with --model, use --set NAME=EXPR", option.name);
  }
  return read_model(arguments, "--model");
}

Option film_option() {
  return {"--animate", "FILE", "Also film the motion, as a .gif or (with ffmpeg) an .mp4"};
}

std::optional<Animation> read_film(const Arguments& arguments, double t_end, double slowdown) {
  if (!arguments.given("--animate")) return std::nullopt;
  const std::filesystem::path path = arguments.text("--animate");
  const std::string type = matrix_files::lowercase(path.extension().string());
  if (type != ".gif" && type != ".mp4")
    refuse("--animate needs a file that ends in .gif or .mp4, not '{}'", path.string());
  if (t_end == 0) refuse("--animate has nothing to show in a span of 0 s");
  if (t_end * slowdown > longest_film) {
    refuse("a film of {:g} s is past the limit of {:g} s; {}", t_end * slowdown, longest_film,
           arguments.offers("--slowdown") ? fmt::format("--slowdown {:.2g} shows the whole run in {:g} s",
                                                        usual_film / t_end, usual_film)
                                          : "lower --t-end");
  }
  check_output(path);
  return Animation(path, type == ".mp4", slowdown);
}

ExitCode present(const Study& study, const Output& output) {
  if (!study.result.note.empty()) print_note(study.result.note);
  study.summary.print(output.json);
  if (study.result.complete) {
    output.note_outdated_report("--out");
  } else {
    print_error(study.result.message);
  }
  for (const Figure& figure : study.figures) output.save(figure);
  return study.result.complete ? ExitCode::done : ExitCode::failed;
}

}  // namespace homework
