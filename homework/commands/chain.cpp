// `pendula chain`: a falling chain, whose tip can outrun a free mass.
#include <algorithm>
#include <cmath>
#include <numbers>

#include <fmt/format.h>

#include <odes/models/chain.hpp>

#include "homework/dae/commands.hpp"
#include "homework/simulation/sampler.hpp"

namespace homework::dae {
namespace {

using Model = odes::models::Chain<double>;

constexpr std::uint64_t most_links = 5000;
constexpr double longest_span = 1000;
/// The figures show the fall, and not the chaos long after it.
constexpr double longest_drawn_span = 2;
constexpr double longest_snapshot_span = 0.6;
constexpr double film_slowdown = 10;
/// A free mass is drawn down to here, a little below the chain's reach.
constexpr double lowest_drawn = -1.1;

/// The race between the tip and a free mass that is dropped from the same height.
class Race {
 public:
  Race(const Model& model, State start, double least_lead)
      : g_(model.g), start_height_(Model::tip(start)[1]), least_lead_(least_lead) {}

  [[nodiscard]] double free_height(double t) const { return start_height_ - g_ * t * t / 2; }

  void add(const odes::Step<double>& step) {
    const auto tip_velocity = [](double /*t*/, State u) { return Model::tip(u)[3]; };
    if (const std::optional<double> t =
            std::isnan(fall_time) ? rising_zero(step, tip_velocity) : std::nullopt) {
      fall_time = *t;
      fall_time_ratio = *t / std::sqrt(2 * (start_height_ - Model::tip(step.at(*t))[1]) / g_);
    }
    const auto loss_of_lead = [&](double t, State u) { return Model::tip(u)[3] + g_ * t; };
    const double t = rising_zero(step, loss_of_lead).value_or(step.t());
    const double lead = free_height(t) - Model::tip(step.at(t))[1];
    if (lead > std::max(largest_lead, least_lead_)) {
      largest_lead = lead;
      lead_time = t;
    }
  }

  double largest_lead = 0;
  double lead_time = NAN;
  /// To the tip's first lowest point, and that over the time of a free fall through the same height.
  double fall_time = NAN;
  double fall_time_ratio = NAN;

 private:
  /// By bisection. Events would keep the whole chain's state at every zero of a long run.
  static std::optional<double> rising_zero(const odes::Step<double>& step,
                                           const std::function<double(double, State)>& g) {
    double before = step.t_start();
    double after = step.t();
    if (g(after, step.y()) < 0 || !(g(before, step.at(before)) < 0)) return std::nullopt;
    for (int halving = 0; halving < 30; ++halving) {
      const double middle = (before + after) / 2;
      (g(middle, step.at(middle)) < 0 ? before : after) = middle;
    }
    return after;
  }

  double g_;
  double start_height_;
  double least_lead_;  // a smaller one is the solver's error
};

/// The pin and every mass.
Series joints(State u) {
  Series series{.x = {0}, .y = {0}};
  for (std::size_t i = 0; i < u.size(); i += Model::per_link) add_point(series, u[i], u[i + 1]);
  return series;
}

/// Collects the figures' curves during the run.
class Pictures {
 public:
  Pictures(const Race& race, double t_end)
      : race_(race),
        span_(std::min(t_end, longest_drawn_span)),
        snapshot_sampler_(std::min(t_end, longest_snapshot_span) / 6, std::min(t_end, longest_snapshot_span),
                          [this](double t, State u) { add_snapshot(t, u); }),
        tip_sampler_(span_ / 1200, span_, [this](double t, State u) { add_tip(t, Model::tip(u)[1]); }) {}
  Pictures(const Pictures&) = delete;
  Pictures& operator=(const Pictures&) = delete;

  void add(const odes::Step<double>& step) {
    snapshot_sampler_.observe(step);
    tip_sampler_.observe(step);
  }

  [[nodiscard]] std::vector<Figure> figures(const std::string& subtitle) const {
    if (snapshots_.empty()) return {};
    const Axis time{.label = "time t (s)", .min = 0, .max = span_};
    Panel lead{.x = time, .y = {"the tip's lead (m)"}, .series = {lead_}};
    if (race_.largest_lead > 0) {
      lead.series.push_back(
          {fmt::format("largest lead: {:.4f} m at t = {:.3f} s", race_.largest_lead, race_.lead_time),
           {race_.lead_time},
           {race_.largest_lead},
           Style::markers,
           colour::red});
    } else {
      lead.title = "The tip never leads";
    }
    return {{"snapshots",
             "Falling chain: snapshots",
             subtitle,
             {{.x = {"x (m)"}, .y = {"y (m)"}, .series = snapshots_, .equal_scales = true}}},
            {"tip",
             "Falling chain: the tip against a free mass",
             subtitle,
             {{.x = time, .y = {"height y (m)"}, .series = {tip_, free_}}, lead}}};
  }

 private:
  void add_snapshot(double t, State u) {
    Series& series = snapshots_.emplace_back(joints(u));
    series.title = fmt::format("t = {:.3g} s", t);
    series.style = series.x.size() <= 50 ? Style::line_with_markers : Style::line;
    series.colour = colour::cycle(snapshots_.size() - 1);
  }

  void add_tip(double t, double height) {
    add_point(tip_, t, height);
    if (race_.free_height(t) < lowest_drawn) return;
    add_point(free_, t, race_.free_height(t));
    add_point(lead_, t,
              std::round((race_.free_height(t) - height) * 1e6) / 1e6);  // or an axis could span noise
  }

  const Race& race_;
  double span_;
  std::vector<Series> snapshots_;
  Series tip_{.title = "tip of the chain", .width = 2};
  Series free_{.title = "free mass", .style = Style::dashed, .colour = colour::black};
  Series lead_{.width = 2};
  Sampler snapshot_sampler_;
  Sampler tip_sampler_;
};

Sampler frame_sampler(Animation& film, const Race& race, double free_x, double t_end) {
  return {film.frame_time(), t_end, [&film, &race, free_x](double t, State u) {
            const Series chain = joints(u);
            const double height = race.free_height(t);
            film.add({t, chain.x, chain.y, {free_x, height < lowest_drawn ? NAN : height}});
          }};
}

double read_gap(const Arguments& arguments) {
  if (arguments.text("--start") == "straight") {
    if (arguments.given("--gap"))
      throw UsageError("--gap shapes the folded start; drop it or --start straight");
    return 1;
  }
  const double gap = arguments.positive("--gap");
  if (gap > 1) throw UsageError(fmt::format("--gap is at most 1, the chain's length, but is {:g}", gap));
  return gap;
}

}  // namespace

Demonstration chain(const Arguments& arguments, const Output& output) {
  const Model model{.links = arguments.integer("--links", 1, most_links)};
  const double gap = read_gap(arguments);
  const Schedule schedule = Schedule::from(arguments, longest_span);
  const double t_end = schedule.t_end.value();
  std::optional<Animation> film = Animation::from(arguments, t_end, film_slowdown);

  const std::vector<double> start = model.folded(gap);
  Race race(model, start, std::max(1e-9, std::min(1e-3, 10 * (schedule.rtol + schedule.atol))));
  Pictures pictures(race, t_end);
  std::optional<Sampler> frames;
  if (film) frames = frame_sampler(*film, race, gap + 0.1, t_end);
  const double energy = model.energy(start);
  double energy_error = 0;
  const auto observer = [&](const odes::Step<double>& step) {
    race.add(step);
    energy_error = std::max(energy_error, std::abs(model.energy(step.y()) - energy));
    if (output.plot) pictures.add(step);
    if (frames) frames->observe(step);
    return odes::Action::proceed;
  };
  const auto write = [&](CsvWriter& csv, double t, State u) {
    const State tip = Model::tip(u);
    csv.row({t, tip[0], tip[1], tip[2], tip[3], model.energy(u)});
  };
  const Run run{"chain", model.problem(start, t_end), schedule, observer, {}, 1e-3};

  const std::string description = fmt::format(
      "N = {}, {}", model.links, gap == 1 ? "straight" : fmt::format("folded with a gap of {:g} m", gap));
  Demonstration result("Falling chain: " + description,
                       integrate(run, {output, "t,x_tip,y_tip,vx_tip,vy_tip,energy", write}), output);
  result.measure("max_energy_error", "largest energy error", energy_error, "J");
  result.measure("max_lead", "largest lead over free fall", race.largest_lead, "m");
  result.measure("max_lead_time", "time of that lead", race.lead_time, "s");
  result.measure("fall_time", "fall time", race.fall_time, "s, to the tip's first lowest point");
  if (std::isnan(race.fall_time))
    result.summary.add("", "fall time", std::string("later than the end of the run"));
  result.measure("fall_time_ratio", "fall time over free fall's", race.fall_time_ratio);
  result.measure("ideal_fall_time_ratio", "the same for an ideal chain",
                 std::pow(std::tgamma(0.75), 2) * std::numbers::inv_sqrtpi,
                 "(continuous and tightly folded)");
  if (result.ending.complete())
    result.figures = pictures.figures(description + "\n" + method_description(schedule));
  result.film = std::move(film);
  result.film_title = "Falling chain";
  return result;
}

Command chain_command() {
  const std::vector<Option> own{
      {"--links", "N", fmt::format("Number of links, up to {}, in a chain of 1 m and 1 kg", most_links),
       "20"},
      {"--start", "SHAPE", "Shape in which it is released", "folded", {"straight", "folded"}},
      {"--gap", "METRES", "Distance from the pin to the folded chain's tip, up to 1", "0.28"},
      Animation::option()};
  return {"chain", "Drop a chain of rigid links, a DAE of index 3, and race its tip against a free mass",
          "pendula chain --links 80 --t-end 0.45 --animate chain.gif",
          own + Schedule::options("0.6") + Output::options(),
          [](const Arguments& arguments) { return chain(arguments, Output::from(arguments)).present(); }};
}

}  // namespace homework::dae
