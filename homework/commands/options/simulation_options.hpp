// The options that simulations share, each group with the function that reads it. Those throw UsageError.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "homework/assignment/models/double_pendulum.hpp"
#include "homework/commands/options/command.hpp"
#include "homework/io/output/plot/animation.hpp"
#include "homework/tools/run/figures/scales.hpp"
#include "homework/tools/run/study.hpp"
#include "homework/tools/run/text_model.hpp"

namespace homework {

inline constexpr odes::Terms option_terms{.t_end = "--t-end",
                                          .rtol = "--rtol",
                                          .atol = "--atol",
                                          .fixed_step = "--step",
                                          .first_step = "",
                                          .max_step = "",
                                          .max_steps = "",
                                          .save_interval = "--sample",
                                          .save_at = "--at",
                                          .digits = "--digits",
                                          .budget = "--budget",
                                          .index = "",
                                          .jacobian = "",
                                          .band = "",
                                          .stiff_method = "--method radau",
                                          .series_method = "--method taylor",
                                          .terminal_event = "a when statement that stops it"};

/// --out, --format, --no-plot and --json.
[[nodiscard]] std::vector<Option> output_options();
/// --no-grey, which read_output also reads if the command has it.
[[nodiscard]] Option grey_option();
[[nodiscard]] Output read_output(const Arguments& arguments);
[[nodiscard]] Option log_option();
[[nodiscard]] LogAxes read_log_axes(const Arguments& arguments);

/// The span, the rows, the method, its step or tolerances, and the precision. Also output_options and
/// --no-grey.
[[nodiscard]] std::vector<Option> request_options(const Request& defaults, const std::string& method);
struct Span {
  double t0 = 0;
  double t_end = 0;
};

/// `longest_span` is the command's limit on --t-end. A model may bring its own span, and then run backwards
/// too.
[[nodiscard]] Request read_request(const Arguments& arguments, double longest_span,
                                   std::optional<Span> models_span = {});
/// --budget, with which a command offers --digits auto.
[[nodiscard]] Option budget_option();
[[nodiscard]] double read_budget(const Arguments& arguments);
[[nodiscard]] Option set_option();
/// The model that the argument `name` stands for, with the values of --set.
[[nodiscard]] TextModel read_model(const Arguments& arguments, const std::string& name);

/// Numbers and ranges such as 0:0.5:2, with commas between, or a file of numbers.
[[nodiscard]] std::vector<Number> read_numbers(const Arguments& arguments, const std::string& name);
/// A mass, a length or the like: of a size whose powers stay within double's range.
[[nodiscard]] Number read_quantity(const Arguments& arguments, const std::string& name,
                                   bool may_be_zero = false);

[[nodiscard]] Option gravity_option();
/// --g, --l1, --l2, --m1, --m2 and --y0.
[[nodiscard]] std::vector<Option> double_pendulum_options();
[[nodiscard]] DoublePendulum read_double_pendulum(const Arguments& arguments);

/// --model and --set, for a command whose subject is otherwise the double pendulum.
[[nodiscard]] std::vector<Option> model_options();
/// Nothing without --model.
[[nodiscard]] std::optional<TextModel> read_model_option(const Arguments& arguments);

[[nodiscard]] Option film_option();
/// Nothing without --animate. `slowdown` is the seconds of film per second of the run.
[[nodiscard]] std::optional<Animation> read_film(const Arguments& arguments, double t_end,
                                                 double slowdown = 1);

/// Prints a run's summary, names its failure if it has one, and draws its figures.
ExitCode present(const Study& study, const Output& output);

}  // namespace homework
