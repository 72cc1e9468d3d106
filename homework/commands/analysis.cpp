// fit, sensitivities and equilibria, which share the forms of their options.
#include <algorithm>
#include <cmath>
#include <tuple>

#include <boost/algorithm/string/erase.hpp>
#include <fmt/format.h>

#include "homework/commands/commands.hpp"
#include "homework/commands/options/lu_options.hpp"
#include "homework/commands/options/simulation_options.hpp"
#include "homework/io/reading/tokens.hpp"
#include "homework/tools/fit/equilibria_report.hpp"
#include "homework/tools/fit/fit_report.hpp"
#include "homework/tools/fit/lab_table.hpp"
#include "homework/tools/fit/sensitivity_report.hpp"

namespace homework::analysing {
namespace {

/// Of every mention of the option.
std::vector<std::string> items_of(const Arguments& arguments, const std::string& option) {
  std::vector<std::string> items;
  for (const std::string& text : arguments.all(option)) {
    for (std::string& item : list_items(text)) {
      if (item.empty()) refuse("{} has an empty item in '{}'", option, text);
      items.push_back(std::move(item));
    }
  }
  return items;
}

LabTable::Pairs pairs_of(const Arguments& arguments, const std::string& option, std::string_view form) {
  LabTable::Pairs pairs;
  for (const std::string& item : items_of(arguments, option)) {
    const std::size_t sign = item.find('=');
    if (sign == std::string::npos || sign == 0) refuse("{} needs {}, not '{}'", option, form, item);
    pairs.emplace_back(boost::erase_all_copy(item.substr(0, sign), " "),
                       matrix_files::trimmed(item.substr(sign + 1)));
  }
  return pairs;
}

/// An end that is left out is infinite.
std::vector<odes::Side> ranges_of(const Arguments& arguments, const std::string& option) {
  std::vector<odes::Side> ranges;
  for (const auto& [name, text] : pairs_of(arguments, option, "NAME=LOW:HIGH")) {
    if (std::ranges::count(text, ':') != 1) refuse("{} needs NAME=LOW:HIGH, not '{}={}'", option, name, text);
    const auto end = [&](const std::string& part, double otherwise) {
      const bool is_open = part.empty() || matrix_files::to_number(part) == otherwise;
      return is_open ? otherwise : exact_number(option, part).value();
    };
    ranges.push_back({name, end(text.substr(0, text.find(':')), -HUGE_VAL),
                      end(text.substr(text.find(':') + 1), HUGE_VAL)});
  }
  return ranges;
}

std::vector<std::string> names_of(const Arguments& arguments, const std::string& option) {
  std::vector<std::string> names = items_of(arguments, option);
  for (std::string& name : names) std::erase(name, ' ');
  return names;
}

/// Blames the option for a name that the model lacks.
ExitCode blaming(std::string_view option, const std::function<ExitCode()>& work) {
  try {
    return work();
  } catch (const odes::EquationError& error) {
    throw UsageError(fmt::format("{}: {}", option, error.cause()), error.excerpt());
  }
}

ExitCode execute_fit(const Arguments& arguments) {
  if (arguments.text("MODEL") == "-" && arguments.text("TABLE") == "-")
    refuse("only one argument can be - (standard input)");
  const TextModel text = read_model(arguments, "MODEL");
  const Output output = read_output(arguments);
  LabTable table{.source = arguments.text("TABLE"),
                 .options = lu::read_table_options(arguments),
                 .sigmas = pairs_of(arguments, "--sigma", "NAME=NUMBER, NAME=PERCENT% or NAME=HEADING"),
                 .names_option = "--columns",
                 .sigmas_option = "--sigma"};
  if (arguments.text("--columns").find('=') == std::string::npos) {
    table.names = names_of(arguments, "--columns");
  } else {
    table.headings = pairs_of(arguments, "--columns", "names alone, or NAME=HEADING throughout");
  }
  odes::FitRequest request = read_measurements(table, text.equations);
  for (const std::string& name : names_of(arguments, "--free")) request.free.push_back({name});
  for (const auto& [name, low, high] : ranges_of(arguments, "--bounds")) {
    const auto free = std::ranges::find(request.free, name, &odes::FitRequest::Free::name);
    if (free == request.free.end()) refuse("--bounds names {}, which is not among those of --free", name);
    std::tie(free->lower, free->upper) = std::tie(low, high);
  }
  return blaming("--free", [&] { return report_fit(text, request, output); });
}

ExitCode execute_sensitivities(const Arguments& arguments) {
  const TextModel text = read_model(arguments, "MODEL");
  std::vector<double> times;
  for (const Number& time : read_numbers(arguments, "--at")) times.push_back(time.value());
  return blaming("--to", [&] {
    report_sensitivities(text, names_of(arguments, "--to"), times, read_output(arguments));
    return ExitCode::done;
  });
}

ExitCode execute_equilibria(const Arguments& arguments) {
  report_equilibria(read_model(arguments, "MODEL"), ranges_of(arguments, "--box"), read_output(arguments));
  return ExitCode::done;
}

Option model_argument() {
  return file_argument("MODEL", "A file of equations, - for standard input, or an example of run");
}

}  // namespace
}  // namespace homework::analysing

homework::Command homework::fit_command() {
  const std::vector<Option> own{
      analysing::model_argument(),
      file_argument("TABLE", "Measurements: a column t, and some named for variables or outputs"),
      repeated("--free", "NAMES",
               "The parameters and starts to find, such as \"k,x(0)\"; the model's values are the guesses",
               true),
      set_option(),
      repeated("--columns", "NAMES",
               "All columns of numbers, such as t,x,-,y; or some by their headings, as t=Zeit,x=Weg"),
      repeated(
          "--sigma", "NAME=SIZE",
          "Weights: divide a column's residuals by a number, a percentage such as 5%, or another column"),
      repeated("--bounds", "NAME=LOW:HIGH", "Keep a free name in a range; one end may be left out")};
  return {"fit", "Find the parameters and starts with which a model matches measurements",
          "pendula fit spring.ode measured.csv --free \"k,c,x(0)\" --bounds c=0:",
          own + lu::table_options() + output_options(), analysing::execute_fit};
}

homework::Command homework::sensitivities_command() {
  const std::vector<Option> own{
      analysing::model_argument(),
      repeated("--to", "NAMES", "The parameters and starts, such as \"k,x(0)\"", true),
      set_option(),
      {"--at", "TIMES",
       "The rows: a list such as 1,2.5, a range such as 0:0.5:2, or a file; else 501 up to t_end"}};
  return {"sensitivities", "Find how a run changes with its parameters and starts",
          "pendula sensitivities lorenz --to \"rho,x(0)\" --at 0:0.01:2", own + output_options(),
          analysing::execute_sensitivities};
}

homework::Command homework::equilibria_command() {
  const std::vector<Option> own{
      analysing::model_argument(),
      repeated("--box", "NAME=LOW:HIGH",
               "Where to look: a range for each variable, but rates such as x' need none", true),
      set_option()};
  return {"equilibria", "Find where a model rests and whether that is stable, and draw its phase portrait",
          "pendula equilibria van_der_pol --box x=-3:3", own + output_options(),
          analysing::execute_equilibria};
}
