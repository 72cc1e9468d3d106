#include "homework/tools/fit/equilibria_report.hpp"

#include <algorithm>
#include <cmath>
#include <string>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "homework/io/output/csv_writer.hpp"
#include "homework/io/output/printout.hpp"
#include "homework/tools/fit/portrait.hpp"

namespace homework {
namespace {

using Shape = odes::Equilibrium::Shape;

std::string_view shape_word(const odes::Equilibrium& point) {
  return point.shape == Shape::none ? "" : name(point.shape);
}

void write_points(const std::vector<std::string>& names, const odes::Equilibria& equilibria,
                  const Output& output) {
  std::vector<std::string> own{"kind", "shape"};
  for (std::size_t k = 1; !equilibria.found.empty() && k <= equilibria.found[0].eigenvalues.size(); ++k)
    own.insert(own.end(), {fmt::format("re{}", k), fmt::format("im{}", k)});
  CsvWriter table(output.folder / "equilibria.csv",
                  csv_header(names_beside(own, names)) + "," + csv_header(own));
  for (const odes::Equilibrium& point : equilibria.found) {
    std::string line =
        fmt::format("{},{},{}", fmt::join(point.state, ","), name(point.kind), shape_word(point));
    for (const std::complex<double> z : point.eigenvalues) line += fmt::format(",{},{}", z.real(), z.imag());
    table.line(line);
  }
  table.commit();
}

void say_point(const std::vector<std::string>& names, const odes::Equilibrium& point, Printout& summary) {
  std::vector<std::string> state, eigenvalues, frequencies;
  for (std::size_t i = 0; i < names.size(); ++i)
    state.push_back(fmt::format("{} = {:.9g}", names[i], point.state[i]));
  for (const std::complex<double> z : point.eigenvalues) {
    if (z.imag() < 0) continue;
    eigenvalues.push_back(std::isnan(z.real()) ? "none"
                          : z.imag() == 0      ? fmt::format("{:.6g}", z.real())
                          : z.real() == 0      ? fmt::format("±{:.6g}i", z.imag())
                                               : fmt::format("{:.6g} ± {:.6g}i", z.real(), z.imag()));
    if (z.real() == 0 && z.imag() > 0) frequencies.push_back(fmt::format("{:.6g}", z.imag()));
  }
  summary.say(fmt::format("\n{}\n", abridged(state)));
  summary.add("", "kind",
              fmt::format("{}{}{}{}", name(point.kind),
                          point.shape == Shape::none     ? ""
                          : point.shape == Shape::centre ? ", to first order a "
                                                         : " ",
                          shape_word(point), point.isolated ? "" : ", not isolated"));
  summary.add("", "eigenvalues", abridged(eigenvalues));
  if (!frequencies.empty()) summary.add("", "normal modes", abridged(frequencies), "radians per unit of t");
}

Fields fields_of(const std::vector<std::string>& names, const odes::Equilibrium& point) {
  Fields state;
  for (std::size_t i = 0; i < names.size(); ++i) state.push_back({names[i], point.state[i]});
  std::vector<std::vector<double>> pairs;
  pairs.reserve(point.eigenvalues.size());
  for (const std::complex<double> z : point.eigenvalues) pairs.push_back({z.real(), z.imag()});
  Fields fields{{"state", state}, {"eigenvalues", pairs}, {"kind", name(point.kind)}};
  if (point.shape != Shape::none) fields.push_back({"shape", name(point.shape)});
  fields.push_back({"isolated", point.isolated});
  return fields;
}

Figure portrait_figure(const TextModel& text, const odes::Equilibria& equilibria) {
  const std::vector<std::string> names = text.equations.names();
  const Model model = text.model({text.equations.start_name(names[0]), text.equations.start_name(names[1])});
  return {.name = "portrait",
          .title = "Phase portrait of " + model.title,
          .subtitle = model.description,
          .panels = {phase_portrait(text.equations, equilibria)},
          .height = 1000};
}

}  // namespace

void report_equilibria(const TextModel& text, const std::vector<odes::Side>& box, const Output& output) {
  constexpr std::size_t most_printed = 40;
  check_output(output.folder / "equilibria.csv");
  const odes::Equilibria equilibria = odes::equilibria(text.equations, box);
  const std::vector<std::string> names = text.equations.names();
  const std::size_t count = equilibria.found.size();
  write_points(names, equilibria, output);
  Printout summary;
  summary.say(fmt::format("{}: found {} {} in the box. The search cannot show that there are no {}.\n",
                          in_one_line(text.name), count, count == 1 ? "equilibrium" : "equilibria",
                          count == 0 ? "such points" : "others"));
  std::vector<Fields> points;
  for (const odes::Equilibrium& point : equilibria.found) {
    points.push_back(fields_of(names, point));
    if (points.size() <= most_printed) say_point(names, point, summary);
  }
  summary.say(count > most_printed ? "\n...\n\n" : "\n");
  summary.set("status", "success");
  summary.set("equilibria", points);
  summary.set("notes", equilibria.notes);
  std::vector<Figure> figures;
  if (output.plot && names.size() == 2 && text.equations.compiled().system.is_explicit)
    figures.push_back(portrait_figure(text, equilibria));
  output.list_files({"equilibria.csv"}, figures, summary);
  summary.print(output.json);
  for (const std::string& note : equilibria.notes) print_note(note);
  for (const Figure& figure : figures) output.save(figure);
}

}  // namespace homework
