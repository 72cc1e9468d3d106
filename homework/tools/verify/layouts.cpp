#include "homework/tools/verify/layouts.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <string>
#include <vector>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "homework/errors.hpp"

namespace homework::verification {
namespace {

using Names = std::vector<std::string>;
using Places = std::vector<std::size_t>;

/// Fewer rows give no derivative.
constexpr std::size_t least_rows_for_rates = 5;
constexpr std::size_t most_permuted = 4;

bool is_complete(const Places& places) { return std::ranges::count(places, absent) == 0; }

/// The columns that no name has claimed. Those of the model's other outputs, such as its energy, are claimed.
Places free_columns(const Model& model, const Table& table, const Places& named) {
  const bool by_name = std::ranges::any_of(named, [](std::size_t j) { return j != absent; });
  const Places taken = by_name ? places_of(model.columns, table.names) : Places();
  Places free;
  for (std::size_t j = 0; j < table.width(); ++j) {
    if (std::ranges::count(taken, j) == 0) free.push_back(j);
  }
  return free;
}

/// The orders in which programs keep the variables `open`.
std::vector<Places> usual_orders(Places open, const std::vector<Pair>& pairs) {
  std::vector<Places> orders{open};
  if (2 * pairs.size() == open.size()) {
    std::vector<Places> more(4, open);
    for (std::size_t k = 0, n = pairs.size(); k < n; ++k) {
      more[0][k] = more[1][2 * k] = more[2][n + k] = more[3][2 * k + 1] = pairs[k].coordinate;
      more[0][n + k] = more[1][2 * k + 1] = more[2][k] = more[3][2 * k] = pairs[k].rate;
    }
    for (const Places& order : more) {
      if (std::ranges::count(orders, order) == 0 && std::ranges::is_permutation(order, open))
        orders.push_back(order);
    }
    return orders;
  }
  while (open.size() <= most_permuted && std::next_permutation(open.begin(), open.end()))
    orders.push_back(open);
  return orders;
}

/// Whether these columns are the ends of rods of constant length, joined in a chain from the origin.
bool are_rods(const Table& table, const Places& places) {
  for (std::size_t k = 0; k < places.size(); k += 2) {
    std::vector<double> lengths;
    for (std::size_t row = 0; row < std::min<std::size_t>(table.rows.size(), 2000); ++row) {
      const Vector& y = table.rows[row];
      const double length = std::hypot(y[places[k]] - (k > 0 ? y[places[k - 2]] : 0),
                                       y[places[k + 1]] - (k > 0 ? y[places[k - 1]] : 0));
      if (std::isfinite(length)) lengths.push_back(length);
    }
    if (lengths.empty() || !(std::ranges::min(lengths) > 0.98 * std::ranges::max(lengths))) return false;
  }
  return true;
}

void add_positions(const Model& model, const Table& table, std::size_t rods, std::vector<Layout>& layouts) {
  Names names;
  Places by_rod;
  Places by_axis;
  for (std::size_t k = 0; k < rods; ++k) {
    const std::string number = rods > 1 ? std::to_string(k + 1) : "";
    names.insert(names.end(), {'x' + number, 'y' + number});
    by_rod.insert(by_rod.end(), {2 * k, 2 * k + 1});
    by_axis.insert(by_axis.end(), {k, rods + k});
  }
  const Places named = places_of(names, table.names);
  if (is_complete(named)) layouts.clear();
  for (const Places& places :
       is_complete(named) ? std::vector<Places>{named} : std::vector{by_rod, by_axis}) {
    // Only of the built-in pendulum do we know that its angles are those of such rods.
    if (table.width() >= 2 * rods && are_rods(table, places))
      layouts.push_back({Layout::Kind::positions, places, is_complete(named) && !model.equations});
  }
  if (layouts.empty() && is_complete(named))
    refuse("the columns {} are not the ends of rods of constant length from (0, 0); save the angles",
           fmt::join(names, ", "));
}

/// Such as p1 or p_theta1 for theta1. A place is `absent` if there is none.
Places with_named_momenta(const Model& model, const std::vector<Pair>& pairs, const Table& table,
                          Places places) {
  for (const Pair& pair : pairs) {
    const std::string& name = model.columns[pair.coordinate];
    const std::string number = name.substr(name.find_last_not_of("0123456789") + 1);
    places[pair.rate] = std::ranges::min(places_of({'p' + name, 'p' + number, "pth" + number}, table.names));
  }
  return places;
}

/// Without regard to units or to the angles' origin.
std::vector<Layout> arrangements(const Model& model, const Table& table) {
  using enum Layout::Kind;
  const std::size_t n = model.variables.size();
  const Names wanted(model.columns.data(), model.columns.data() + n);
  const Places named = places_of(wanted, table.names);
  const Places free = free_columns(model, table, named);
  Places open;
  for (std::size_t i = 0; i < n; ++i) {
    const bool optional =
        is_algebraic(model, i) && (free.size() < table.width() || open.size() >= free.size());
    if (named[i] == absent && !optional) open.push_back(i);
  }
  if (open.empty()) return {{state, named, true}};

  const std::vector<Pair> pairs = pairs_of(model);
  const bool mechanical = 2 * pairs.size() == n;
  const bool has_momenta = mechanical && model.nature == Nature::hamiltonian;
  if (const Places places = with_named_momenta(model, pairs, table, named);
      has_momenta && is_complete(places))
    return {{momenta, places, true}};

  std::vector<Layout> layouts;
  for (const Layout::Kind kind : {state, momenta}) {
    if (free.size() < open.size() || (kind == momenta && !has_momenta)) break;
    for (const Places& order : usual_orders(open, pairs)) {
      layouts.push_back({kind, named, n == 1 && free.size() == 1});
      for (std::size_t k = 0; k < order.size(); ++k) layouts.back().places[order[k]] = free[k];
    }
  }
  if (mechanical && table.rows.size() >= least_rows_for_rates) {
    Layout alone{coordinates, Places(n, absent), true};
    std::size_t next = 0;
    for (const Pair& pair : pairs) {
      const std::size_t place = named[pair.coordinate];
      alone.named &= place != absent;
      alone.places[pair.coordinate] = place != absent ? place : next < free.size() ? free[next] : absent;
      next += place == absent ? 1 : 0;
    }
    alone.far_fetched = !alone.named && !layouts.empty();
    if (!alone.named &&
        std::ranges::all_of(pairs, [&](const Pair& pair) { return is_angle(model, pair.coordinate); }))
      add_positions(model, table, pairs.size(), layouts);
    if (next <= free.size() && (layouts.empty() || layouts.back().kind != positions))
      layouts.push_back(alone);
  }
  if (layouts.empty()) {
    refuse(
        "the table has {} columns beside the times, and none is left for {}; it needs {}. If the times are "
        "kept apart, give them with {}",
        table.width(), wanted[open[std::min(free.size(), open.size() - 1)]], fmt::join(wanted, ", "),
        table.times_option);
  }
  return layouts;
}

void undo_units(const Layout& layout, const std::vector<Pair>& angles, Vector& y) {
  using enum Layout::Origin;
  constexpr double pi = std::numbers::pi;
  const bool rates = layout.kind == Layout::Kind::state || layout.kind == Layout::Kind::momenta;
  for (std::size_t k = 0; k < angles.size(); ++k) {
    double unused = 0;
    double& angle = y[angles[k].coordinate];
    double& rate = rates && angles[k].rate != absent ? y[angles[k].rate] : unused;
    if (layout.degrees != Layout::Degrees::none) angle *= pi / 180;
    if (layout.degrees == Layout::Degrees::angles_and_rates) rate *= pi / 180;
    if (layout.origin == opposite || layout.origin == quarter_turn)
      angle += layout.origin == opposite ? pi : pi / 2;
    if (layout.origin == opposite_mirrored) {
      angle = pi - angle;
      rate = -rate;
    }
    if (layout.origin != previous_angle || k == 0) continue;
    angle += y[angles[k - 1].coordinate];
    // The momentum of a relative angle is that of all the rods that it turns.
    if (layout.kind == Layout::Kind::momenta) y[angles[k - 1].rate] -= rate;
    if (layout.kind == Layout::Kind::state) rate += y[angles[k - 1].rate];
  }
}

/// The rate of an angle that has none is `absent`.
std::vector<Pair> angles_of(const Model& model, const std::vector<Pair>& pairs) {
  std::vector<Pair> angles;
  for (std::size_t i = 0; i < model.variables.size(); ++i) {
    const auto pair = std::ranges::find(pairs, i, &Pair::coordinate);
    if (is_angle(model, i)) angles.push_back({i, pair == pairs.end() ? absent : pair->rate});
  }
  return angles;
}

}  // namespace

std::vector<Pair> pairs_of(const Model& model) {
  const odes::Problem<double> problem = model.in_double({}).problem;
  std::vector<double> y(problem.y0.size());
  std::vector<double> slope(y.size());
  for (std::size_t j = 0; j < y.size(); ++j) y[j] = std::sqrt(static_cast<double>(j) + 0.1);
  problem.f(problem.t0, y, slope);
  std::vector<Pair> pairs;
  std::vector<bool> used(y.size());
  for (std::size_t i = 0; i < y.size(); ++i) {
    const auto rate = static_cast<std::size_t>(std::ranges::find(y, slope[i]) - y.begin());
    if (rate == y.size() || rate == i || used[i] || used[rate]) continue;
    pairs.push_back({i, rate});
    used[i] = used[rate] = true;
  }
  return pairs;
}

std::vector<Layout> possible_layouts(const Model& model, const Table& table) {
  using enum Layout::Origin;
  using Degrees = Layout::Degrees;
  std::vector<Layout> plain = arrangements(model, table);
  const std::vector<Pair> angles = angles_of(model, pairs_of(model));
  if (angles.empty()) return plain;
  const bool is_chain = angles.size() > 1 && std::ranges::count(angles, absent, &Pair::rate) == 0;
  std::vector<Layout> all;
  for (const Layout::Origin origin :
       {Layout::Origin::same, previous_angle, opposite, opposite_mirrored, quarter_turn}) {
    for (const Degrees degrees : {Degrees::none, Degrees::angles, Degrees::angles_and_rates}) {
      for (Layout layout : plain) {
        // For positions, a mirrored angle means that y points down.
        const bool positions = layout.kind == Layout::Kind::positions;
        if (positions &&
            (degrees != Degrees::none || (origin != Layout::Origin::same && origin != opposite_mirrored)))
          continue;
        if (origin == previous_angle && !is_chain) continue;
        if (degrees == Degrees::angles_and_rates && layout.kind != Layout::Kind::state) continue;
        layout.origin = origin;
        layout.degrees = degrees;
        layout.far_fetched |= origin > previous_angle && !positions;
        all.push_back(layout);
      }
    }
  }
  return all;
}

Trajectory read_as(const Layout& layout, const Model& model, const std::vector<Pair>& pairs,
                   const Table& table) {
  const std::vector<double> start = model.in_double({}).problem.y0;
  const auto to_state =
      layout.kind == Layout::Kind::momenta ? model.in_double(Form::canonical).to_state : nullptr;
  const std::vector<Pair> angles = angles_of(model, pairs);
  const Places& places = layout.places;
  Trajectory read{.columns_option = table.columns_option};
  for (std::size_t row = 0; row < table.t.size(); ++row) {
    const Vector& cells = table.rows[row];
    Vector y(start.data(), start.size());
    for (std::size_t i = 0; i < y.size() && layout.kind != Layout::Kind::positions; ++i)
      y[i] = places[i] == absent ? y[i] : cells[places[i]];
    for (std::size_t k = 0; k < places.size() && layout.kind == Layout::Kind::positions; k += 2) {
      y[angles[k / 2].coordinate] = std::atan2(cells[places[k]] - (k > 0 ? cells[places[k - 2]] : 0),
                                               (k > 0 ? cells[places[k - 1]] : 0) - cells[places[k + 1]]);
    }
    undo_units(layout, angles, y);
    if (to_state) to_state({std::begin(y), y.size()});
    if (!std::all_of(std::begin(y), std::end(y), [](double x) { return std::isfinite(x); })) {
      read.broken_at = table.t[row];
      break;
    }
    read.t.push_back(table.t[row]);
    read.y.push_back(y);
  }
  if (layout.kind >= Layout::Kind::coordinates) derive_rates(model, pairs, read);
  return read;
}

std::vector<std::string> notes_on(const Layout& layout, const Model& model, const Table& table) {
  const bool positions = layout.kind == Layout::Kind::positions;
  const std::vector<Pair> pairs = pairs_of(model);
  Names guesses;
  for (std::size_t i = 0; i < layout.places.size(); ++i) {
    const std::size_t j = layout.places[i];
    if (j == absent) continue;
    const auto pair = std::ranges::find(pairs, i, &Pair::rate);
    const std::string meaning = positions ? fmt::format("{}{}", "xy"[i % 2], i / 2 + 1)
                                : layout.kind == Layout::Kind::momenta && pair != pairs.end()
                                    ? "the momentum of " + model.columns[pair->coordinate]
                                    : model.columns[i];
    guesses.push_back(
        fmt::format("{} as {}", table.names.empty() ? std::to_string(j + 2) : table.names[j], meaning));
  }
  Names notes;
  const bool as_usual = layout.kind == Layout::Kind::state &&
                        (layout.named || (table.names.empty() && guesses.size() == table.width() &&
                                          std::ranges::is_sorted(layout.places)));
  if (!as_usual)
    notes.push_back(fmt::format("took the columns {}; {} names them otherwise", fmt::join(guesses, ", "),
                                table.columns_option));
  if (layout.kind >= Layout::Kind::coordinates)
    notes.emplace_back("the table has no rates, so they are estimated from its rows");
  if (layout.degrees == Layout::Degrees::angles_and_rates)
    notes.emplace_back("the angles and their rates are in degrees");
  if (layout.degrees == Layout::Degrees::angles)
    notes.emplace_back(layout.kind == Layout::Kind::state
                           ? "the angles are in degrees, and their rates in radians per second"
                           : "the angles are in degrees");
  const Names origins{
      "", "each angle is relative to the one before",
      "the angles are measured from half a turn away, as from the top",
      positions ? "y points down" : "the angles are measured from half a turn away, in the other direction",
      "the angles are measured from a quarter turn on, as from the horizontal"};
  if (layout.origin != Layout::Origin::same)
    notes.push_back(origins[static_cast<std::size_t>(layout.origin)]);
  return notes;
}

}  // namespace homework::verification
