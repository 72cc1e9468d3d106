#include "homework/assignment/report.hpp"

#include <algorithm>
#include <numbers>

#include "homework/assignment/formulas.hpp"
#include "homework/io/output/html.hpp"

namespace homework::assignment {
namespace {

/// Saves the figures, and gives each as an image under its name.
Fields images(const std::vector<Figure>& figures, const Output& output) {
  Fields fields;
  for (const Figure& figure : figures) {
    const std::string saved = output.save(figure);
    fields.push_back({figure.name, png_data_url(output.format == "png" ? saved : render(figure, "png"))});
  }
  return fields;
}

/// The paragraphs of a source file from the one that has `first` to the end of the function that has `last`.
std::string listing(std::string_view path, std::string_view first, std::string_view last) {
  const std::string_view source = built_in_file(path);
  const std::size_t start = source.rfind("\n\n", source.find(first)) + 2;
  const std::size_t indent = source.find_first_not_of(' ', start) - start;
  const std::string closing = "\n" + std::string(indent, ' ') + "}";
  return std::string(
      source.substr(start, source.find(closing + "\n", source.find(last, start)) + closing.size() - start));
}

/// Both sides of the equations at one state.
Fields equations_at(const odes::models::DoublePendulum<double>& equations, const std::array<double, 4>& y) {
  const std::array<double, 4> slope = equations.derivative(y);
  const lufac::FixedMatrix<double, 4> A = equations.system_matrix(y);
  std::array<double, 4> product{};
  for (std::size_t k = 0; k < 16; ++k) product[k / 4] += A(k / 4, k % 4) * y[k % 4];
  return {{"M", matrix_formula(equations.mass_matrix(y))},
          {"f", column_formula(equations.forces(y))},
          {"acceleration", column_formula(std::span(slope).last(2))},
          {"A", matrix_formula(A)},
          {"y", column_formula(y)},
          {"product", column_formula(product)}};
}

Fields orbit_fields(const Orbit& orbit) {
  return {{"method", orbit.result.method},
          {"steps", orbit.result.stats.accepted},
          {"digits", orbit.digits},
          {"budget_option", orbit.budget_option},
          {"double_is_enough", orbit.horizon_in_double >= orbit_span},
          {"horizon_in_double", typeset(orbit.horizon_in_double)},
          {"true_throughout", orbit.result.horizon >= orbit_span},
          {"horizon", typeset(orbit.result.horizon)},
          {"turns_over", turns_over(orbit.trace["theta2"])}};
}

Fields energy_fields(const Runs& runs) {
  const double available = runs.pendulum.available_energy();
  const auto error = [&](std::size_t k) { return runs.energies[k].drifts[0].largest; };
  std::vector<Fields> rows;
  bool orbit_lost = false;
  for (const Result& run : runs.energies) {
    const bool lost = run.horizon < energy_span;
    orbit_lost = orbit_lost || (lost && run.drifts[0].largest < 1e-3 * available);
    rows.push_back({{"method", run.method},
                    {"steps", run.stats.accepted},
                    {"error", typeset(run.drifts[0].largest, 2)},
                    {"relative", available > 0 ? typeset(run.drifts[0].largest / available, 2) : "–"},
                    {"horizon", lost ? typeset(run.horizon) : "the end"}});
  }
  return {{"initial", typeset(runs.energies[0].drifts[0].initial, 10)},
          {"available", typeset(available, 4)},
          {"gauss", typeset(error(0), 2)},
          {"rk4", typeset(error(1), 2)},
          {"dopri5", typeset(error(2), 2)},
          {"rk4_fails", !runs.energies[1].complete},
          {"rk4_at_rounding", error(1) < 10 * error(0)},
          {"orbit_lost", orbit_lost},
          {"runs", rows}};
}

Fields chaos_fields(const DoublePendulum& pendulum, const Output& output) {
  const Model model = pendulum.model();
  const double span = std::min(6000.0, 150000 * model.natural_step);  // a quick pendulum needs less time
  const Lyapunov lyapunov = lyapunov_exponent(model, span);
  const std::vector<Hit> section = poincare_section(pendulum, span);
  return {{"span", span},
          {"exponent", typeset(lyapunov.exponent)},
          // On a regular orbit neighbours part linearly, and the estimate is only log(span) / span or so.
          {"chaotic", lyapunov.exponent * span > 40},
          {"seconds_per_digit", typeset(std::numbers::ln10 / lyapunov.exponent, 2)},
          {"crosses", !section.empty()},
          {"image", images({lyapunov_figure(model, lyapunov), separation_figure(pendulum, orbit_span, output),
                            poincare_figure(pendulum, section, span)},
                           output)}};
}

Fields example_fields(const Study& study, const Output& output) {
  Fields fields = study.summary.fields();
  fields.insert(fields.end(), study.facts.begin(), study.facts.end());
  fields.push_back({"image", images(study.figures, output)});
  return fields;
}

}  // namespace

std::string report(const Runs& runs, const std::string& author, const std::string& options,
                   const Output& output) {
  const DoublePendulum& pendulum = runs.pendulum;
  const Model model = pendulum.model();
  std::vector<Figure> figures =
      orbit_figures(pendulum, Trust(model, runs.orbit.result, output), runs.orbit.trace);
  figures.push_back(energy_figure(pendulum, runs.energies));
  Fields fields{
      {"author", author.empty() ? Value() : Value(author)},
      {"description", model.description},
      {"options", options},
      {"at_rest", pendulum.available_energy() == 0},
      {"grey", output.grey},
      {"start", equations_at(pendulum.equations<double>(), pendulum.start<double>())},
      {"check", equations_at(pendulum.equations<double>(), {1, 0.5, 2, -3})},
      {"orbit", orbit_fields(runs.orbit)},
      {"energy", energy_fields(runs)},
      {"image", images(figures, output)},
      {"lu", lu_fields()},
      {"model_listing", listing("odes/models/double_pendulum.hpp", " mass_matrix(", " derivative(")},
      {"rk4_listing", listing("odes/methods/rk4.hpp", " rk4_step(", " rk4_step(")},
      {"lu_listing", listing("lufac/textbook.hpp", " LUfac(", " Usolve(")}};
  if (runs.examples) {
    fields.push_back(
        {"beyond",
         Fields{{"chaos", chaos_fields(pendulum, output)},
                {"pendulum", example_fields(runs.examples->pendulum, output.inside("pendulum"))},
                {"chain", example_fields(runs.examples->chain, output.inside("chain"))},
                {"robertson", example_fields(runs.examples->robertson, output.inside("robertson"))}}});
  }
  return with_mathml(fill_template("homework/assignment/report.html", fields));
}

}  // namespace homework::assignment
