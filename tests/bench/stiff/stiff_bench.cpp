// Work against precision for RadauIIA, RADAU5 and CVODE, and the ratios of their times at equal correct
// digits.
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <fstream>
#include <limits>
#include <map>
#include <numbers>
#include <string>
#include <vector>

#include <odes/models/cartesian_pendulum.hpp>
#include <odes/models/chain.hpp>
#include <odes/models/robertson.hpp>
#include <odes/odes.hpp>

#include "tests/bench/harness.hpp"
#include "tests/bench/stiff/peers.hpp"
#include "tests/support/stiff_problems.hpp"
#include "tests/support/table.hpp"

namespace {

using Problem = odes::Problem<double>;
using Vector = std::vector<double>;
using Solver = Vector (*)(const Problem&, double rtol, double atol);

Vector pendula(const Problem& problem, double rtol, double atol) {
  const auto s = odes::solve(problem, odes::RadauIIA{}, {.rtol = rtol, .atol = atol, .save = false});
  return s.ok() ? Vector(s.y_final().begin(), s.y_final().end()) : Vector(problem.y0.size(), NAN);
}

struct Point {
  std::string name;
  double rtol;
  double digits;
  double seconds = std::numeric_limits<double>::infinity();
};

struct Case {
  std::string name;
  Problem problem;
  /// The true end values of the variables from `first` on. Errors are relative to `floor` plus their size.
  Vector truth;
  double floor = 0;
  std::size_t first = 0;
  double atol_over_rtol = 1;
  int tolerances_per_decade = 2;
  std::map<std::string, std::vector<Point>> points{};

  void add(const std::string& solver_name, Solver solver) {
    for (int k = 2 * tolerances_per_decade; k <= 13 * tolerances_per_decade; ++k) {
      const double rtol = std::pow(10, -static_cast<double>(k) / tolerances_per_decade);
      const auto work = [this, solver, rtol] { return solver(problem, rtol, rtol * atol_over_rtol); };
      const Vector y = work();
      const Point point{name + "/" + solver_name + "/" + std::to_string(k), rtol,
                        support::correct_digits(std::span(y).subspan(first), truth, floor)};
      if (point.digits < 1) continue;
      points[solver_name].push_back(point);
      bench::add(point.name, work);
    }
  }

  /// The time of the fastest run that has so many digits.
  [[nodiscard]] double seconds(const std::string& solver, double digits) {
    double least = std::numeric_limits<double>::infinity();
    for (const Point& point : points[solver]) {
      if (point.digits >= digits) least = std::min(least, point.seconds);
    }
    return least;
  }

  /// Prints a row for these digits, or the most that RADAU5 reaches, and returns its time over ours.
  double compare(double digits) {
    double most = 0;
    for (const Point& point : points["RADAU5"]) most = std::max(most, point.digits);
    digits = std::min(digits, most);
    const double ratio = seconds("RADAU5", digits) / seconds("Pendula", digits);
    std::printf("%-12s %6.1f", name.c_str(), digits);
    for (const char* const solver : {"Pendula", "RADAU5", "CVODE"}) {
      const double time = seconds(solver, digits);
      std::printf(" %10s", std::isfinite(time) ? std::to_string(std::lround(1e6 * time)).c_str() : "-");
    }
    std::printf(" %9.2f\n", ratio);
    return ratio;
  }
};

Vector end_values(const std::string& name, std::size_t count) {
  const Vector row = support::reference(name).rows.back();
  return {row.begin() + 1, row.begin() + 1 + static_cast<std::ptrdiff_t>(count)};
}

Problem straight_chain(std::size_t links, double t_end) {
  const odes::models::Chain<double> chain{.links = links};
  return chain.problem(chain.straight(), t_end);
}

/// The chain comes last. Its truth is our own tightest run, which RADAU5's digits confirm.
std::vector<Case> all_cases() {
  using Robertson = odes::models::Robertson<double>;
  const Problem chain = straight_chain(100, 0.4);
  const Vector end = pendula(chain, 1e-14, 1e-14);
  return {
      {"robertson", Robertson{}.problem(Robertson::Form::ode, 1e11), end_values("robertson", 3), 0, 0, 1e-6},
      {"hires", support::hires(), end_values("hires", 8)},
      {"vdpol", support::van_der_pol(), end_values("vdpol", 2)},
      {"amplifier", support::amplifier(), end_values("transamp", 8)},
      {"pendulum", odes::models::CartesianPendulum<double>{}.problem(3, std::numbers::pi / 2, 10),
       end_values("pendulum_cartesian", 2), 1},
      {"chain", chain, {end[495], end[496]}, 1, 495, 1, 1}};
}

}  // namespace

int main(int argc, char** argv) {
  std::vector<Case> cases = all_cases();
  for (Case& one : cases) {
    one.add("Pendula", pendula);
    one.add("RADAU5", bench::radau5);
    if (one.problem.mass.is_identity()) one.add("CVODE", bench::cvode);
  }
  std::map<std::size_t, odes::Stats> chain_work;
  for (const std::size_t links : {100U, 300U, 1000U}) {
    bench::add("links/" + std::to_string(links), [&, links] {
      const odes::Options<double> options{.rtol = 1e-6, .atol = 1e-6, .save = false};
      chain_work[links] = odes::solve(straight_chain(links, 0.4), odes::RadauIIA{}, options).stats();
    });
  }
  std::map<std::string, double> seconds = bench::run(argc, argv, 4, 0.002);

  std::ofstream file(WORK_PRECISION_FILE);
  file << "problem,solver,rtol,digits,seconds\n";
  for (Case& one : cases) {
    for (auto& [solver, points] : one.points) {
      for (Point& point : points) {
        if (!seconds.contains(point.name)) continue;
        point.seconds = seconds[point.name];
        file << one.name << ',' << solver << ',' << point.rtol << ',' << point.digits << ',' << point.seconds
             << '\n';
      }
    }
  }

  for (const auto& [digits, target] : {std::pair{5, 1.2}, {9, 2.5}}) {
    std::printf("\n%-12s %6s %10s %10s %10s %9s\n", "microseconds", "digits", "Pendula", "RADAU5", "CVODE",
                "ratio");
    double product = 1;
    for (std::size_t k = 0; k + 1 < cases.size(); ++k) product *= cases[k].compare(digits);
    const double chain_ratio = cases.back().compare(digits);
    const std::string where = " at " + std::to_string(digits) + " digits";
    bench::print_ratio("geometric mean over RADAU5, without the chain," + where,
                       std::pow(product, 1 / static_cast<double>(cases.size() - 1)), target);
    bench::print_ratio("chain of 100 over banded RADAU5" + where, chain_ratio, 2);
  }
  std::printf("\n");
  for (const auto& [links, stats] : chain_work) {
    const double time = seconds["links/" + std::to_string(links)];
    const auto steps = static_cast<double>(stats.accepted + stats.rejected);
    std::printf("chain of %4zu at 1e-6: %6.3f s, %4.0f steps tried, %.2f microseconds a step and link\n",
                links, time, steps, 1e6 * time / steps / static_cast<double>(links));
  }
}
