// A program that uses odes::sweep as the manual describes it.
#include <cmath>
#include <cstdint>
#include <span>
#include <vector>

#include <odes/sweep.hpp>

int main() {
  const auto model =
      odes::Equations::parse("x' = 1; x(0) = 0; output z = 2*x; when x > 3: stop", {}, {"x(0)"});
  const odes::SweepOptions options{.method = odes::Automatic{},
                                   .rtol = 1e-9,
                                   .atol = 1e-9,
                                   .fixed_step = {},
                                   .t_end = 5,
                                   .threads = 2,
                                   .keep_events = true,
                                   .nudge = 1e-9,
                                   .poll = [] { return odes::Action::proceed; }};
  const std::vector<odes::SweepRun> runs = odes::sweep(model, std::vector{0.0, 1.0}, options);
  const odes::SweepRun& run = runs.at(1);
  const bool is_right = run.number == 1 && run.values[0] == 1 && run.ok() &&
                        run.status == odes::Status::stopped && run.cause.empty() && run.advice.empty() &&
                        run.remedy == odes::Remedy::none && run.agrees && run.events.size() == 1 &&
                        std::abs(run.t_final - 2) < 1e-9 && std::abs(run.y_final[0] - 3) < 1e-9 &&
                        std::abs(run.columns[0] - 6) < 1e-9;
  double total = 0;
  const std::uint64_t made = odes::sweep(
      model, 3,
      [](std::uint64_t number, std::span<double> values) { values[0] = static_cast<double>(number); },
      [&](const odes::SweepRun& one) { total += one.t_final; });
  return is_right && made == 3 && std::abs(total - 6) < 1e-9 ? 0 : 1;
}
