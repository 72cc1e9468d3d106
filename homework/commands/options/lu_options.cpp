#include "homework/commands/options/lu_options.hpp"

#include <map>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "homework/io/reading/formats.hpp"
#include "homework/io/reading/tokens.hpp"

namespace homework::lu {
namespace {

std::vector<Option> dialect_options() {
  return {{"--decimal", "MARK", "The decimal mark, where a table leaves it open", "", {"point", "comma"}},
          {"--delimiter",
           "NAME",
           "What separates the cells of tables",
           "",
           {"comma", "semicolon", "tab", "space"}}};
}

matrix_files::ReadOptions read_dialect(const Arguments& arguments) {
  const std::map<std::string, char> marks{
      {"point", '.'}, {"comma", ','}, {"semicolon", ';'}, {"tab", '\t'}, {"space", ' '}};
  matrix_files::ReadOptions options{.words = {"--max-size", "--decimal point", "--decimal comma"}};
  if (arguments.given("--decimal")) options.decimal = marks.at(arguments.text("--decimal"));
  if (arguments.given("--delimiter")) options.delimiter = marks.at(arguments.text("--delimiter"));
  return options;
}

}  // namespace

Option matrix_argument(const std::string& name, const std::string& what, bool required) {
  return {.name = name,
          .placeholder = "MATRIX",
          .help = what + ": a file, FILE:VARIABLE, - for standard input, or a literal",
          .required = required};
}

std::vector<Option> table_options() {
  return std::vector<Option>{{"--max-size", "N", "Refuse a table with more rows", "1000000"}} +
         dialect_options();
}

matrix_files::ReadOptions read_table_options(const Arguments& arguments) {
  constexpr std::uint64_t most_table_rows = 20'000'000;
  matrix_files::ReadOptions options = read_dialect(arguments);
  options.argument = "TABLE";
  options.max_size = arguments.integer("--max-size", 1, most_table_rows);
  return options;
}

std::vector<Option> with_common_options(std::vector<Option> options) {
  const std::vector<Option> common{
      {"--json", "", "Print one JSON object, with every digit of every entry"},
      {"--save", "FILE", "Save the result exactly, for the next command or Octave's load"},
      {"--header", "NAMES", "The arguments, such as A,B or all, whose first row holds labels"},
      {"--no-header", "NAMES", "The arguments whose first row of numbers holds entries"},
      {"--row-names", "NAMES", "The arguments whose first column holds labels"},
      {"--no-row-names", "NAMES", "The arguments whose first column holds entries"},
      {"--max-size", "N", "Refuse input with more rows or columns",
       std::to_string(matrix_files::default_max_size)}};
  return std::move(options) + common + dialect_options();
}

Inputs::Inputs(const Arguments& arguments, std::vector<std::string> names)
    : arguments_(arguments), names_(std::move(names)), options_(read_dialect(arguments)) {
  if (std::ranges::count_if(names_, [&](const auto& name) { return arguments.text(name) == "-"; }) > 1)
    refuse("only one argument can be - (standard input)");
  if (arguments.given("--save") && (arguments.text("--save").empty() || arguments.text("--save") == "-"))
    refuse("--save needs the name of a file");
  options_.max_size = arguments.integer("--max-size", 1, 1'000'000);
}

bool Inputs::lists(const std::string& option, const std::string& name) const {
  if (!arguments_.given(option)) return false;
  bool listed = false;
  for (const std::string& item : arguments_.list(option)) {
    const auto means = [&](const std::string& argument) {
      return item == "all" || matrix_files::lowercase(item) == matrix_files::lowercase(argument);
    };
    if (std::none_of(names_.begin(), names_.end(), means))
      refuse("{} takes {} or all, not '{}'", option, fmt::join(names_, ", "), item);
    listed |= means(name);
  }
  return listed;
}

std::optional<bool> Inputs::choice(const std::string& option, const std::string& name) const {
  const bool yes = lists("--" + option, name);
  const bool no = lists("--no-" + option, name);
  if (yes && no) refuse("--{0} and --no-{0} both name {1}", option, name);
  return yes || no ? std::optional(yes) : std::nullopt;
}

matrix_files::Reading Inputs::read(const std::string& name, std::vector<std::string> usual_names) const {
  matrix_files::ReadOptions options = options_;
  options.argument = name;
  options.usual_names = std::move(usual_names);
  options.words.header = "--header " + name;
  options.words.no_header = "--no-header " + name;
  options.words.row_names = "--row-names " + name;
  options.words.no_row_names = "--no-row-names " + name;
  options.header = choice("header", name);
  options.row_names = choice("row-names", name);
  matrix_files::Reading reading = matrix_files::read_argument(arguments_.text(name), options);
  for (const std::string& remark : reading.notes) print_note(remark);
  return reading;
}

Matrix Inputs::matrix(const std::string& name, std::vector<std::string> usual_names) {
  matrix_files::Reading reading = read(name, std::move(usual_names));
  options_.length = reading.matrix.rows();
  options_.companion_decimal = reading.locale_decimal;
  others_ = reading.other_variables;
  return std::move(reading.matrix);
}

Matrix Inputs::columns(const std::string& name, std::vector<std::string> usual_names) {
  Matrix B = read(name, std::move(usual_names)).matrix;
  if (B.rows() == 0 && B.cols() == 0) return Matrix(0, 1);
  if (B.rows() == 1 && (options_.length != 1U || B.cols() == 0)) return matrix_files::transposed(B);
  return B;
}

std::string display_result(std::string_view name, const Matrix& A, int digits) {
  return display(name, A, digits, "; --json and --save give all of it");
}

Report report_columns(lufac::Flag flag, std::string_view name, const Matrix& columns) {
  if (!flag.ok()) return {.flag = flag, .message = flag.message(), .json = {{std::string(name), {}}}};
  return {.flag = flag,
          .text = display_result(name, columns),
          .json = {{std::string(name), MatrixValue{&columns}}},
          .variables = {{name, &columns}}};
}

std::string size_remark(std::string_view name, const Matrix& A) {
  return fmt::format("; {} is {} x {}", name, A.rows(), A.cols());
}

ExitCode deliver(const Report& report, const Arguments& arguments) {
  if (arguments.given("--save")) {
    if (report.flag.ok()) {
      save_variables(arguments.text("--save"), report.variables);
    } else {
      print_note(fmt::format("{} was not written, as iflag is not 0", arguments.text("--save")));
    }
  }
  const std::string message = report.message.empty() ? report.flag.message() : report.message;
  Printout printout;
  printout.say(fmt::format("{}iflag = {}: {}\n", report.text, report.flag.iflag(), message));
  printout.set("iflag", report.flag.iflag());
  printout.set("message", message);
  for (const Field& field : report.json) printout.set(field.key, field.value);
  printout.print(arguments.given("--json"));
  return report.flag.ok() ? ExitCode::done : ExitCode::failed;
}

}  // namespace homework::lu
