// A program that uses odes::Equations. It must keep compiling and passing unchanged: add a new file for new
// features, and never edit this one.
#include <array>
#include <cmath>
#include <cstdio>
#include <string>
#include <vector>

#include <odes/equations.hpp>
#include <odes/odes.hpp>

namespace {

int failures = 0;

void check(bool holds, const char* what) {
  if (!holds) std::printf("FAILED: %s\n", what);
  failures += holds ? 0 : 1;
}

#define CHECK(condition) check((condition), #condition)

bool near(double a, double b) { return std::abs(a - b) <= 1e-6; }

constexpr const char* pendulum = R"(
  g = 10; l = 2
  x = l*sin(a); y = -l*cos(a)
  lagrangian (x'^2 + y'^2)/2 - g*y
  when a < 0: stop
  a(0) = pi/2; a'(0) = 0
)";

void a_lagrangian() {
  const odes::Equations model = odes::Equations::parse(pendulum, {{"l", "10/2"}});
  CHECK((model.names() == std::vector<std::string>{"a", "a'"}));
  CHECK(model.is_angle(0) && !model.is_algebraic(0) && !model.is_discrete(0));
  CHECK(model.index() == 0 && !model.has_t_end() && model.event_line(0) == 5);
  CHECK(model.parameters()[1].name == "l" && model.parameters()[1].value == 5);
  CHECK(model.columns()[0].name == "energy" && model.columns()[0].conserved);
  CHECK(model.point_names().size() == 2);
  CHECK(!model.show().empty() && model.show(odes::Equations::Notation::latex) != model.show());

  const odes::Solution<double> s = odes::solve(model.problem<double>(), odes::Automatic{});
  CHECK(s.status() == odes::Status::stopped && near(s.y_final()[1], -2));
  const odes::Row<double> row{s.t_final(), s.y_final(), s.y_final_reduced()};
  std::array<double, 1> energy{1};
  std::array<double, 2> place{};
  model.column_values<double>()(row, energy);
  model.point_values<double>()(row, place);
  CHECK(near(energy[0], 0) && near(place[1], -5));
}

void open_values() {
  const odes::Equations model =
      odes::Equations::parse("k = 1; x' = z; z = -k*x; x(0) = 1; z(0) = 0; t_end = 1", {}, {"k", "x(0)"});
  const std::array values{2.0, 3.0};
  CHECK(model.index() == 1);
  CHECK(near(odes::solve(model.problem<double>(values), odes::RadauIIA{}).y_final()[0], 3 * std::exp(-2)));
}

void an_error() {
  try {
    odes::Equations::parse("x(0) = 1\nx' = 2x");
    check(false, "2x is refused");
  } catch (const odes::EquationError& error) {
    CHECK(error.line() == 2 && error.column() == 7 && !error.cause().empty() && !error.excerpt().empty());
  }
}

void taylor() {
  const odes::Problem<double> growth =
      odes::Equations::parse("x' = x; x(0) = 1; t_end = 1").problem<double>();
  CHECK(near(odes::solve(growth, odes::Taylor{}).y_final()[0], std::exp(1)));
  CHECK(near(odes::solve(growth, odes::Taylor{.order = 12}).y_final()[0], std::exp(1)));
  const odes::Problem<double> by_hand{
      .f = [](double, auto y, auto dy) { dy[0] = y[0]; }, .y0 = {1}, .t_end = 1};
  CHECK(odes::solve(by_hand, odes::Taylor{}).status() == odes::Status::invalid_input);
}

void data_and_a_start_time() {
  const std::string text = "data \"a.csv\"; y' = interp1(xs, ys, t); y(1) = 0; t_end = 3";
  const std::vector<odes::Equations::DataFile> files = odes::Equations::data_files(text);
  CHECK(files.size() == 1 && files[0].path == "a.csv" && files[0].line == 1);
  const odes::Equations::Data data{{"a.csv", {{.heading = "xs", .values = {1, 3}}, {"ys", {0, 2}}}}};
  const odes::Equations model = odes::Equations::parse(text, {}, {}, data);
  CHECK(model.start_name("y") == "y(1)" && model.data().size() == 1);
  CHECK(near(odes::solve(model.problem<double>(), odes::Automatic{}).y_final()[0], 2));
}

}  // namespace

int main() {
  data_and_a_start_time();
  a_lagrangian();
  taylor();
  open_values();
  an_error();
  return failures == 0 ? 0 : 1;
}
