#include <odes/equations/collocation/machine_code.hpp>

#ifdef PENDULA_HAS_XBYAK
#include <cstddef>

#include <odes/detail/sin_cos_series.hpp>
#include <odes/equations/evaluation/vector_assembler.hpp>

namespace odes::equations {
namespace {

bool is_wave(Op op) { return op == Op::sin || op == Op::cos || op == Op::sin_cos; }

bool has_machine_code(const Instruction& instruction) {
  const Op op = instruction.op;
  return (op >= Op::add && op <= Op::negate) || op == Op::sqrt || op == Op::multiply_add ||
         op == Op::multiply_subtract || is_wave(op);
}

/// The kernel's sweep_until_near. Each sweep waits for the last, so what counts is that no value goes through
/// memory.
class SweepAssembler : private VectorAssembler {
 public:
  SweepAssembler(const CollocationJob& job, const CollocationKernel& kernel, std::size_t size)
      : VectorAssembler(size, kernel.width, registers, pool), job_(job), interpret_(kernel.interpret) {
    for (std::size_t k = 0; k < job.input_count * packs_; ++k)
      stage_packs_.push_back(job.inputs[k / packs_].stage * packs_ + k % packs_);
  }

  /// Returns null if the system allows no new code.
  Sweeps write_sweeps() {
    const auto function = begin_function<Sweeps>();
    const std::array kept{registers, terms, input_terms,
                          count,     most,  rax};  // an even number keeps the stack aligned
    for (const Xbyak::Reg64& name : kept) push(name);
    mov(most, rdi);
    xor_(count, count);
    mov(registers, address_of(job_.registers));

    mov(terms, address_of(job_.terms));
    mov(input_terms, address_of(job_.input_terms));
    refill_cache(stage_packs_);

    Xbyak::Label again, done;
    L(again);
    evaluate();
    cmp(count.cvt32(), most.cvt32());
    je(done, T_NEAR);
    const Value way = move_stages();
    vmovapd(ptr[terms + offsetof(SweepTerms, way)], way);
    inc(count);
    test_for_at_most(way, broadcast(ptr[terms + offsetof(SweepTerms, near)]));
    cmovz(most, count);
    jmp(again, T_NEAR);

    L(give_up_);
    xor_(count, count);
    L(done);
    mov(ptr[rsp], count);
    std::for_each(kept.rbegin(), kept.rend(), [this](const Xbyak::Reg64& name) { pop(name); });
    return end_function(function);
  }

  static const Value& bits(const Value& x) { return x; }
  static Value number(Value x) { return x; }
  static Value all_ones_if(const Value& x) { return x.negative_integer(); }

 private:
  using Series = detail::SinCosSeries<Value, SweepAssembler>;
  static inline const Xbyak::Reg64 registers{Xbyak::Operand::RBX}, pool{Xbyak::Operand::RBP},
      terms{Xbyak::Operand::R12}, input_terms{Xbyak::Operand::R13}, count{Xbyak::Operand::R14},
      most{Xbyak::Operand::R15};

  /// What has no machine code is left to the interpreter.
  void evaluate() {
    for (const Instruction *begin = job_.code.begin, *end = begin; begin != job_.code.end; begin = end) {
      const bool is_ours = has_machine_code(*begin);
      while (end != job_.code.end && has_machine_code(*end) == is_ours) ++end;
      for (std::size_t p = 0; p < packs_ && is_ours; ++p)
        std::for_each(begin, end, [&](const Instruction& instruction) { compute(instruction, p); });
      if (is_ours) continue;
      mov(rdi, address_of(&job_));
      mov(rsi, address_of(begin));
      mov(rdx, address_of(end));
      mov(rax, address_of(interpret_));
      call(rax);
      refill_cache(stage_packs_);
    }
  }

  void compute(const Instruction& instruction, std::size_t p) {
    const auto [op, to, a, b, c] = instruction;
    const auto r = [&](Slot slot) { return load(slot * packs_ + p); };
    const auto set = [&](Slot slot, const Value& value) { store(slot * packs_ + p, value); };
    if (op == Op::add) set(to, r(a) + r(b));
    if (op == Op::subtract) set(to, r(a) - r(b));
    if (op == Op::multiply) set(to, r(a) * r(b));
    if (op == Op::divide) set(to, r(a) / r(b));
    if (op == Op::negate) set(to, zero() - r(a));
    if (op == Op::multiply_add) set(to, r(c) + r(a) * r(b));
    if (op == Op::multiply_subtract) set(to, r(c) - r(a) * r(b));
    if (op == Op::sqrt) set(to, sqrt(r(a)));
    if (!is_wave(op)) return;
    test_for_at_most(abs(r(a)), constant(Series::largest_angle));
    jnz(give_up_, T_NEAR);
    const auto [sine, cosine] = Series::of(r(a));
    set(to, op == Op::cos ? cosine : sine);
    if (op == Op::sin_cos) set(b, cosine);
  }

  /// As the kernel's `product`, pack by pack.
  std::vector<Value> product(const Xbyak::RegExp& matrix, Slot rate) {
    std::vector<Value> x, sums;
    for (std::size_t p = 0; p < packs_; ++p) x.push_back(load(rate * packs_ + p));
    for (std::size_t j = 0; j < collocation_stages; ++j) {
      const Value part = x[j % packs_].turned(j / packs_);
      for (std::size_t k = j * packs_; k < (j + 1) * packs_; ++k) {
        if (k < overlapping_sums) {
          sums.push_back(part * place_of(k, matrix));
        } else {
          add_product(sums[k % overlapping_sums], part, place_of(k, matrix));
        }
      }
    }
    for (std::size_t k = sums.size(); k-- > packs_; sums.pop_back())
      sums[k - std::bit_floor(k)] = sums[k - std::bit_floor(k)] + sums[k];
    return sums;
  }

  /// Returns the way.
  Value move_stages() {
    Value way = zero();
    for (std::size_t k = 0; k < job_.input_count; ++k) {
      const bool is_position = k >= job_.first_position;
      const Xbyak::RegExp input = input_terms + k * sizeof(InputTerms);
      const std::vector<Value> sums =
          product(terms + (is_position ? offsetof(SweepTerms, twice) : offsetof(SweepTerms, once)),
                  job_.inputs[k].rate);
      const Value scale = broadcast(ptr[input + offsetof(InputTerms, scale)]);
      const Value y = broadcast(ptr[input + offsetof(InputTerms, y)]);
      const Value per_goal = broadcast(ptr[input + offsetof(InputTerms, per_goal)]);
      for (std::size_t p = 0; p < packs_; ++p) {
        const std::size_t pack = stage_packs_[k * packs_ + p];
        const Value stage = (is_position ? multiply_add(sums[p], scale, load(place_of(p, input)))
                                         : sums[p] + place_of(p, input)) +
                            y;
        way = larger(way, abs((stage - place_of(pack, registers)) * per_goal));
        store(pack, stage);
      }
    }
    return way;
  }

  const CollocationJob& job_;
  decltype(CollocationKernel::interpret) interpret_;
  std::size_t packs_ = collocation_stages / width;
  std::vector<std::size_t> stage_packs_;
  Xbyak::Label give_up_;
};

}  // namespace

MachineCode assemble(const CollocationJob& job, const CollocationKernel& kernel) {
  // A longer code would not stay in the cache.
  constexpr std::size_t bytes_per_instruction = 96, most_instructions = 5000, as_long_as_a_wave = 8;
  std::size_t instructions = as_long_as_a_wave * (job.input_count + 1);
  for (const Instruction* next = job.code.begin; next != job.code.end; ++next)
    instructions += is_wave(next->op) ? as_long_as_a_wave : 1;
  if (kernel.width < 4 || instructions > most_instructions) return {};
  const auto assembler = std::make_shared<SweepAssembler>(
      job, kernel, bytes_per_instruction * instructions * collocation_stages / kernel.width);
  return {assembler->write_sweeps(), assembler};
}

}  // namespace odes::equations
#else
odes::equations::MachineCode odes::equations::assemble(const CollocationJob& /*job*/,
                                                       const CollocationKernel& /*kernel*/) {
  return {};
}
#endif
