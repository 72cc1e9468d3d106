// What `run` chooses to draw, as data and as the words in SVG files.
#include <algorithm>
#include <cmath>
#include <filesystem>
#include <numbers>
#include <string>
#include <vector>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "homework/io/output/plot/scale.hpp"
#include "homework/tools/run/equations.hpp"
#include "tests/support/program.hpp"

namespace figures_test {
namespace {

using homework::Figure;
using homework::Names;
using homework::Panel;
using homework::Series;
using testing::ElementsAre;
using testing::HasSubstr;

/// The model is an example's name, or else the text of a file.
struct Drawn {
  explicit Drawn(const std::string& model, const homework::Plots& plots = {}) {
    const support::Sandbox box;
    const bool is_text = model.find('=') != std::string::npos;
    if (is_text) box.write("m.ode", model);
    const homework::TextModel text =
        homework::load_model(is_text ? box.path("m.ode").string() : model, {}, "");
    figures = study(text, {}, plots, {box.path(), "svg", true, false}, nullptr).figures;
    for (const Figure& figure : figures) names.push_back(figure.name);
  }

  [[nodiscard]] const std::vector<Panel>& operator[](const std::string& name) const {
    return figures.at(static_cast<std::size_t>(std::ranges::find(names, name) - names.begin())).panels;
  }
  [[nodiscard]] Names labels() const {
    Names all;
    for (const Panel& panel : (*this)["variables"]) all.push_back(panel.y.label);
    return all;
  }

  std::vector<Figure> figures;
  Names names;
};

const std::string sir =
    "S' = -3e-4*S*I; I' = 3e-4*S*I - I/10; R' = I/10; S(0) = 999; I(0) = 1; R(0) = 0; t_end = 160";

TEST(Figures, CurvesShareAxesWhenAskedOrAlikeInSize) {
  EXPECT_THAT(Drawn(sir).labels(), ElementsAre("S, I, R"));
  EXPECT_THAT(Drawn("neuron").labels(), ElementsAre("V", "m, h, n"));
  EXPECT_THAT(Drawn("x'' = -x; x(0) = 1; x'(0) = 0").labels(), ElementsAre("x", "x'"));
  EXPECT_THAT(Drawn("neuron", {"", {{"t", "V", "m"}, {"h"}}}).labels(), ElementsAre("V, m", "h"));
}

TEST(Figures, TimeIsLogarithmicWhereTheMotionSpansDecades) {
  const auto is_log = [](const std::string& model, const Names& logs = {}) {
    return Drawn(model, {"", {}, {"", logs}})["variables"][0].x.log;
  };
  for (const double unit : {1e-9, 1.0, 1e9}) {
    for (const double end : {40.0, 4e10}) {
      EXPECT_TRUE(is_log(
          fmt::format("a' = (-0.04*a + 1e4*b*c)/T; b' = (0.04*a - 1e4*b*c - 3e7*b^2)/T; c' = 3e7*b^2/T\n"
                      "a(0) = 1; b(0) = 0; c(0) = 0; T = {}; t_end = {}*T",
                      unit, end)));
    }
  }
  EXPECT_TRUE(is_log("robertson"));
  EXPECT_FALSE(is_log("robertson", {"none"}));
  EXPECT_FALSE(is_log("x'' = 1000*(1 - x^2)*x' - x; x(0) = 2; x'(0) = 0; t_end = 3000"));
  EXPECT_FALSE(is_log(sir));
  EXPECT_TRUE(is_log(sir, {"t"}));
  EXPECT_TRUE(Drawn(sir, {"", {{"I"}}, {"", {"I"}}})["variables"][0].y.log);
}

TEST(Figures, ARodIsAMapOfItsTrueValuesAndHasNoPhasePlane) {
  const Drawn heat("heat");
  EXPECT_THAT(heat.names, ElementsAre("variables", "field"));
  const homework::Image& map = heat["field"][0].image;
  ASSERT_EQ(map.rows, 50U);
  const double angle = std::numbers::pi / 51, rate = std::pow(102 * std::sin(angle / 2), 2);
  for (std::size_t cell = 0; cell < map.cells.size(); cell += 97) {
    const std::size_t i = cell / map.columns + 1;
    const double t = 0.3 * (static_cast<double>(cell % map.columns) + 0.5) / static_cast<double>(map.columns);
    ASSERT_NEAR(map.cells[cell], std::sin(angle * static_cast<double>(i)) * std::exp(-rate * t), 1e-4);
  }
}

TEST(Figures, APlateIsShownAtSixTimes) {
  const Drawn plate(
      "u[i, j]' = i + 100*j for i = 1:12, j = 0:10\nu[i, j](0) = 0 for i = 1:12, j = 0:10\nt_end = 5");
  ASSERT_EQ(plate["field"].size(), 6U);
  const homework::Image& at_two = plate["field"][2].image;
  ASSERT_EQ(at_two.columns, 12U);
  EXPECT_NEAR(at_two.cells[3 * 12 + 4], 2 * (5 + 300), 1e-9);
}

TEST(Figures, OnlyAPathThatFillsSpaceGetsAView) {
  EXPECT_THAT(Drawn("lorenz").names, ElementsAre("variables", "phase", "space"));
  EXPECT_THAT(Drawn(sir).names, ElementsAre("variables", "phase"));
  EXPECT_THAT(Drawn(sir, {"", {{"S", "I", "R"}}}).names, ElementsAre("variables", "phase", "space"));
  EXPECT_THAT(Drawn("a' = -a; b' = a; a(0) = 1; b(0) = 0").names, ElementsAre("variables"));
}

TEST(Figures, MarksMakeASectionOfAVariableAndItsRate) {
  const Drawn drawn(
      "x'' = -x; y'' = -2*y; x(0) = 0; x'(0) = 1; y(0) = 1; y'(0) = 0; t_end = 60\n"
      "when x == 0 && x' > 0: mark");
  const Panel& section = drawn["section"][0];
  EXPECT_EQ(section.x.label + section.y.label, "yy'");
  ASSERT_EQ(section.series[0].x.size(), 9U);
  EXPECT_NEAR(section.series[0].x[2], std::cos(6 * std::numbers::pi * std::numbers::sqrt2), 1e-9);
}

TEST(Figures, NoLineCrossesAReset) {
  // The longer run is thinned.
  for (const double end : {3.5, 3000.5}) {
    const Series saw =
        Drawn(fmt::format("v' = 1e-9; v(0) = 0; when v > 1e-9: v = 0; t_end = {}", end))["variables"][0]
            .series[0];
    for (std::size_t k = 1; k < saw.y.size(); ++k) ASSERT_FALSE(saw.y[k] < saw.y[k - 1] - 1e-15) << saw.x[k];
    EXPECT_EQ(std::ranges::count_if(saw.y, [](double y) { return std::isnan(y); }), std::floor(end));
  }
}

TEST(Figures, TheDotsOfALongRunCoverItsOrbit) {
  const Drawn drawn(
      "x'' = -x/r^3; y'' = -y/r^3; r = sqrt(x^2 + y^2); x(0) = 0.5; y(0) = 0; x'(0) = 0; y'(0) = sqrt(3); "
      "t_end = 1e4");
  const Series& path = drawn["path"][0].series[0];
  std::vector<bool> is_met(200);
  for (std::size_t k = 0; k < path.x.size(); ++k) {
    if (path.shade[k] > 5000)
      is_met.at(static_cast<std::size_t>(100 + 99.99 * std::atan2(path.y[k], path.x[k]) / std::numbers::pi)) =
          true;
  }
  EXPECT_EQ(std::ranges::count(is_met, false), 0);
}

TEST(Figures, EachBodyHasAColour) {
  const Drawn links("links");
  Names colours;
  for (const Series& series : links["path"][0].series) {
    if (!series.title.empty() && std::ranges::count(colours, series.colour) == 0)
      colours.push_back(series.colour);
  }
  EXPECT_EQ(colours.size(), 5U);
}

TEST(Figures, ANarrowLogAxisHasRoundTicks) {
  const auto labels = [](double min, double max) {
    Names all;
    for (const homework::Tick& tick : homework::log_ticks({min, max})) all.push_back(tick.label);
    return all;
  };
  EXPECT_THAT(labels(0.9, 101), ElementsAre("10^{0}", "10^{1}", "10^{2}"));
  EXPECT_THAT(labels(1.7, 23), ElementsAre("2", "5", "10", "20"));
  EXPECT_THAT(labels(31e-6, 39e-6), ElementsAre("3.2e-05", "3.4e-05", "3.6e-05", "3.8e-05"));
}

TEST(Figures, ASubtitleHasTwoLinesAtMostAndKeepsTheSecond) {
  std::string values;
  for (int k = 0; k < 60; ++k) values += fmt::format("name{} = 1, ", k);
  const std::string svg = render(Figure{"f", "title", values + "last = 2\nthe method", {Panel{}}}, "svg");
  EXPECT_THAT(svg, testing::AllOf(HasSubstr("name0 = 1"), HasSubstr("…"), HasSubstr(">the method<")));
  EXPECT_THAT(svg, testing::Not(HasSubstr("name20")));
}

TEST(Figures, AFailedRunDrawsItsPathAndWritesNoRows) {
  const support::Sandbox box;
  box.write("m.ode", "x' = x^2; x(0) = 1; t_end = 2");
  EXPECT_EQ(box.pendula({"run", "m.ode", "--format", "svg"}).exit_code, 1);
  EXPECT_THAT(box.read("figures/variables.svg"), HasSubstr("FAILED at t = 1"));
  EXPECT_FALSE(exists(box.path("figures/trajectory.csv")));
  EXPECT_LT(homework::range_of(Drawn("x' = x^2; x(0) = 1; t_end = 2")["variables"][0].series[0].y).max, 1000);
}

}  // namespace
}  // namespace figures_test
