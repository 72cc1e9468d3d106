// What the program adds to a model's indices, data and start time.
#include <filesystem>
#include <string>

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "tests/support/program.hpp"
#include "tests/support/table.hpp"

namespace model_language_test {
namespace {

using testing::HasSubstr;

double final_value(const support::Outcome& outcome, const std::string& name) {
  EXPECT_EQ(outcome.exit_code, 0) << outcome.err;
  return nlohmann::json::parse(outcome.out).at("final").at(name);
}

TEST(ModelData, TheRoomFollowsTheWeather) {
  // By SciPy's DOP853 at 1e-13.
  const support::Sandbox box;
  EXPECT_NEAR(final_value(box.pendula({"run", "room", "--json", "--no-plot"}), "T"), 11.6468580337, 1e-9);
  box.write("weather.csv", support::read_file(PENDULA_SOURCE_DIR "/homework/tools/run/examples/weather.csv"));
  const std::string cubic =
      "data \"weather.csv\"; T' = (interp1(hour, outside, t, \"pchip\") - T)/4; T(0) = 18; t_end = 24";
  EXPECT_NEAR(final_value(box.pendula({"run", "-", "--json", "--no-plot"}, cubic), "T"), 11.6731537668, 1e-9);
}

TEST(ModelData, AFileBesideTheModelIsReadInAnyDialect) {
  const support::Sandbox box;
  std::filesystem::create_directory(box.path("lab"));
  box.write("lab/m.ode", "data \"wind.csv\"\ny' = interp1(t, wind_speed, t); y(0) = 0; t_end = 2");
  const std::vector<std::string> run{"run", "lab/m.ode", "--json", "--no-plot"};
  EXPECT_THAT(box.pendula(run).err, HasSubstr("line 1 of lab/m.ode"));
  for (const char* const table :
       {"t,wind speed (m/s)\n0,0.5\n2,1.5\n", "Mast 4\r\nt;sky;wind speed\r\n0;fair;0,5\r\n2;dull;1,5\r\n",
        "# t wind_speed\n0 0.5\n2 1.5\n", ",t,wind_speed\n0,0,0.5\n1,2,1.5\n"}) {
    box.write("lab/wind.csv", table);
    EXPECT_NEAR(final_value(box.pendula(run), "y"), 2, 1e-12) << table;
  }
  box.write("lab/wind.csv", "0,0.5\n2,1.5\n");
  EXPECT_THAT(box.pendula(run).err, HasSubstr("must name each"));
}

TEST(ModelIndices, ANameWithACommaIsOneCell) {
  const support::Sandbox box;
  box.write("m.ode",
            "k = [1, 2; 3, 4]; q[i, 1]' = k[i, 2] for i = 1:2; q[i, 1](0) = 0 for i = 1:2; t_end = 1");
  box.write("cases.csv", "k[2,2],\"q[2,1](0)\"\n5,1\n");
  ASSERT_EQ(box.pendula({"sweep", "m.ode", "--cases", "cases.csv", "--no-plot", "--out", "s"}).exit_code, 0);
  EXPECT_EQ(box.read("s/sweep.csv"),
            "run,\"k[2,2]\",\"q[2,1](0)\",status,t_final,\"q[1,1]\",\"q[2,1]\"\n0,5,1,success,1,2,6\n");
  box.write("mine.csv", "t,\"q[2,1]\",\"q[1,1]\"\n0,0,0\n0.5,2,1\n1,4,2\n");
  EXPECT_EQ(box.pendula({"verify", "mine.csv", "--model", "m.ode", "--no-plot"}).exit_code, 0);
  EXPECT_EQ(
      box.pendula({"verify", "mine.csv", "--model", "m.ode", "--no-plot", "--columns", "t,q[2,1],q[1, 1]"})
          .exit_code,
      0);
}

TEST(ModelStart, RowsAndFiguresGoBackwards) {
  const support::Sandbox box;
  box.write("m.ode", "y' = 2*t; y(2) = 4; t_end = -1");
  ASSERT_EQ(box.pendula({"run", "m.ode", "--sample", "1.5"}).exit_code, 0);
  const support::Table rows(box.path("figures/trajectory.csv"));
  ASSERT_EQ(rows.rows.size(), 3U);
  EXPECT_NEAR(rows.at(0.5)[1], 0.25, 1e-12);
  EXPECT_NEAR(rows.at(-1)[1], 1, 1e-12);
  EXPECT_TRUE(exists(box.path("figures/variables.png")));
  EXPECT_THAT(box.pendula({"run", "m.ode", "--at", "0,1"}).err, HasSubstr("needs falling times"));
}

}  // namespace
}  // namespace model_language_test
