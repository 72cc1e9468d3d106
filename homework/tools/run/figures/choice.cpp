#include "homework/tools/run/figures/choice.hpp"

#include <algorithm>
#include <set>

#include <odes/equations.hpp>

#include "homework/errors.hpp"

namespace homework {
namespace {

constexpr std::size_t most_curves = 3 * most_panels;
constexpr std::size_t most_default_planes = 4;
constexpr std::size_t most_spaces = 4;
constexpr std::size_t most_paths = 8;
constexpr std::size_t most_families = 4;
constexpr std::size_t curves_of_a_family = 5;

bool has(const Names& names, const std::string& name) {
  return std::ranges::find(names, name) != names.end();
}

}  // namespace

Choice::Choice(const Model& model, const Plots& plots) : logs(plots.logs) {
  for (const Names& plot : plots.list) add(model, plot, plots.option);
  std::size_t asked_curves = 0;
  for (const Names& panel : panels) asked_curves += panel.size();
  if (asked_curves > most_curves || planes.size() > most_panels || spaces.size() > most_spaces) {
    refuse("{} is limited to {} columns against time, {} planes and {} views in space", plots.option,
           most_curves, most_panels, most_spaces);
  }
  for (const auto& column : model.equations->columns()) {
    if (column.conserved) conserved.push_back(column.name);
  }
  const std::vector<Family> all_families = find_families(model.columns);
  std::set<std::string_view> drawn_apart(conserved.begin(), conserved.end());
  for (const Family& family : all_families) {
    drawn_apart.insert(family.members.begin(), family.members.end());
    if (!family.name.ends_with('\'') && families.size() < most_families) families.push_back(family.thinned());
  }
  Names single;
  std::ranges::copy_if(model.columns, std::back_inserter(single),
                       [&](const std::string& name) { return !drawn_apart.contains(name); });

  wants_planes = !planes.empty();
  if (panels.empty()) choose_curves(single, all_families);
  choose_points(model);
  // Bodies with coordinates such as q[i,k] are better shown by their paths.
  if (!points.empty())
    std::erase_if(single, [](const std::string& name) { return name.find(',') != std::string::npos; });
  if (!wants_planes) choose_planes(model, single);
}

Names Choice::traced() const {
  std::set<std::string> names(curves.begin(), curves.end());
  for (const std::vector<Names>* const lists : {&panels, &planes, &points}) {
    for (const Names& list : *lists) names.insert(list.begin(), list.end());
  }
  return {names.begin(), names.end()};
}

void Choice::add(const Model& model, Names plot, std::string_view option) {
  const bool against_time = std::erase(plot, "t") > 0 || plot.size() == 1;
  if (plot.empty() || (plot.size() > 3 && !against_time))
    refuse("{} takes two or three columns for planes, as x,z, or t and others, as t,x,y", option);
  for (const std::string& name : plot) static_cast<void>(place_among(model.columns, name, option));
  if (against_time) {
    panels.push_back(plot);
    return;
  }
  if (plot.size() == 3) spaces.push_back(plot);
  for (std::size_t j = 1; j < plot.size(); ++j) {
    for (std::size_t i = 0; i < j; ++i) planes.push_back({plot[i], plot[j]});
  }
}

void Choice::choose_curves(const Names& single, const std::vector<Family>& all_families) {
  curves = single.size() <= most_curves ? single : spread(single, most_panels);
  left_out = single.size() - curves.size();
  for (const Family& family : spread(all_families, most_families)) {
    // The diagonal of a surface.
    Names members;
    const std::size_t count = std::max(family.across.size(), family.up.size());
    for (std::size_t k = 0; k < count; ++k) {
      const std::size_t row = k * family.up.size() / count, column = k * family.across.size() / count;
      members.push_back(family.members[row * family.across.size() + column]);
    }
    std::erase(members, "");
    if (members.empty()) continue;
    panels.push_back(spread(members, curves_of_a_family));
  }
}

/// Each variable against its rate, or else the first three in pairs.
void Choice::choose_planes(const Model& model, const Names& single) {
  const std::set<std::string_view> offered(single.begin(), single.end());
  Names moving;
  for (std::size_t i = 0; i < model.variables.size(); ++i) {
    const std::string& name = model.columns[i];
    const Variable& variable = model.variables[i];
    if (variable.judged == Variable::Judged::not_at_all || variable.discrete || !offered.contains(name))
      continue;
    if (name.ends_with('\'') && !name.ends_with("''")) planes.push_back({model.columns[i - 1], name});
    moving.push_back(name);
  }
  planes = spread(planes, most_default_planes);
  if (!planes.empty()) return;
  const bool is_whole_state = moving.size() <= 3;
  // The first few of many with indices are neighbours, as on a short rod.
  if (!is_whole_state) std::erase_if(moving, [](const std::string& name) { return name.ends_with(']'); });
  moving.resize(std::min<std::size_t>(moving.size(), 3));
  if (moving.size() > 1) add(model, moving, "");
  if (!is_whole_state) spaces.clear();
}

/// Variables of first order, such as Lorenz's x and y, are seldom a place, and have a phase plane.
void Choice::choose_points(const Model& model) {
  const Names names = model.equations->point_names();
  const Names states = model.equations->names();
  std::vector<Names> all;
  for (std::size_t k = 0; k < names.size(); k += 2) all.push_back({names[k], names[k + 1]});
  for (const Names& point : spread(all, most_paths)) {
    if (!has(states, point[0]) || has(model.columns, point[0] + "'")) points.push_back(point);
  }
}

}  // namespace homework
