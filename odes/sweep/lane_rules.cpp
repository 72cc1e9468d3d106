#include <algorithm>

#include <odes/sweep/lane_code.hpp>
#include <odes/sweep/lane_rules.hpp>

namespace odes::equations {
namespace {

using RuleKind = Recurrence::Kind;

bool is_linear(RuleKind kind) {
  return kind == RuleKind::add || kind == RuleKind::subtract || kind == RuleKind::negate ||
         kind == RuleKind::scale;
}

bool is_plain_chain(const Recurrence& rule) {
  return (rule.kind == RuleKind::chain || rule.kind == RuleKind::negative_chain) && rule.c == none;
}

}  // namespace

LaneRules::LaneRules(const Recurrences& recurrences, std::size_t lanes, LaneStepJob& job)
    : given_(recurrences),
      lanes_(lanes),
      series_count_(given_.roles.size()),
      next_side_(static_cast<Slot>(series_count_)) {
  for (const Recurrences::LinearSystem& system : given_.systems) series_count_ += system.u.size();
  lay_out(job);
  std::fill_n(signs_ = allot(2), lanes_, 1);
  std::fill_n(signs_ + lanes_, lanes_, -1);

  find_inner_rules();
  std::vector<bool> is_done(given_.rules.size());
  for (std::size_t k = 0; k < given_.rules.size(); ++k) {
    const Recurrence& rule = given_.rules[k];
    if (rule.kind == RuleKind::solve) {
      add_system(rule);
    } else if (is_done[k] || inner_[rule.to] != nullptr ||
               (rule.kind == RuleKind::rate && add_twin_chains(k, is_done))) {
      continue;
    } else if (is_linear(rule.kind) &&
               (inner_[rule.a] != nullptr || (rule.b != none && inner_[rule.b] != nullptr))) {
      const std::size_t first_part = parts_.size();
      gather(rule, 1, none);
      add_sum(rule.to, first_part);
    } else {
      rules_.push_back({.rule = rule});
    }
  }

  job.series_count = series_count_;
  job.terms = terms_.data();
  job.seeds = seeds_.data();
  job.seed_count = seeds_.size();
  job.rules = rules_.data();
  job.rule_count = rules_.size();
  job.parts = parts_.data();
  job.factors = factors_.data();
  job.factor_count = factors_.size();
  job.systems = systems_.data();
  job.system_count = systems_.size();
  job.f = given_.f.data();
  job.time = given_.time;
  job.scale = allot(1);
  machine_code_ = assemble(job, memory_.data(), lanes / lane_packs);
}

double* LaneRules::allot(std::size_t count) { return &memory_.at(((allotted_ += count) - count) * lanes_); }

/// A series that nothing sums over keeps only its constant term and its latest, which saves the cache.
void LaneRules::lay_out(const LaneStepJob& job) {
  std::vector<bool> is_seed(series_count_);
  for (const Slot series : given_.f) is_seed[series] = true;
  for (const Recurrence& rule : given_.rules) {
    if (rule.kind == RuleKind::scale || rule.kind == RuleKind::divide) is_seed[rule.b] = true;
    if (rule.kind == RuleKind::select) is_seed[rule.a] = true;
  }
  std::vector<std::size_t> starts{0};
  for (Slot s = 0; s < series_count_; ++s) {
    const bool is_convolved = s < given_.roles.size() && (given_.roles[s].left || given_.roles[s].right);
    const bool is_whole = s < job.n || s == given_.time || is_convolved;
    starts.push_back(starts.back() + (is_whole ? job.order + 1 : 2));
    if (is_whole || is_seed[s]) seeds_.push_back(s);
  }
  // The signs and the scale; at most two factors and a sum found ahead for each rule; the inverses, and their
  // rows' sums.
  const std::size_t others =
      3 + 3 * given_.rules.size() + 2 * (series_count_ - given_.roles.size()) * LaneEvaluator::largest_matrix;
  memory_.assign((starts.back() + others) * lanes_, 0);
  double* const first = allot(starts.back());
  for (std::size_t k = 0; k <= job.order; ++k) {
    for (Slot s = 0; s < series_count_; ++s)
      terms_.push_back(first + std::min(starts[s] + k, starts[s + 1] - 1) * lanes_);
  }
}

void LaneRules::find_inner_rules() {
  std::vector<int> reads(series_count_);  // any but that of a sum counts twice
  for (const Slot series : given_.f) reads[series] += 2;
  for (const Recurrences::LinearSystem& system : given_.systems) {
    for (const Slot series : system.f) ++reads[series];
    for (const auto& entry : system.varying) reads[entry.series] += 2;
  }
  for (const Recurrence& rule : given_.rules) {
    for (const Slot series : {rule.a, rule.b, rule.c}) {
      if (series != none && rule.kind != RuleKind::solve) reads[series] += is_linear(rule.kind) ? 1 : 2;
    }
  }
  inner_.assign(series_count_, nullptr);
  for (const Recurrence& rule : given_.rules) {
    if ((is_linear(rule.kind) || rule.kind == RuleKind::product) && reads[rule.to] == 1)
      inner_[rule.to] = &rule;
    // A part has room for one scale.
    if (rule.kind == RuleKind::scale && inner_[rule.a] != nullptr &&
        inner_[rule.a]->kind != RuleKind::product)
      inner_[rule.a] = nullptr;
  }
}

void LaneRules::gather(const Recurrence& rule, double sign, Slot scale) {
  if (rule.kind == RuleKind::product) return add_part(rule.a, rule.b, sign, scale);
  gather(rule.a, rule.kind == RuleKind::negate ? -sign : sign, rule.kind == RuleKind::scale ? rule.b : scale);
  if (rule.kind == RuleKind::add || rule.kind == RuleKind::subtract)
    gather(rule.b, rule.kind == RuleKind::add ? sign : -sign, scale);
}

void LaneRules::gather(Slot series, double sign, Slot scale) {
  inner_[series] != nullptr ? gather(*inner_[series], sign, scale) : add_part(series, none, sign, scale);
}

void LaneRules::add_part(Slot a, Slot b, double sign, Slot scale) {
  if (scale != none) factors_.push_back({allot(1), sign, scale});
  parts_.push_back({a, b, 0, scale != none ? factors_.back().place : signs_ + (sign > 0 ? 0 : lanes_),
                    b != none ? allot(1) : nullptr});
}

void LaneRules::add_sum(Slot to, std::size_t first_part) {
  rules_.push_back(
      {.form = LaneRule::Form::sum,
       .rule = {RuleKind::add, to, static_cast<Slot>(first_part), static_cast<Slot>(parts_.size())}});
}

/// As Expander::solve: the earlier terms of M u join the right-hand side.
void LaneRules::add_system(const Recurrence& rule) {
  const Recurrences::LinearSystem& system = given_.systems[rule.a];
  const std::size_t n = system.u.size();
  systems_.push_back(
      {&given_.constant_terms.code[system.factoring], next_side_, system.u.data(), allot(n * n)});
  for (std::size_t i = 0; i < n; ++i) {
    const std::size_t first_part = parts_.size();
    for (const auto& [row, col, series] : system.varying) {
      if (row == i) parts_.push_back({series, system.u[col], 1, signs_ + lanes_, allot(1)});
    }
    gather(system.f[i], 1, none);
    add_sum(next_side_++, first_part);
  }
  rules_.push_back({.rule = {RuleKind::solve, none, static_cast<Slot>(systems_.size() - 1)}});
}

/// A chain reads only earlier terms of its slope, so it may come as soon as its rate.
bool LaneRules::add_twin_chains(std::size_t rate, std::vector<bool>& is_done) {
  const std::vector<Recurrence>& rules = given_.rules;
  std::vector<std::size_t> chains;
  for (std::size_t k = rate + 1; k < rules.size() && chains.size() < 2; ++k) {
    if (is_plain_chain(rules[k]) && rules[k].a == rules[rate].to) chains.push_back(k);
  }
  if (chains.size() < 2) return false;
  is_done[chains[0]] = is_done[chains[1]] = true;
  rules_.push_back(
      {LaneRule::Form::twin_chains, rules[chains[0]], rules[chains[1]], rules[rate].a, allot(2)});
  return true;
}

}  // namespace odes::equations
