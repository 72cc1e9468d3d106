#include <odes/sweep/lane_code.hpp>

#ifdef PENDULA_HAS_XBYAK
#include <odes/equations/evaluation/vector_assembler.hpp>
#include <odes/sweep/lane_series.hpp>

namespace odes::equations {
namespace {

/// Writes out every sum of every order. Each order's code serves one pack and then the other, so it is
/// fetched once.
class SeriesAssembler : private VectorAssembler {
 public:
  using Term = Value;
  using Function = void (*)();

  SeriesAssembler(std::size_t size, std::size_t lanes, const double* terms)
      : VectorAssembler(size, lanes, Xbyak::util::rdi, Xbyak::util::rsi), terms_(terms) {}

  /// Returns null if the system allows no new code.
  Function write_expansion(const LaneStepJob& job) {
    const auto function = begin_function<Function>();
    mov(rdx, address_of(terms_ + lane_packs * width));
    for (std::size_t k = 1; k <= job.order; ++k) {
      Xbyak::Label again;
      mov(rdi, address_of(terms_));
      L(again);
      refill_cache({});
      LaneSeries(job, *this, k).find_order(k);
      add(rdi, static_cast<std::uint32_t>(sizeof(double) * width));
      cmp(rdi, rdx);
      jne(again, T_NEAR);
    }
    return end_function(function);
  }

  [[nodiscard]] std::size_t lanes() const { return lane_packs * width; }
  using VectorAssembler::select, VectorAssembler::zero;
  Term load(const double* place) { return VectorAssembler::load(pack_at(place)); }
  void store(double* place, const Term& value) { VectorAssembler::store(pack_at(place), value); }
  static Term held(Term term) { return term; }

 private:
  [[nodiscard]] std::size_t pack_at(const double* place) const {
    return static_cast<std::size_t>(place - terms_) / width;
  }

  const double* terms_;
};

}  // namespace

std::shared_ptr<void> assemble(LaneStepJob& job, const double* terms, std::size_t width) {
  // A longer code would not stay in the cache.
  constexpr std::size_t bytes_per_product = 64, most_products = 40'000;
  std::size_t sums = job.n;
  for (const LaneRule* rule = job.rules; rule != job.rules + job.rule_count; ++rule)
    sums += rule->form == LaneRule::Form::sum ? rule->rule.b - rule->rule.a : 2;
  for (const LaneSystem* system = job.systems; system != job.systems + job.system_count; ++system)
    sums += std::size_t{system->factoring->b} * system->factoring->b;
  const std::size_t products = sums * job.order * (job.order / 2 + 2);
  if (width < 4 || products > most_products) return nullptr;
  const auto assembler = std::make_shared<SeriesAssembler>(bytes_per_product * products, width, terms);
  job.machine_code = assembler->write_expansion(job);
  return assembler;
}

}  // namespace odes::equations
#else
std::shared_ptr<void> odes::equations::assemble(LaneStepJob& /*job*/, const double* /*terms*/,
                                                std::size_t /*width*/) {
  return nullptr;
}
#endif
