#include <odes/equations.hpp>

namespace odes {

template Problem<double> equations::make_problem(const Instance<double>&);

Equations Equations::parse(std::string_view text, const std::vector<Setting>& settings,
                           const std::vector<std::string>& open) {
  return parse(text, settings, open, {});
}

Equations Equations::parse(std::string_view text, const std::vector<Setting>& settings,
                           const std::vector<std::string>& open, Data data) {
  return Equations(std::make_shared<const equations::CompiledModel>(text, settings, open, std::move(data)));
}

std::optional<std::vector<std::pair<std::size_t, std::size_t>>> Equations::jacobian_pattern() const {
  if (!model_->has_jacobian()) return {};
  const auto& places = model_->jacobian().places;
  return std::vector<std::pair<std::size_t, std::size_t>>(places.begin(), places.end());
}

std::vector<std::string> Equations::names() const {
  std::vector<std::string> result;
  for (const auto& state : model_->system.states) result.push_back(state.name);
  return result;
}

std::vector<Equations::Parameter> Equations::parameters() const {
  std::vector<Parameter> result;
  for (const auto& [name, definition, is_start] : model_->system.symbols) {
    if (!is_start && name != "t_end") result.push_back({name, model_->system.graph.value(definition)});
  }
  return result;
}

std::vector<std::string> Equations::following_open_names() const {
  const equations::Graph& graph = model_->system.graph;
  std::vector<bool> follows(graph.size());
  for (equations::Id id = 0; id < graph.size(); ++id) {
    follows[id] = graph.op(id) == equations::Op::symbol ||
                  std::ranges::any_of(graph.operands(id), [&](equations::Id part) { return follows[part]; });
  }
  std::vector<std::string> result;
  for (const auto& symbol : model_->system.symbols) {
    if (follows[symbol.definition]) result.push_back(symbol.name);
  }
  return result;
}

std::vector<Equations::Column> Equations::columns() const {
  std::vector<Column> result;
  for (const auto& column : model_->system.columns)
    result.push_back({column.name, column.conserved, column.is_periodic});
  return result;
}

std::vector<std::string> Equations::notes() const {
  const Problem<double> own = problem<double>();
  return notes(own.t0, own.y0);
}

std::vector<std::string> Equations::notes(double t0, std::span<const double> y0) const {
  std::vector<std::string> notes = equations::notes_on_events(*model_, t0, y0);
  notes.insert(notes.begin(), model_->system.notes.begin(), model_->system.notes.end());
  return notes;
}

std::vector<std::string> Equations::point_names() const {
  std::vector<std::string> result;
  for (const auto& point : model_->system.points) result.push_back(point.name);
  return result;
}

std::string Equations::show(Notation notation) const {
  try {
    equations::System system = equations::analyse(model_->text, model_->settings, model_->data, nullptr);
    if (system.index == index() && system.states.size() == model_->system.states.size())
      return print(system, notation == Notation::latex);
  } catch (const EquationError&) {
  }
  // A parameter's value has shaped the system, as 0 does by removing a derivative.
  equations::System system = model_->system;
  return print(system, notation == Notation::latex);
}

lufac::Matrix<double> Equations::jacobian(double t, std::span<const double> y) const {
  if (y.size() != model_->system.states.size())
    throw std::invalid_argument("Equations: give one value for each variable");
  const equations::CompiledModel::Jacobian& entries = model_->jacobian();
  equations::Evaluator<double> values = instance<double>({}).evaluator(entries.program);
  values.run(t, y);
  lufac::Matrix<double> J(y.size(), y.size());
  for (std::size_t k = 0; k < entries.places.size(); ++k)
    J(entries.places[k].first, entries.places[k].second) = values.result(k);
  return J;
}

}  // namespace odes
