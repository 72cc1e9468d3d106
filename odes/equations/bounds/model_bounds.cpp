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
    const detail::TamePart found =
        find_tame_part(path_, feature.kind, part(k - 1), [this]() -> Bounder& { return f(); });
    if (found.theta < shortest.theta) shortest = found;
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

}  // namespace odes::equations
