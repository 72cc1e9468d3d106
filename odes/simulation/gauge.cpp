#include <odes/detail/loop/first_sizes.hpp>
#include <odes/simulation/gauge.hpp>

namespace odes::simulation {
namespace {

using equations::Bound, equations::Bounder;

double terms_of(const Bound& value) {
  return value.is_smooth() ? value.noise() / equations::rounding_unit : 0;
}

void run_rounded(Bounder& program, double t, Gauge::Values y, Gauge::Values sizes) {
  program.run(Bound::rounded(t), [&](std::size_t i) { return Bound::rounded(y[i], std::abs(sizes[i])); });
}

}  // namespace

Gauge::Gauge(const Equations& equations, Values open_values)
    : equations_(equations), symbols_(open_values.begin(), open_values.end()) {
  if (symbols_.empty()) symbols_ = equations.compiled().open_values;
}

Bounder& Gauge::made(std::optional<Bounder>& bounder, const equations::Program& program) const {
  return bounder ? *bounder : bounder.emplace(program, symbols_);
}

const std::vector<Mass<double>::Entry>& Gauge::rates() {
  if (!rates_.empty()) return rates_;
  const Problem<double> problem = equations_.problem<double>(symbols_);
  return rates_ = detail::rates_of(problem.mass, problem.y0.size());
}

std::vector<double> Gauge::terms_of_starts() const {
  const Bounder constants(equations_.compiled().constants, symbols_);
  std::vector<double> terms(equations_.compiled().system.states.size());
  for (std::size_t i = 0; i < terms.size(); ++i) terms[i] = terms_of(constants.result(i));
  return terms;
}

std::vector<double> Gauge::terms_of_rates(double t, Values y, Values sizes) {
  Bounder& f = made(f_, equations_.compiled().f);
  run_rounded(f, t, y, sizes);
  std::vector<double> terms;
  terms.reserve(y.size());
  for (const auto& [row, i, mass] : rates())
    terms.push_back(mass == 0 ? 0 : terms_of(f.result(row)) / std::abs(mass));
  return terms;
}

double Gauge::terms_of_column(std::size_t k, double t, Values y, Values sizes) {
  const equations::CompiledModel& model = equations_.compiled();
  Bounder& columns = model.system.columns[k].is_periodic ? made(periodic_columns_, model.periodic_columns)
                                                         : made(columns_, model.columns);
  run_rounded(columns, t, y, sizes);
  return terms_of(columns.result(k));
}

double Gauge::memory(std::size_t i, double t, Values y, double time) {
  constexpr double seed = 0x1p200;  // so that rounding errors are lost beside the derivative
  Bounder& f = made(f_, equations_.compiled().f);
  f.run(Bound(t), [&](std::size_t j) { return Bound(y[j], j == i ? seed : 0); });
  const double response = f.result(rates()[i].row).noise() / seed / std::abs(rates()[i].value);
  return response * time > 1 ? 1 / response : time;
}

}  // namespace odes::simulation
