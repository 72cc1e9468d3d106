#include "homework/simulation/plan.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include <fmt/format.h>

#include "homework/errors.hpp"

namespace homework {
namespace {

/// The other methods' tolerances are doubles, and more digits would take them for ever.
constexpr int most_digits_of_tableaus = 300;

[[noreturn]] void refuse(const Request& request, const std::string& cause, std::string_view advice) {
  throw UsageError(fmt::format("{}; {}", cause, request.advice.empty() ? advice : request.advice));
}

double natural_step(const Model& model, const Request& request) {
  if (model.natural_step > 0) return round_step(model.natural_step);
  return request.t_end.value() > 0 ? round_step(request.t_end.value() / 200) : 1;
}

/// See Model::least_reference_steps.
std::optional<double> longest_looking_step(const Model& model, const Request& request) {
  if (model.least_reference_steps == 0 || request.t_end.value() == 0) return {};
  if (request.digits <= double_digits) return request.t_end.value() / model.least_reference_steps;
  // A Gaussian pulse shows from a distance that grows as the root of the digits.
  constexpr double steps_at_50_digits = 100;
  return request.t_end.value() / (steps_at_50_digits * std::min(1.0, std::sqrt(50.0 / request.digits)));
}

std::vector<double> absolute_tolerances(const Model& model, const Request& request) {
  std::vector<double> atol;
  atol.reserve(model.variables.size());
  for (const Variable& variable : model.variables) {
    atol.push_back(
        request.atol.value_or(request.default_atol * (variable.size > 0 ? std::min(variable.size, 1.0) : 1)));
  }
  return atol;
}

/// Gauss-Legendre with each step right to the request's digits, unless it gives a step or a tolerance.
Plan gauss_plan(const Model& model, const Request& request) {
  // At the natural step each stage is worth about two digits.
  const int stages = request.stages.value_or(std::max(8, request.digits / 4 * 2));
  const bool subdivide = !request.step || request.rtol || request.atol;
  Plan plan{.method = odes::GaussLegendre{.stages = stages, .subdivide = subdivide},
            .step = request.step.value_or(natural_step(model, request)),
            .canonical = !model.canonical_sizes.empty(),
            .to_rounding = !request.step && !request.rtol && !request.atol,
            .description = fmt::format(", {} stages", stages)};
  if (!subdivide) return plan;
  if (!request.step && model.natural_step == 0) plan.step.reset();
  plan.rtol = request.rtol > 0 ? *request.rtol : 2 * std::pow(10.0, -request.digits);
  for (std::size_t i = 0; i < model.variables.size(); ++i) {
    const double size = plan.canonical                ? model.canonical_sizes[i]
                        : model.variables[i].size > 0 ? model.variables[i].size
                                                      : 1;
    plan.atol.push_back(request.atol.value_or(std::max(size * *plan.rtol, 1e-300)));
  }
  return plan;
}

/// Taylor's method with each step right to rounding, unless the request gives a step or a tolerance.
Plan series_plan(const Model& model, const Request& request, const odes::AnyMethod& method) {
  if (!model.has_series)
    refuse(request, "Taylor's method needs equations from text, and no constraint", "use --method radau");
  if (request.step && (request.rtol || request.atol))
    throw UsageError("--method taylor with a fixed step has no use for --rtol or --atol");
  Plan plan{.method = method, .step = request.step, .series = true};
  if (request.step) return plan;
  plan.to_rounding = plan.in_roundings = !request.rtol && !request.atol;
  plan.rtol = plan.to_rounding ? 1 : request.rtol.value_or(*request.atol);
  for (std::size_t i = 0; i < model.variables.size(); ++i) {
    // The pendulum's angles say how small its whole motion is.
    const double size = model.canonical_sizes.empty()
                            ? 1
                            : std::max({model.canonical_sizes[0], model.canonical_sizes[1], 1e-100});
    plan.atol.push_back(request.atol.value_or(size * (*plan.rtol > 0 ? *plan.rtol : default_tolerance)));
  }
  return plan;
}

Plan plain_plan(const Model& model, const Request& request, const odes::NamedMethod& choice) {
  const odes::MethodTraits traits = odes::traits(choice.method);
  Plan plan{.method = choice.method, .step = request.step};
  if (auto* const radau = std::get_if<odes::RadauIIA>(&plan.method)) radau->stages = request.stages;
  plan.canonical = std::holds_alternative<odes::GaussLegendre>(plan.method) && !model.canonical_sizes.empty();
  if (!plan.step && !traits.adaptive) {
    // The assignment's step, unless the motion is too quick for it.
    const double natural = natural_step(model, request);
    plan.step = natural >= 0.01 ? 0.001 : round_step(natural / 40);
  }
  if (!plan.step || traits.stiff) {
    plan.rtol = request.rtol.value_or(default_tolerance);
    plan.atol = absolute_tolerances(model, request);
  } else if (request.rtol || request.atol) {
    throw UsageError(
        fmt::format("--method {} with a fixed step has no use for --rtol or --atol", choice.name));
  }
  return plan;
}

void check_step_count(const Request& request, double step) {
  const double steps = request.t_end.value() / step;
  if (!(steps <= most_steps)) {
    refuse(
        request,
        fmt::format("steps of {:g} s would number {:.3g}, past the limit of {:g}", step, steps, most_steps),
        request.step ? "raise --step" : "lower --t-end");
  }
  if (request.csv != nullptr && !request.sample && request.at.empty() && steps > most_rows) {
    refuse(request,
           fmt::format("a row per step would give {:.3g} rows, past the limit of {:g}", steps, most_rows),
           "use --sample");
  }
}

}  // namespace

double round_step(double step) { return std::stod(fmt::format("{:.0e}", step)); }

Plan Plan::of(const Model& model, const Request& request) {
  const odes::NamedMethod& choice =
      request.method == automatic_series.name
          ? automatic_series
          : *odes::find_method(request.method.empty() ? model.default_method : request.method);
  if (model.dae && !odes::traits(choice.method).stiff) {
    refuse(request, fmt::format("{} cannot solve equations with a constraint", choice.title),
           "use --method radau");
  }
  if (request.rtol && *request.rtol < std::pow(10.0, -request.digits) &&
      (request.rtol > 0 || request.atol == 0)) {
    refuse(request, fmt::format("--rtol {:g} needs more than {} digits", *request.rtol, request.digits),
           "raise it, or --digits");
  }

  const bool series = choice.name == "taylor" || choice.name == automatic_series.name;
  if (!series && request.digits > most_digits_of_tableaus) {
    refuse(request, fmt::format("{} takes at most {} digits", choice.title, most_digits_of_tableaus),
           "lower --digits, or use --method taylor");
  }
  Plan plan = series                   ? series_plan(model, request, choice.method)
              : choice.name == "gauss" ? gauss_plan(model, request)
                                       : plain_plan(model, request, choice);
  plan.digits = {request.digits,
                 plan.in_roundings ? request.last_digits.value_or(request.digits) : request.digits};
  plan.max_steps = plan.step ? static_cast<std::uint64_t>(2 * most_steps) : model.most_adaptive_steps;
  // A run that was left to us looks for narrow features of f too, at other times than its check does.
  const bool left_to_us = choice.name.starts_with("auto") && !plan.step && !request.rtol && !request.atol;
  if (const auto longest = longest_looking_step(model, request); longest && left_to_us && !model.dae)
    plan.max_step = std::numbers::sqrt2 * *longest;
  if (plan.step) check_step_count(request, plan.step->value());
  if (!plan.step && !model.canonical_sizes.empty()) check_step_count(request, model.natural_step / 4);

  plan.description.insert(0, choice.title);
  if (plan.step) plan.description += fmt::format(", h = {:g}{}", plan.step->value(), model.seconds());
  if (plan.step && odes::traits(plan.method).subdivides) plan.description += " or less";
  if (plan.rtol && !plan.in_roundings && (!plan.step || request.rtol))
    plan.description += fmt::format(", rtol = {}", *plan.rtol);
  if (request.atol) plan.description += fmt::format(", atol = {}", *request.atol);
  if (request.digits > double_digits) plan.description += fmt::format(", {} digits", request.digits);
  if (plan.digits.last != plan.digits.first)
    plan.description += fmt::format(" falling to {}", plan.digits.last);
  return plan;
}

int Plan::bits_at(double done) const {
  const double wanted =
      in_roundings ? digits.at(std::clamp(done, 0.0, 1.0)) : std::max(digits.first, quad_digits);
  return static_cast<int>(std::ceil(wanted * std::numbers::ln10 / std::numbers::ln2)) + guard_bits;
}

Plan Plan::reference(const Model& model, const Request& request) {
  const std::optional<double> max_step = longest_looking_step(model, request);
  const bool series = request.method == "taylor" || request.method == automatic_series.name;
  if (series || (model.default_method == "gauss" && request.digits > double_digits)) {
    // Its coarser rounding and truncation make it err more than a run that is right to rounding.
    constexpr int coarser_bits = 3;
    const Request plain{.t_end = request.t_end, .digits = request.digits};
    Plan plan = series_plan(
        model, plain, request.method == automatic_series.name ? automatic_series.method : odes::Taylor{});
    const bool falls = series && !request.rtol && !request.atol && !request.step;
    plan.digits = {request.digits, falls ? request.last_digits.value_or(request.digits) : request.digits};
    plan.guard_bits -= coarser_bits;
    if (request.digits <= double_digits) {
      *plan.rtol *= 1 << coarser_bits;
      for (double& atol : plan.atol) atol *= 1 << coarser_bits;
    }
    plan.max_step = max_step;
    plan.max_steps = model.most_adaptive_steps;
    return plan;
  }
  if (model.default_method == "gauss" || (request.method == "gauss" && !request.step)) {
    Plan plan = gauss_plan(model, {.t_end = request.t_end, .digits = request.digits});
    if (!plan.step) plan.max_step = max_step;
    plan.digits = {request.digits, request.digits};
    return plan;
  }
  constexpr double loosest = 1e-9;
  const double rtol = request.rtol.value_or(default_tolerance);
  const double finest = (model.dae ? 1000 : 10) * std::pow(10.0, -request.digits);
  // Two runs at like tolerances make like errors, so one that cannot be much better must be worse.
  const bool can_be_better = std::max(rtol, request.atol.value_or(request.default_atol)) > 9 * finest;
  const double factor = can_be_better ? 0.01 : 10;
  Plan plan{.method = odes::find_method(request.method == "radau" ? "radau" : model.default_method)->method,
            .rtol = std::clamp(rtol * factor, finest, loosest),
            .atol = absolute_tolerances(model, request),
            // In long steps an implicit method damps a small motion, even one that ought to grow.
            .max_step = std::min(5 * natural_step(model, request), max_step.value_or(INFINITY)),
            .max_steps = model.most_adaptive_steps,
            .digits = {request.digits, request.digits}};
  for (double& atol : plan.atol) atol = std::min(atol * factor, loosest);
  return plan;
}

std::string advice_for(odes::Remedy remedy, const std::string& advice, const Request& request) {
  if (!request.advice.empty()) return request.advice;
  switch (remedy) {
    case odes::Remedy::shorter_step:
      return "the solution may blow up there; if not, give a shorter --step";
    case odes::Remedy::looser_tolerance:
      return "the solution may blow up there; if not, raise --rtol and --atol, or --digits";
    case odes::Remedy::more_steps:
      return "lower --t-end, or raise --rtol and --atol";
    case odes::Remedy::stiff_method:
      return "use --method radau";
    default:
      return advice;
  }
}

void check_rows_so_far(const Request& request, std::uint64_t rows, double t) {
  // After so many rows their rate is known well enough to refuse a run that is far past the limit.
  const auto written = static_cast<double>(rows);
  if (written < most_rows / 40 || request.sample) return;
  const double expected = written * request.t_end.value() / t;
  if (written > most_rows || expected > 2 * most_rows) {
    refuse(request,
           fmt::format("a row per step would give about {:.2g} rows, past the limit of {:g}", expected,
                       most_rows),
           "use --sample");
  }
}

}  // namespace homework
