#include <odes/simulate.hpp>
#include <odes/simulation/enough_digits.hpp>

namespace odes {

Simulation simulate(const simulation::Model& model, const simulation::Request& request) {
  Simulation whole;
  simulation::Result& result = whole;
  try {
    simulation::in_asked_digits(model, request, [&](simulation::Request attempt) {
      whole.rows.clear();
      if (!attempt.on_row)
        attempt.on_row = [&](simulation::Cells row) { whole.rows.push_back(std::move(row)); };
      return result = run(model, attempt);
    });
  } catch (const simulation::Refusal& refusal) {
    whole = {};
    record_outcome(model, request, refusal.outcome, whole);
  }
  return whole;
}

}  // namespace odes
