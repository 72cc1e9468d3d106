#include <algorithm>
#include <cmath>
#include <numbers>
#include <tuple>

#include <odes/detail/decimal.hpp>
#include <odes/equations.hpp>
#include <odes/integrator.hpp>
#include <odes/simulation/plan.hpp>

namespace odes::simulation {
namespace {

using detail::either, detail::show, detail::suggest, detail::words;

/// The other methods' tolerances are doubles, and more digits would take them for ever.
constexpr int most_digits_of_tableaus = 300;
/// Radau IIA has order 13 at most, so it would crawl beyond this.
constexpr double finest_stiff = 1e-22;
/// Past so many variables, a survey would cost more than Taylor's method gains in double precision.
constexpr std::size_t largest_surveyed = 100;
/// With fewer stages Gauss-Legendre has no estimate of its error.
constexpr int least_adaptive_stages = 6;

template <class Method>
bool is(const AnyMethod& method) {
  return std::holds_alternative<Method>(method);
}

bool is_adaptive_gauss(const AnyMethod& method) {
  return is<GaussLegendre>(method) && std::get<GaussLegendre>(method).stages >= least_adaptive_stages;
}

double natural_step(const Model& model, const Request& request) {
  constexpr double steps_in_a_span = 200;
  if (model.natural_step > 0) return round_step(model.natural_step);
  const double span = span_of(model, request);
  return span > 0 ? round_step(span / steps_in_a_span) : 1;
}

std::optional<double> shorter(std::optional<double> a, std::optional<double> b) {
  return a && b ? std::min(*a, *b) : a ? a : b;
}

/// A variable is still held to rtol at a millionth of its size, as what it does there may decide when it
/// rises again. That would cost a grid dearly, at whose fronts every size occurs.
std::vector<double> own_tolerances(const Model& model, const Request& request, const Plan& plan) {
  constexpr double depth = 1e-6, depth_in_a_grid = 1e-2;
  if (!model.equations) return {};
  if (plan.control == Control::rounding) return {plan.rtol};
  if (plan.rtol == 0) return {request.default_atol};
  std::vector<double> parts;
  parts.reserve(model.variables.size());
  for (const Variable& variable : model.variables) {
    const double part =
        std::min(plan.rtol * (variable.family ? depth_in_a_grid : depth), request.default_atol);
    parts.push_back(std::max({part, std::min(plan.rtol, std::pow(10.0, -request.digits)), 1e-300}));
  }
  return parts;
}

/// The request's; or each variable's own; or else `unit` times what `size_of` gives for each variable.
void set_absolute_tolerances(const Model& model, const Request& request, double unit,
                             const std::function<double(const Variable&)>& size_of, Plan& plan) {
  plan.atol = request.atol;
  if (plan.atol.empty()) plan.own_atol = own_tolerances(model, request, plan);
  if (!plan.atol.empty() || model.equations) return;
  for (const Variable& variable : model.variables)
    plan.atol.push_back(std::max(unit * size_of(variable), 1e-300));
}

/// Gauss-Legendre with each step right to the request's digits, unless it gives a step or a tolerance.
Plan gauss_plan(const Model& model, const Request& request, GaussLegendre gauss = {}) {
  // At the natural step each stage is worth about two digits.
  if (request.digits > double_digits) gauss.stages = request.stages.value_or(request.digits / 4 * 2);
  gauss.subdivide = gauss.subdivide || !request.step || request.has_tolerance();
  Plan plan{.method = gauss,
            .form = model.nature == Nature::hamiltonian ? Form::canonical : Form::plain,
            .step = request.step};
  if (!gauss.subdivide) return plan;
  plan.control = request.step || request.has_tolerance() ? Control::tolerances : Control::rounding;
  if (!plan.step && model.natural_step > 0) plan.step = natural_step(model, request);
  plan.rtol = request.rtol > 0 ? *request.rtol : 2 * std::pow(10.0, -request.digits);
  const auto size_of = [&](const Variable& variable) {
    return plan.form == Form::canonical || variable.size > 0 ? variable.size_in(plan.form) : 1;
  };
  set_absolute_tolerances(model, request, plan.rtol, size_of, plan);
  return plan;
}

/// Taylor's method with each step right to rounding, unless the request gives a step or a tolerance.
Plan series_plan(const Model& model, const Request& request, const AnyMethod& method) {
  if (!model.has_series) {
    throw Refusal(request, "Taylor's method needs equations from text, and no constraint",
                  suggest("use ", request.terms.stiff_method));
  }
  Plan plan{.method = method, .form = Form::series, .step = request.step};
  if (request.step) return plan;
  plan.control = request.has_tolerance() ? Control::tolerances : Control::rounding;
  plan.rtol = request.rtol.value_or(request.atol.empty() ? 1 : std::ranges::min(request.atol));
  // The angles of a mechanism say how small its whole motion is.
  double size = model.nature == Nature::hamiltonian ? 1e-100 : 1;
  for (const Variable& variable : model.variables) {
    if (variable.judged == Variable::Judged::as_angle) size = std::max(size, variable.canonical_size);
  }
  const double unit = !request.rtol   ? plan.rtol
                      : plan.rtol > 0 ? std::min(plan.rtol, request.default_atol)
                                      : request.default_atol;
  set_absolute_tolerances(
      model, request, unit, [size](const Variable&) { return size; }, plan);
  return plan;
}

/// Gives the plan the request's tolerances, or the defaults. A relative one alone also caps the absolute one.
void hold_to_tolerances(const Model& model, const Request& request, Plan& plan) {
  plan.control = Control::tolerances;
  plan.rtol = request.rtol.value_or(request.default_rtol);
  const double unit = plan.rtol > 0 ? std::min(plan.rtol, request.default_atol) : request.default_atol;
  const auto size_of = [](const Variable& variable) {
    return variable.size > 0 ? std::min(variable.size, 1.0) : 1;
  };
  set_absolute_tolerances(model, request, unit, size_of, plan);
}

Plan plain_plan(const Model& model, const Request& request, const AnyMethod& method) {
  constexpr double assignments_step = 0.001;
  constexpr double steps_in_a_quick_one = 40;
  const bool canonical = is<GaussLegendre>(method) && model.nature == Nature::hamiltonian;
  Plan plan{.method = method, .form = canonical ? Form::canonical : Form::plain, .step = request.step};
  if (!plan.step && !traits(method).adaptive) {
    const double natural = natural_step(model, request);
    plan.step =
        natural >= 10 * assignments_step ? assignments_step : round_step(natural / steps_in_a_quick_one);
  }
  if (!plan.step || traits(method).stiff) hold_to_tolerances(model, request, plan);
  return plan;
}

/// Radau IIA, with tolerances that use the digits.
Plan wide_stiff_plan(const Model& model, Request request) {
  constexpr int spare_digits = 6;
  constexpr int most_digits_unremarked = 30;
  const double rtol = round_step(std::max(std::pow(10.0, spare_digits - request.digits), finest_stiff));
  if (!request.has_tolerance()) request.default_rtol = std::min(request.default_rtol, rtol);
  Plan plan = plain_plan(model, request, RadauIIA{});
  if (request.has_tolerance() || request.digits <= most_digits_unremarked) return plan;
  plan.note = detail::listed(
      {"a stiff model or a DAE is solved to about 22 digits, not " + std::to_string(request.digits),
       model.dae ? suggest("a lower ", request.terms.rtol, " gives more")
                 : suggest("", request.terms.series_method, " gives them all, slowly")},
      "; ");
  return plan;
}

/// Taylor's method where that pays. In double precision Automatic otherwise makes its own choice as it goes.
Plan automatic_plan(const Model& model, const Request& request, const AnyMethod& method,
                    const std::function<bool()>& is_stiff) {
  const bool wide = request.digits > double_digits;
  const bool may_gain =
      wide || (!request.has_tolerance() && model.has_series && model.nature == Nature::unknown &&
               model.variables.size() <= largest_surveyed);
  if (request.step || !may_gain) return plain_plan(model, request, method);
  if (model.dae ||
      (is_stiff ? is_stiff()
                : survey(model, model.in_double(Form::plain).problem, end_of(model, request)).stiff))
    return wide ? wide_stiff_plan(model, request) : plain_plan(model, request, method);
  return model.has_series ? series_plan(model, request, method) : plain_plan(model, request, method);
}

const AnyMethod& default_method(const Model& model, const Request& request) {
  static constexpr AnyMethod automatic = Automatic{}, radau = RadauIIA{}, taylor = Taylor{},
                             gauss = GaussLegendre{};
  if (model.nature == Nature::unknown) return automatic;
  if (model.nature == Nature::stiff) return radau;
  return request.digits > double_digits && !request.step && model.has_series ? taylor : gauss;
}

void check_request(const Model& model, const Request& request, const AnyMethod& method) {
  const Terms& terms = request.terms;
  const double t_end = end_of(model, request);
  if (model.equations && !model.equations->unknowns().empty()) {
    throw Refusal(detail::refusal(
        "this is a boundary value problem, and " + model.equations->unknowns()[0] + " is only a guess",
        "a run solves it, one case at a time"));
  }
  if (model.equations && model.equations->compiled().system.far_time != equations::none &&
      request.digits > double_digits)
    throw Refusal(detail::refusal("boundary values are found in double precision only",
                                  suggest("drop ", terms.digits)));
  if (std::isnan(t_end)) throw Refusal(request, words({terms.t_end, " is NaN, and must be finite"}));
  if (std::isinf(t_end) && !model.can_stop) throw Refusal(detail::endless_refusal(terms));
  if (model.dae && !traits(method).stiff) {
    throw Refusal(request, words({named(method).title, " cannot solve equations with a constraint"}),
                  suggest("use ", terms.stiff_method));
  }
  if (request.digits > double_digits && !model.in_more_digits) {
    throw Refusal(request, std::to_string(request.digits) + " digits need MPFR, which this build lacks");
  }
  if (request.digits > most_digits)
    throw Refusal(request, "the limit is " + std::to_string(most_digits) + " digits");
  const auto is_usable = [](double tolerance) { return tolerance >= 0 && std::isfinite(tolerance); };
  if (!is_usable(request.rtol.value_or(0)) || !std::ranges::all_of(request.atol, is_usable))
    throw Refusal(request, words({terms.rtol, " and ", terms.atol, " must be finite and not negative"}));
  const double finest = std::pow(10.0, -request.digits);
  const double atol =
      request.atol.empty() ? (request.rtol == 0 ? request.default_atol : 0) : std::ranges::min(request.atol);
  if (request.rtol && *request.rtol < finest && (*request.rtol > 0 ? atol < finest : atol == 0)) {
    throw Refusal(request,
                  words({terms.rtol, " ", show(*request.rtol), " needs more than ",
                         std::to_string(request.digits), " digits"}),
                  either({"raise it", terms.digits}));
  }
}

void check_plan(const Model& model, const Request& request, const Plan& plan) {
  const Terms& terms = request.terms;
  if (plan.control == Control::none && request.has_tolerance()) {
    throw Refusal(request, words({named(plan.method).title, " with a fixed step has no use for ",
                                  detail::listed({terms.rtol, terms.atol}, " or ")}));
  }
  if (plan.form != Form::series && request.digits > most_digits_of_tableaus) {
    throw Refusal(request,
                  words({named(plan.method).title, " takes at most ", std::to_string(most_digits_of_tableaus),
                         " digits"}),
                  either({suggest("lower ", terms.digits), suggest("use ", terms.series_method)}));
  }
  if (!plan.step && model.nature != Nature::hamiltonian) return;
  const double step = plan.step ? plan.step->value() : model.natural_step / 4;
  const double steps = span_of(model, request) / step;
  if (!(steps <= most_steps) && std::isfinite(end_of(model, request))) {
    throw Refusal(request,
                  words({"steps of ", show(step, 6), model.seconds(), " would number ", show(steps, 3),
                         ", past the limit of ", show(most_steps, 6)}),
                  request.step ? suggest("raise ", terms.fixed_step) : suggest("lower ", terms.t_end));
  }
  if (!request.sample && request.at.empty() && steps > request.most_rows) throw too_many_rows(request, steps);
}

std::string describe(const Model& model, const Request& request, const Plan& plan) {
  std::string text(named(plan.method).title);
  if (is<Automatic>(plan.method) && plan.form == Form::series) text += ", with Taylor";
  if (is_adaptive_gauss(plan.method))
    text += ", " + std::to_string(std::get<GaussLegendre>(plan.method).stages) + " stages";
  if (plan.step) text += ", h = " + show(plan.step->value(), 6) + model.seconds();
  if (plan.step && traits(plan.method).subdivides) text += " or less";
  if (plan.control != Control::none && !plan.counts_roundings() && (!plan.step || request.rtol))
    text += ", rtol = " + Number(plan.rtol).text();
  if (request.atol.size() == 1) text += ", atol = " + Number(request.atol[0]).text();
  if (request.digits > double_digits) text += ", " + std::to_string(request.digits) + " digits";
  if (plan.digits.last != plan.digits.first) text += " falling to " + std::to_string(plan.digits.last);
  return text;
}

}  // namespace

double round_step(double step) {
  return std::isfinite(step) ? detail::from_decimal<double>(show(step, 1)) : step;
}

Refusal too_many_rows(const Request& request, double expected) {
  return {request,
          words({"a row per step would give about ", show(expected, 2), " rows, past the limit of ",
                 show(request.most_rows, 6)}),
          suggest("use ", request.terms.save_interval)};
}

Survey survey(const Model& model, Problem<double> problem, double t_end, bool is_thorough) {
  constexpr std::uint64_t stiff_ratio = 20;
  const std::uint64_t longest = is_thorough ? 50'000 : 3000;
  const std::uint64_t longest_calm = is_thorough ? longest : model.variables.size() <= 10 ? 1000 : 200;
  const bool dae = !problem.mass.is_identity();
  problem.t_end = t_end;
  Plan plan{.method = Automatic{}, .max_steps = longest};
  hold_to_tolerances(model, {}, plan);
  Options<double> options = plan.options<double>();
  Integrator<double> run(problem, Automatic{}, options);
  while (run.step() && (run.stats().accepted < longest_calm || run.stats().jacobians > 0)) {
  }
  const std::uint64_t steps = std::max<std::uint64_t>(run.stats().accepted, 1);
  Survey result{run.t(), std::abs(run.t() - problem.t0) / static_cast<double>(steps), dae};
  if (dae || run.stats().jacobians == 0) return result;
  problem.t_end = run.t();
  options.max_steps = stiff_ratio * steps;
  result.stiff = solve(problem, DormandPrince8{}, options).status() == Status::too_many_steps;
  return result;
}

Plan Plan::of(const Model& model, const Request& request, const std::function<bool()>& is_stiff) {
  const AnyMethod method = request.method.value_or(default_method(model, request));
  check_request(model, request, method);
  Plan plan = is<Automatic>(method)       ? automatic_plan(model, request, method, is_stiff)
              : is<Taylor>(method)        ? series_plan(model, request, method)
              : is_adaptive_gauss(method) ? gauss_plan(model, request, std::get<GaussLegendre>(method))
                                          : plain_plan(model, request, method);
  check_plan(model, request, plan);
  plan.digits = {request.digits,
                 plan.counts_roundings() ? request.last_digits.value_or(request.digits) : request.digits};
  plan.first_step = request.first_step;
  plan.max_step = request.max_step;
  plan.max_steps = request.max_steps ? request.max_steps
                   : plan.step       ? static_cast<std::uint64_t>(2 * most_steps)
                                     : model.most_adaptive_steps;
  plan.terms = request.terms;
  plan.description = describe(model, request, plan);
  return plan;
}

Plan Plan::flow(const Model& model, Request request) {
  request.rtol = model.dae ? default_tolerance : 1e-13;
  request.default_atol = *request.rtol / 10;
  return of(model, request);
}

Plan Plan::sketch(const Model& model, Request request) {
  request.rtol = 1e-7;
  request.default_atol = *request.rtol / 10;
  Plan plan = of(model, request);
  if (!plan.own_atol.empty()) plan.own_atol = {plan.rtol};
  return plan;
}

int Plan::bits_at(double done) const {
  constexpr int guard_bits = 8;  // against the sum of many rounding errors
  const double wanted =
      counts_roundings() ? digits.at(std::clamp(done, 0.0, 1.0)) : std::max(digits.first, quad_digits);
  return static_cast<int>(std::ceil(wanted * std::numbers::ln10 / std::numbers::ln2)) + guard_bits -
         coarser_bits;
}

Plan Plan::reference(const Model& model, const Request& request) const {
  const Request bare{.t_end = end_of(model, request), .digits = request.digits};
  const bool hamiltonian = model.nature == Nature::hamiltonian;
  Plan plan{.method =
                is<RadauIIA>(method) || model.nature == Nature::stiff ? AnyMethod(RadauIIA{}) : Automatic{}};
  if (form == Form::series || (hamiltonian && request.digits > double_digits)) {
    plan = series_plan(model, bare, form == Form::series && is<Automatic>(method) ? method : Taylor{});
    plan.coarser_bits = 3;  // so that it errs more than a run that is right to rounding
  } else if (hamiltonian || (is_adaptive_gauss(method) && !request.step)) {
    plan = gauss_plan(model, bare);
  } else {
    constexpr double loosest = 1e-9;
    const double finest = (model.dae ? 1000 : 10) * std::pow(10.0, -request.digits);
    hold_to_tolerances(model, request, plan);
    if (traits(method).stiff) std::tie(plan.rtol, plan.atol) = std::tie(rtol, atol);
    // Two runs at like tolerances make like errors, so one that cannot be much better must be worse.
    const double factor = plan.loosest_tolerance() > 9 * finest ? 0.01 : 10;
    plan.rtol = std::clamp(plan.rtol * factor, finest, loosest);
    for (double& tolerance : plan.atol)
      tolerance = model.equations ? tolerance * factor : std::min(tolerance * factor, loosest);
    plan.own_atol = own_tolerances(model, request, plan);
    // In long steps an implicit method damps a small motion, even one that ought to grow.
    plan.max_step = std::max(5 * natural_step(model, request), 1e3 * detail::shortest_step(model.t0));
  }
  plan.digits = digits;
  if (plan.step) return plan;
  plan.max_step = shorter(plan.max_step, request.max_step);
  plan.max_steps = model.most_adaptive_steps;
  return plan;
}

Plan Plan::repeat(const Model& model, const Request& request) const {
  constexpr double finest = 1e-14;  // that Radau IIA reaches with ease
  if (control == Control::rounding) return reference(model, request);
  const double factor = model.dae ? 0.1 : 0.01;
  Plan plan = *this;
  plan.rtol = std::max(factor * rtol, std::min(rtol, finest));
  for (double& tolerance : plan.atol) tolerance *= factor;
  if (control != Control::none) plan.own_atol = own_tolerances(model, request, plan);
  if (step) plan.step = step->value() / 2;
  return plan;
}

}  // namespace odes::simulation
