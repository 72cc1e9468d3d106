#include <odes/detail/jacobian/narrow_order.hpp>
#include <odes/equations/algebra/calculus.hpp>
#include <odes/equations/compiled_model.hpp>
#include <odes/equations/diagnosis.hpp>
#include <odes/equations/error.hpp>
#include <odes/equations/limits.hpp>
#include <odes/equations/text/expand.hpp>
#include <odes/equations/text/settings.hpp>

namespace odes::equations {
namespace {

/// A Jacobian that takes more derivatives than this, and as many again for each node, is left to differences.
constexpr std::size_t free_derivatives = 2'000'000;

/// The source must not grow afterwards, as the script points into it.
Script read_script(Source& source, const std::vector<Setting>& settings) {
  std::vector<Place> places;
  places.reserve(settings.size());
  for (const Setting& setting : settings)
    places.push_back(source.add_setting(setting.name, setting.expression));
  Script script;
  parse(source, 0, source.model_end(), script);
  for (const Place place : places) apply_setting(source, place, script);
  return script;
}

/// As the model spells it: q[2, 1] is q[2,1].
std::string without_blanks(std::string name) {
  std::erase(name, ' ');
  return name;
}

std::vector<bool> find_open(const Model& model, const Syntax& syntax, const std::vector<std::string>* names) {
  std::vector<bool> open(model.symbols.size(), names == nullptr);
  for (std::size_t k = 0; names != nullptr && k < names->size(); ++k) {
    const std::string name = without_blanks((*names)[k]);
    if (std::ranges::count(syntax.shaping, name) > 0) {
      throw EquationError(0, 1,
                          name +
                              " decides an index, a range or the time of a value, so it must be the same in "
                              "all runs; set it for each value in turn",
                          "");
    }
    const auto found = std::find_if(model.symbols.begin(), model.symbols.end(),
                                    [&](const auto& symbol) { return symbol.name == name; });
    if (found == model.symbols.end()) {
      std::vector<std::string_view> known;
      for (const Model::Symbol& symbol : model.symbols) known.push_back(symbol.name);
      throw EquationError(0, 1,
                          "the model has no parameter or start " + name +
                              suggestion(name, known, "a start is written x(" + syntax.start_label + ")"),
                          "");
    }
    open[static_cast<std::size_t>(found - model.symbols.begin())] = true;
  }
  return open;
}

std::vector<Id> values_of(const std::vector<System::Column>& columns, bool periodic) {
  std::vector<Id> values;
  values.reserve(columns.size());
  for (const System::Column& column : columns)
    values.push_back(column.is_periodic == periodic ? column.value : Graph::zero);
  return values;
}

}  // namespace

std::vector<DataFile> data_files(std::string_view text) {
  std::vector<DataFile> files;
  if (text.find("data") == std::string_view::npos) return files;
  Source source(text);
  for (const Statement& statement : read_script(source, {}).statements) {
    const Target& path = statement.subject.target;
    if (statement.kind == Statement::Kind::data) files.push_back({path.spelt(), source.line(path.place)});
  }
  return files;
}

System analyse(std::string_view text, const std::vector<Setting>& settings, const Data& data,
               const std::vector<std::string>* open) {
  Source source(text);
  Syntax syntax = expand(source, read_script(source, settings), data);

  const std::size_t most_nodes = free_nodes + 2 * std::max(text.size(), syntax.terms);
  System system(most_nodes);
  system.start_label = syntax.start_label;
  std::vector<std::pair<std::size_t, Place>> lines;
  try {
    Model model = resolve(source, syntax, system.graph);
    add_lagrange_equations(source, model, system.graph);
    complete_unknowns(source, syntax, model, system.graph);
    for (const Model::Residual& equation : model.equations)
      lines.emplace_back(source.line(equation.place), Source::offset_of(equation.place));
    const std::vector<bool> is_open = find_open(model, syntax, open);
    syntax = {};  // a large model's is the most of its memory
    system.notes = notes_on_unused(source, model.unused);
    reduce_to_first_order(source, std::move(model), is_open, system);
  } catch (const TooLarge&) {
    source.fail(0, "the model's derivatives pass the limit of " + std::to_string(most_nodes) +
                       " operations or order " + std::to_string(highest_order) +
                       "; take fewer derivatives of long expressions");
  }
  find_structure(system);
  if (const std::optional<std::size_t> row = find_indices(system)) {
    const auto found = std::find_if(lines.begin(), lines.end(), [&](const auto& entry) {
      return entry.first == system.states[*row].line;
    });
    source.fail(found != lines.end() ? found->second : 0,
                "this equation determines no variable, or gives an index above 3; check that it is "
                "independent of the others, or differentiate it");
  }
  find_features(system);
  return system;
}

CompiledModel::CompiledModel(std::string_view model_text, std::vector<Setting> model_settings,
                             const std::vector<std::string>& open, Data model_data)
    : text(model_text),
      settings(std::move(model_settings)),
      data(std::move(model_data)),
      system(analyse(text, settings, data, &open)),
      open_names(open),
      symbol_numbers(system.symbols.size()) {
  const Graph& g = system.graph;
  for (const std::string& name : open) {
    const auto symbol = std::find_if(system.symbols.begin(), system.symbols.end(),
                                     [&](const auto& one) { return one.name == without_blanks(name); });
    symbol_numbers[static_cast<std::size_t>(symbol - system.symbols.begin())] =
        static_cast<std::uint32_t>(open_values.size());
    open_values.push_back(g.value(symbol->definition));
  }
  compile_programs();
}

CompiledModel::CompiledModel(const CompiledModel& origin, System derived)
    : text(origin.text),
      settings(origin.settings),
      data(origin.data),
      system(std::move(derived)),
      open_values(origin.open_values),
      symbol_numbers(origin.symbol_numbers) {
  compile_programs();
}

void CompiledModel::compile_programs() {
  const Graph& g = system.graph;
  std::vector<Id> ids;
  for (const System::State& state : system.states) ids.push_back(state.start);
  ids.push_back(system.t_end != none ? system.t_end : system.graph.add(system.t0, system.graph.integer(10)));
  ids.push_back(system.t0);
  for (const System::MassEntry& entry : system.mass) ids.push_back(entry.value);
  constants = compile(ids);
  f = compile(system.f());

  switch_values = compile(system.switches);
  for (const System::Event& event : system.events) watched.push_back(event.margin);
  all_margins = compile_unheld(watched);
  for (const Id id : system.switches) watched.push_back(g.operand(id));
  for (const Feature& feature : system.features) watched.push_back(feature.operand);
  all_operands = compile(std::span(watched).subspan(system.events.size()));
  watch_programs_.resize(watched.size());
  ids.clear();
  for (const System::Block& block : system.blocks) {
    if (std::all_of(block.M.begin(), block.M.end(),
                    [&](const auto& entry) { return g.exact(entry.value); }) ||
        !block.is_solved)
      continue;
    varying_blocks.push_back(&block);
    for (const System::MassEntry& entry : block.M) ids.push_back(entry.value);
  }
  varying_masses = compile(ids);
  for (const System::Event& event : system.events) {
    guards.push_back(compile({&event.guard, 1}));
    actions.push_back(compile(event.values));
  }
  ids.clear();
  for (const System::Differentiated& expression : system.differentiated) ids.push_back(expression.value);
  differentiated = compile(ids);
  outside = compile({&system.outside, 1});
  columns = compile(values_of(system.columns, false));
  periodic_columns = compile(values_of(system.columns, true));
  points = compile(values_of(system.points, false));
}

Program CompiledModel::compile(std::span<const Id> results) const {
  return equations::compile(system.graph, results, system.switches, symbol_numbers);
}

Program CompiledModel::compile_unheld(std::span<const Id> results) const {
  return equations::compile(system.graph, results, {}, symbol_numbers);
}

const Program& CompiledModel::watch(std::size_t k) const {
  const std::lock_guard lock(watch_mutex_);
  std::optional<Program>& program = watch_programs_[k];
  if (program) return *program;
  return program.emplace(k < system.events.size() ? compile_unheld({&watched[k], 1})
                                                  : compile({&watched[k], 1}));
}

bool CompiledModel::has_jacobian() const {
  return system.jacobian_cost <= free_derivatives + 16 * system.graph.size();
}

const CompiledModel::Jacobian& CompiledModel::jacobian() const {
  std::call_once(jacobian_is_found_, [this] {
    Graph graph = system.graph;  // others may be reading that one
    graph.lift_limit();
    const std::vector<Gradient> rows = gradients(
        graph, system.f(), [&](Id leaf) { return graph.op(leaf) == Op::state; }, SIZE_MAX);
    std::vector<Id> entries;
    for (std::size_t i = 0; i < rows.size(); ++i) {
      for (const auto& [leaf, derivative] : rows[i]) {
        if (derivative == Graph::zero) continue;
        entries.push_back(derivative);
        jacobian_.places.emplace_back(i, graph.data(leaf));
      }
    }
    jacobian_.program = equations::compile(graph, entries, system.switches, symbol_numbers);
  });
  return jacobian_;
}

std::optional<lufac::Band> CompiledModel::reordered_band() const {
  constexpr std::size_t least_size = 100, least_width = 32, least_gain = 4;
  const std::size_t n = system.states.size(), width = system.band.lower + system.band.upper;
  if (n < least_size || width < least_width || !has_jacobian()) return {};
  std::call_once(order_is_found_, [&] {
    std::vector<detail::Place> places(jacobian().places.begin(), jacobian().places.end());
    for (const System::MassEntry& entry : system.mass) places.emplace_back(entry.row, entry.col);
    for (std::size_t i = 0; system.is_explicit && i < n; ++i) places.emplace_back(i, i);
    const lufac::Band band = detail::narrow_order(n, places).band;
    if (least_gain * (band.lower + band.upper) <= std::min(width, n)) reordered_band_ = band;
  });
  return reordered_band_;
}

const Recurrences& CompiledModel::recurrences() const {
  std::call_once(recurrences_are_found_, [this] { recurrences_ = find_recurrences(system, symbol_numbers); });
  return recurrences_;
}

detail::Outcome CompiledModel::check_masses(std::span<const double> now, std::span<const double> first,
                                            double t, bool has_failed) const {
  // A run fails some way before the singular point, at about the root of the rounding error.
  const double threshold = has_failed ? 1e-5 : 1e-15;
  for (const System::Block* const block : varying_blocks) {
    const std::size_t count = block->M.size();
    std::vector<double> rows(block->f.size());
    std::vector<double> first_rows(rows);
    for (std::size_t k = 0; k < count; ++k) {
      rows[block->M[k].row] += std::abs(now[k]);
      first_rows[block->M[k].row] += std::abs(first[k]);
    }
    bool is_singular = scaled_rcond(*block, now.first(count)) <=
                       threshold * (has_failed ? scaled_rcond(*block, first.first(count)) : 1);
    for (std::size_t i = 0; has_failed && i < rows.size(); ++i)
      is_singular = is_singular || rows[i] <= threshold * first_rows[i];
    if (is_singular) {
      const auto state = std::ranges::find_if(
          system.states, [&](const System::State& one) { return one.name + "'" == block->unknowns[0]; });
      return {Status::singular_matrix,
              "the mass matrix of " + block->unknowns[0] + " (line " + std::to_string(block->line) +
                  ") is singular at t = " + detail::show(t),
              Remedy::check_equations,
              "check that no mass or length vanishes there, and that the coordinates are independent",
              block->line,
              state == system.states.end() ? std::nullopt
                                           : std::optional<std::size_t>(state - system.states.begin())};
    }
    now = now.subspan(count);
    first = first.subspan(count);
  }
  return {};
}

}  // namespace odes::equations
