// fit, sensitivities and equilibria, and run with boundary values.
#include <cmath>
#include <string>
#include <tuple>
#include <vector>

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "tests/support/program.hpp"
#include "tests/support/table.hpp"

namespace analysis_commands_test {
namespace {

using testing::HasSubstr;
using Words = std::vector<std::string>;

const std::string models = PENDULA_SOURCE_DIR "/tests/data/models/";

nlohmann::json object_of(const support::Outcome& outcome) {
  EXPECT_EQ(outcome.exit_code, 0) << outcome.err;
  return nlohmann::json::parse(outcome.out);
}

support::Outcome fit_lines(const std::string& table, const Words& more) {
  const support::Sandbox box;
  box.write("m.ode", "u = 1; v = 1; x' = u; y' = v; x(0) = 0; y(0) = 0");
  box.write("d.csv", table);
  Words words{"fit", "m.ode", "d.csv", "--free", "u,v", "--json", "--no-plot"};
  words.insert(words.end(), more.begin(), more.end());
  return box.pendula(words);
}

TEST(FitCommand, RecoversTheMeasuredPendulum) {
  // By SciPy's least_squares over solve_ivp, with a span that doubles.
  const support::Sandbox box;
  const auto fit = object_of(box.pendula({"fit", models + "swing.ode", models + "swing.csv", "--free",
                                          "A,B,P,Q,c,a(0),b(0),a'(0),b'(0)", "--json", "--format", "svg"}));
  EXPECT_NEAR(fit.at("sum_of_squares"), 0.0479669, 1e-7);
  EXPECT_NEAR(fit.at("parameters").at("P"), 105.7551, 1e-4);
  EXPECT_NEAR(fit.at("standard_errors").at("c"), 0.00140, 1e-5);
  EXPECT_TRUE(fit.at("undetermined").empty());
  const support::Table rows(box.path("figures/fit.csv"));
  EXPECT_EQ(rows.header, "t,a_data,a_model,a_residual,b_data,b_model,b_residual");
  EXPECT_EQ(rows.rows.back()[3], rows.rows.back()[1] - rows.rows.back()[2]);
  EXPECT_THAT(box.read("figures/fit.svg"), HasSubstr("P = 105.76 ± 0.12"));
  const auto run = object_of(box.pendula({"run", "figures/fitted.ode", "--json", "--no-plot"}));
  EXPECT_NEAR(run.at("final").at("b"), rows.rows.back()[5], 1e-8);
  EXPECT_THAT(box.pendula({"fit", "figures/fitted.ode", models + "swing.csv", "--free", "A"}).err,
              HasSubstr("input"));
}

TEST(FitCommand, ReadsTablesAsALabSavesThem) {
  // In each, x = 2 t and y = 3 t.
  const std::vector<std::pair<std::string, Words>> cases{
      {"Run 7, by hand\nTime,x,y\ns,m,m\n2,4,\n1,,3\n1,2,NA\n,,\n3,,9\n", {}},
      {"who,date,t (s),y [m],x/m,note\nAda,2024-03-01,1,3,2,\nBob,2024-03-02,2,6,4,windy\n", {}},
      {"t;x;y;notes\n0,5;1;1,5;\n1,5;;4,5;\n", {}},
      {"t\tx\ty\n1\t2\t\n2\t\t6\n3\t6\t\n", {}},
      {"# t x y\n1 2 -\n2 4 6\n", {}},
      {",t,x,y\n0,1,2,3\n1,2,4,6\n", {}},
      {"3 1 7 2\n6 2 8 4\n", {"--columns", "y,t,-,x"}},
      {"Zeit,x,Weg,y\n1,9,2,3\n2,1,4,6\n", {"--columns", "t=Zeit,x=Weg"}},
      {"t,x,dx,y\n1,2,1,3\n2,400,1e9,6\n", {"--sigma", "x=dx", "--sigma", "y=5%"}}};
  for (const auto& [table, more] : cases) {
    const auto found = object_of(fit_lines(table, more)).at("parameters");
    EXPECT_NEAR(found.at("u"), 2, 1e-7) << table;
    EXPECT_NEAR(found.at("v"), 3, 1e-7) << table;
  }
}

TEST(FitCommand, RefusesWhatItCannotUse) {
  const std::string good = "t,x,y\n1,2,3\n2,4,6\n";
  const std::vector<std::tuple<std::string, Words, std::string>> cases{
      {"1,2,3\n2,4,6\n", {}, "--columns"},     {"t x y\n1 2 3\n2 6\n", {}, "ragged"},
      {"t,x,y\n1,2,3\n,4,6\n", {}, "no time"}, {"t,x,y\n1,2,3\n2,4,6\n3,6x,9\n", {}, "6x"},
      {"t,x\n1,2\n", {}, "as many values"},    {good, {"--free", "w"}, "no parameter or start w"},
      {good, {"--free", "u"}, "twice"},        {good, {"--bounds", "u=2:1"}, "lower bound"},
      {good, {"--sigma", "x=0"}, "positive"}};
  for (const auto& [table, more, cause] : cases) {
    const support::Outcome outcome = fit_lines(table, more);
    EXPECT_EQ(outcome.exit_code, 2) << cause;
    EXPECT_THAT(outcome.err, HasSubstr(cause));
  }
}

TEST(FitCommand, TheFittedModelKeepsItsSettingsAndItsData) {
  const support::Sandbox box;
  box.write("rain.csv", "hour,rate\n0,0\n2,4\n");
  box.write("m.ode", "data \"rain.csv\"\nk = 1; c = 0; x' = k*interp1(hour, rate, t) + c; x(0) = 0");
  EXPECT_EQ(box.pendula({"fit", "m.ode", "-", "--free", "k", "--set", "c=1", "--no-plot"}, "t,x\n1,4\n2,14\n")
                .exit_code,
            0);
  EXPECT_NEAR(
      object_of(box.pendula({"run", "figures/fitted.ode", "--json", "--no-plot"})).at("final").at("x"), 14,
      1e-9);
}

TEST(SensitivitiesCommand, WritesEachDerivative) {
  const support::Sandbox box;
  const auto found = object_of(box.pendula({"sensitivities", "-", "--to", "k,x(0)", "--at", "1,2", "--json"},
                                           "k = 1; x' = -k*x; x(0) = 3"));
  EXPECT_NEAR(found.at("final").at("x").at("k"), -6 * std::exp(-2), 1e-12);
  const support::Table rows(box.path("figures/sensitivities.csv"));
  EXPECT_EQ(rows.header, "t,x,dx/dk,dx/dx(0)");
  EXPECT_NEAR(rows.at(1)[3], std::exp(-1), 1e-12);
}

TEST(RunCommand, SolvesBoundaryValuesFirst) {
  const support::Sandbox box;
  const std::string layer = "y'' = 1600*y; y(0) = 1; y(1) = 0";
  const auto run = object_of(box.pendula({"run", "-", "--json", "--no-plot"}, layer));
  EXPECT_NEAR(run.at("solved").at("y'(0)"), -40, 1e-11);
  EXPECT_NEAR(run.at("final").at("y'").get<double>() * std::sinh(40), -40, 1e-6);
  EXPECT_EQ(run.at("events"), 0);
  EXPECT_THAT(box.pendula({"run", "-", "--no-plot"}, layer).out, HasSubstr("need not be the only one"));
  EXPECT_EQ(box.pendula({"run", "-", "--digits", "30"}, layer).exit_code, 2);
  EXPECT_EQ(box.pendula({"sweep", "-", "--vary", "y(0)=1,2"}, layer).exit_code, 2);
  const support::Outcome none = box.pendula({"run", "-", "--json"}, "y'' = -4*exp(y); y(0) = 0; y(1) = 0");
  EXPECT_EQ(none.exit_code, 1);
  EXPECT_THAT(nlohmann::json::parse(none.out).at("message").get<std::string>(), HasSubstr("no solution"));
}

TEST(EquilibriaCommand, ListsAndDrawsThem) {
  const support::Sandbox box;
  const auto found = object_of(box.pendula({"equilibria", models + "rabbits.ode", "--box", "x=-1:4", "--box",
                                            "y=-1:3", "--json", "--format", "svg"}))
                         .at("equilibria");
  ASSERT_EQ(found.size(), 4U);
  EXPECT_EQ(found[0], nlohmann::json::parse(R"({"state": {"x": 0, "y": 0}, "eigenvalues": [[3, 0], [2, 0]],
                                                 "kind": "unstable", "shape": "node", "isolated": true})"));
  EXPECT_THAT(box.read("figures/equilibria.csv"),
              testing::StartsWith("x,y,kind,shape,re1,im1,re2,im2\n0,0,unstable,node,3,0,2,0\n"));
  for (const char* const part : {"separatrices", "orbits", "saddle"})
    EXPECT_THAT(box.read("figures/portrait.svg"), HasSubstr(part));
  EXPECT_THAT(box.pendula({"equilibria", models + "rabbits.ode", "--box", "x=0:1"}).err,
              HasSubstr("a range for y"));
}

}  // namespace
}  // namespace analysis_commands_test
