#include <algorithm>
#include <cmath>
#include <numbers>

#include <fmt/format.h>

#include "homework/assignment/studies/studies.hpp"
#include "homework/tools/run/sampling.hpp"

namespace homework {
namespace {

using Links = odes::models::Chain<double>;

/// The figures show the fall, and not the chaos long after it.
constexpr double longest_drawn_fall = 2;
constexpr double longest_snapshot_span = 0.6;
/// A free mass is drawn down to here, a little below the chain's reach.
constexpr double lowest_drawn = -1.1;

/// The race between the tip and a free mass that is dropped from the same height.
class Race {
 public:
  Race(const Links& links, State start, double least_lead)
      : g_(links.g), start_height_(Links::tip(start)[1]), least_lead_(least_lead) {}

  [[nodiscard]] double free_height(double t) const { return start_height_ - g_ * t * t / 2; }

  void add(const Step& step) {
    const auto tip_velocity = [](double /*t*/, State u) { return Links::tip(u)[3]; };
    if (const std::optional<double> t =
            std::isnan(fall_time) ? rising_zero(step, tip_velocity) : std::nullopt) {
      fall_time = *t;
      fall_time_ratio = *t / std::sqrt(2 * (start_height_ - Links::tip(step.at(*t))[1]) / g_);
    }
    const auto loss_of_lead = [&](double t, State u) { return Links::tip(u)[3] + g_ * t; };
    const double t = rising_zero(step, loss_of_lead).value_or(step.t());
    const double lead = free_height(t) - Links::tip(step.at(t))[1];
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
  static std::optional<double> rising_zero(const Step& step, const std::function<double(double, State)>& g) {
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
  for (std::size_t i = 0; i < u.size(); i += Links::per_link) series.add(u[i], u[i + 1]);
  return series;
}

using Snapshots = std::vector<std::pair<double, Series>>;

Figure snapshot_figure(const Trust& trust, const Snapshots& snapshots) {
  Panel panel{.x = {"x (m)"}, .y = {"y (m)"}, .equal_scales = true};
  for (const auto& [t, shape] : snapshots) {
    panel.series.push_back({fmt::format("t = {:.3g} s", t), shape.x, shape.y,
                            shape.x.size() <= 50 ? Style::line_with_markers : Style::line,
                            t > trust.until ? colour::grey : colour::cycle(panel.series.size())});
  }
  return {"snapshots", "Falling chain: snapshots", trust.subtitle, {panel}};
}

Figure tip_figure(const Trust& trust, const Race& race, const Series& tip) {
  Series free{.title = "free mass", .style = Style::dashed, .colour = colour::black};
  Series lead{.width = 2};
  for (std::size_t k = 0; k < tip.x.size() && race.free_height(tip.x[k]) >= lowest_drawn; ++k) {
    free.add(tip.x[k], race.free_height(tip.x[k]));
    lead.add(tip.x[k], std::round((free.y[k] - tip.y[k]) * 1e6) / 1e6);  // or an axis could span noise
  }
  Panel leads = time_panel(trust, "the tip's lead (m)", {lead});
  if (race.largest_lead > 0) {
    leads.series.push_back(
        {fmt::format("largest lead: {:.4f} m at t = {:.3f} s", race.largest_lead, race.lead_time),
         {race.lead_time},
         {race.largest_lead},
         Style::markers,
         colour::red});
  } else {
    leads.title = "The tip never leads";
  }
  return {"tip",
          "Falling chain: the tip against a free mass",
          trust.subtitle,
          {time_panel(trust, "height y (m)", {tip, free}), leads}};
}

void add_measures(const Race& race, const Result& result, Printout& summary) {
  summary.add("max_energy_error", "largest energy error", result.drifts[0].largest, "J");
  summary.add("max_lead", "largest lead over free fall", race.largest_lead, "m");
  summary.add("max_lead_time", "time of that lead", race.lead_time, "s");
  summary.add("fall_time", "fall time", race.fall_time, "s, to the tip's first lowest point");
  if (std::isnan(race.fall_time)) summary.add("", "fall time", "later than the end of the run");
  summary.add("fall_time_ratio", "fall time over free fall's", race.fall_time_ratio);
  summary.add("ideal_fall_time_ratio", "the same for an ideal chain",
              std::pow(std::tgamma(0.75), 2) * std::numbers::inv_sqrtpi, "(continuous and tightly folded)");
  summary.set("final_state", result.final_state);
}

}  // namespace

Study study(const Chain& chain, Request request, const Output& output, Animation* film) {
  const Model model = chain.model();
  const Links links{.links = chain.links};
  const double t_end = request.t_end->value();
  const double tolerance =
      request.rtol.value_or(default_tolerance) + (request.atol.empty() ? default_tolerance : request.atol[0]);
  Race race(links, links.folded(chain.gap.value()), std::clamp(10 * tolerance, 1e-9, 1e-3));
  request.observers.emplace_back([&](const Step& step) { race.add(step); });

  const double drawn_span = std::min(t_end, longest_drawn_fall);
  Series tip{.title = "tip of the chain", .width = 2};
  Snapshots snapshots;
  if (output.plot) {
    const double span = std::min(t_end, longest_snapshot_span);
    request.observers.push_back(
        sampler(span / 6, span, [&](double t, State u) { snapshots.emplace_back(t, joints(u)); }));
    request.observers.push_back(
        sampler(drawn_span / 1200, drawn_span, [&](double t, State u) { tip.add(t, Links::tip(u)[1]); }));
  }
  if (film != nullptr) {
    request.observers.push_back(
        sampler(film->frame_time(), t_end, [&, body = film->add_body()](double t, State u) {
          const Series shape = joints(u);
          const double height = race.free_height(t);
          film->add(body,
                    {t, shape.x, shape.y, {chain.gap.value() + 0.1, height < lowest_drawn ? NAN : height}});
        }));
  }

  Study study = simulate(model, request, output);
  add_measures(race, study.result, study.summary);
  if (snapshots.empty() || !study.result.complete) return study;
  Trust trust(model, study.result, output);
  trust.t_final = drawn_span;
  study.figures = {snapshot_figure(trust, snapshots), tip_figure(trust, race, tip)};
  return study;
}

}  // namespace homework
