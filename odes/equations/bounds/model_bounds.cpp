#include <odes/equations/bounds/model_bounds.hpp>
#include <odes/equations/bounds/tameness.hpp>

namespace odes::equations {

ModelBounds::ModelBounds(const CompiledModel& model, std::vector<double> symbols)
    : model_(model), symbols_(std::move(symbols)) {}

void ModelBounds::set_branch(std::size_t k, double branch) {
  path_.branches.resize(model_.system.switches.size());
  path_.branches[k] = Bound(branch);
}

Bounder& ModelBounds::part(std::size_t k) {
  parts_.resize(model_.watched.size());
  std::optional<Bounder>& part = parts_[k];
  return part ? *part : part.emplace(model_.watch(k), symbols_);
}

Bounder& ModelBounds::f() { return f_ ? *f_ : f_.emplace(model_.f, symbols_); }

void ModelBounds::look() {
  if (!margins_) {
    margins_.emplace(model_.all_margins, symbols_);
    operands_.emplace(model_.all_operands, symbols_);
  }
  for (Bounder* const program : {&*margins_, &*operands_}) {
    if (program->size() > 0) path_.over(*program, {0, 1});
  }
}

detail::TamePart ModelBounds::tame_part() {
  detail::TamePart shortest;
  std::size_t k = model_.system.events.size() + model_.system.switches.size();
  for (const Feature& feature : model_.system.features) {
    if (is_tame(feature.kind, whole(k++).value)) continue;
    detail::TamePart found =
        find_tame_part(path_, feature.kind, part(k - 1), [this]() -> Bounder& { return f(); });
    if (found.theta < shortest.theta) shortest = std::move(found);
  }
  return shortest;
}

/// As ModelRun::margin, for a switch.
int ModelBounds::side_of(std::size_t watch, Interval operand) const {
  const int sign = operand.low > 0 ? 1 : operand.high < 0 ? -1 : 0;
  if (watch < model_.system.events.size()) return sign;
  const std::size_t k = watch - model_.system.events.size();
  const double branch = path_.branches[k].value.low;
  if (model_.system.graph.op(model_.system.switches[k]) != Op::floor) return branch != 0 ? sign : -sign;
  if (operand.low > branch && operand.high < branch + 1) return 1;
  return operand.high < branch || operand.low > branch + 1 ? -1 : 0;
}

bool ModelBounds::split(std::size_t watch, const std::function<bool(double)>& visit) {
  constexpr std::size_t pieces_for_a_root = 2048, most_pieces = 1 << 24;
  constexpr double clear_of_noise = 16;
  if (whole(watch).is_monotonic() || !(whole(watch).value.width() > 0)) {
    visit(1);
    return true;
  }
  Bounder& program = part(watch);
  std::size_t budget = pieces_for_a_root;
  int last_side = 0;
  return halve_until_settled(path_, program, budget, [&](const Piece& piece) {
    if (!piece.is_least && side_of(watch, piece.bound.value) == 0 && !piece.bound.is_monotonic() &&
        piece.bound.value.width() > 0)
      return Verdict::halve;
    // Within the noise, one root could show as many.
    const Bound& end = path_.at(program, piece.theta.high);
    const int side = side_of(watch, end.value + clear_of_noise * end.slope);
    if (side == 0 && end.noise() > 0 && piece.theta.high < 1) return Verdict::next;
    if (std::exchange(last_side, side) != side) budget = std::min(budget + pieces_for_a_root, most_pieces);
    return visit(piece.theta.high) ? Verdict::next : Verdict::enough;
  });
}

void ModelBounds::terms_of_f(double t, std::span<const double> y, std::span<const double> sizes,
                             std::span<double> terms) {
  f().run(
      Bound::rounded(t), [&](std::size_t i) { return Bound::rounded(y[i], sizes[i]); }, path_.held());
  for (std::size_t i = 0; i < terms.size(); ++i)
    terms[i] = f().result(i).is_smooth() ? f().result(i).noise() / rounding_unit : 0;
}

bool ModelBounds::is_at_rest(double t, double t_end, std::span<const double> y, std::span<const double> sizes,
                             double leeway) {
  std::vector<double> terms(y.size());
  terms_of_f(t, y, sizes, terms);
  const auto is_still = [&] {
    for (std::size_t i = 0; i < y.size(); ++i) {
      if (!(f().result(i).value.most() <= leeway * rounding_unit * terms[i])) return false;
    }
    return true;
  };
  if (!is_still()) return false;
  f().run(
      Bound(Interval::hull(t, t_end)), [&](std::size_t i) { return Bound(y[i]); }, path_.held());
  return is_still() && !hides_a_term(t, y, sizes);
}

bool ModelBounds::hides_a_term(double t, std::span<const double> y, std::span<const double> sizes) {
  constexpr double clear_of_noise = 4096;
  if (!summands_) {
    const Graph& g = model_.system.graph;
    std::vector<Id> pairs;
    for (const Id id : g.reachable(model_.system.f())) {
      if (g.op(id) == Op::add || g.op(id) == Op::subtract)
        pairs.insert(pairs.end(), {g.operand(id, 0), g.operand(id, 1)});
    }
    summands_ = model_.compile(pairs);
  }
  Bounder summands(*summands_, symbols_);
  summands.run(
      Bound::rounded(t), [&](std::size_t i) { return Bound::rounded(y[i], sizes[i]); }, path_.held());
  for (std::size_t k = 0; k < summands.size(); ++k) {
    const double size = summands.result(k).value.most();
    if (size > clear_of_noise * summands.result(k).noise() &&
        size < clear_of_noise * summands.result(k ^ 1).noise())
      return true;
  }
  return false;
}

std::vector<bool> ModelBounds::jumps(Bounder& program, const Switching& point, bool by_time) {
  constexpr double clear_of_noise = 1e4;
  const System& system = model_.system;
  // The switch was found to the last digit of t, and the state is as uncertain as that makes it.
  const double theta = (point.t - path_.outline.t) / path_.outline.h;
  const double time = std::abs(point.t / path_.outline.h) + theta;
  const auto state = [&](std::size_t i) {
    return Bound::rounded(point.y[i], std::abs(point.y[i]) + std::abs(path_.outline.of(i)[0]) +
                                          time * path_.state_over(i, theta).slope.most());
  };
  std::vector<Bound> branches = path_.branches, before;
  program.run(Bound::rounded(point.t), state, branches.data());
  for (std::size_t k = 0; k < program.size(); ++k) before.push_back(program.result(k));
  for (std::size_t k = 0; k < branches.size(); ++k) {
    if (std::isfinite(point.next[k]) && (by_time || system.graph.has_variable(system.switches[k])))
      branches[k] = Bound(point.next[k]);
  }
  program.run(Bound::rounded(point.t), state, branches.data());
  std::vector<bool> found;
  for (std::size_t k = 0; k < program.size(); ++k) {
    const Bound& after = program.result(k);
    found.push_back((after.value - before[k].value).most() >
                    clear_of_noise * (after.noise() + before[k].noise()));
  }
  return found;
}

detail::Outcome ModelBounds::check_jumps(const Switching& point) {
  Bounder& program =
      differentiated_ ? *differentiated_ : differentiated_.emplace(model_.differentiated, symbols_);
  const std::vector<bool> at_any = jumps(program, point, true), at_variables = jumps(program, point, false);
  for (std::size_t k = 0; k < program.size(); ++k) {
    const auto& [line, value, by_time] = model_.system.differentiated[k];
    if (!(by_time ? at_any : at_variables)[k]) continue;
    return {Status::non_finite,
            "an expression on line " + std::to_string(line) + " jumps at t = " + detail::show(point.t) +
                ", so the derivative of it that the equations need is infinite",
            Remedy::check_equations, "smooth the jump, as with tanh, or give its effect in a when statement",
            line};
  }
  return {};
}

}  // namespace odes::equations
