#include <odes/equations/collocation/machine_code.hpp>

#ifdef PENDULA_HAS_XBYAK
#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <vector>

#include <xbyak/xbyak.h>

namespace odes::equations {
namespace {

/// A register of either width.
using Vector = Xbyak::Ymm;

bool is_arithmetic(const Instruction& instruction) {
  const Op op = instruction.op;
  return (op >= Op::add && op <= Op::negate) || op == Op::sqrt || op == Op::multiply_add ||
         op == Op::multiply_subtract;
}

/// Each sweep waits for the last, so what counts is that no value goes through memory. Every result is
/// stored, but nothing waits for that: the processor's registers are a cache of the program's packs, from
/// which the one that was used longest ago gives way. The first inputs' stages never do.
class Assembler : private Xbyak::CodeGenerator {
 public:
  Assembler(const CollocationJob& job, const CollocationKernel& kernel, std::size_t size)
      : CodeGenerator(size, Xbyak::DontSetProtectRWE),
        job_(job),
        kernel_(kernel),
        packs_(collocation_stages / kernel.width),
        cache_(kernel.width == 8 ? 32 : 16),
        residents_(std::min(job.input_count * packs_, (cache_.size() - overlapping_sums) / 2)) {}

  /// Returns null if the system allows no new code.
  Sweeps write_sweeps() {
    nop(16);  // a sanitizer reads the bytes before a function
    const auto function = getCurr<Sweeps>();
    for (const Xbyak::Reg64& kept : {registers_, terms_, input_terms_, count_, most_}) push(kept);
    mov(most_, rdi);
    xor_(count_, count_);
    mov(registers_, address_of(job_.registers));
    mov(terms_, address_of(job_.terms));
    mov(input_terms_, address_of(job_.input_terms));
    refill_cache();

    Xbyak::Label again, done;
    L(again);
    evaluate();
    cmp(count_.cvt32(), most_.cvt32());
    je(done, T_NEAR);
    const Vector way = move_stages();
    inc(count_);
    test_for_near(way);
    cmovz(most_, count_);
    jmp(again, T_NEAR);

    L(done);
    mov(rax, count_);
    for (const Xbyak::Reg64& kept : {most_, count_, input_terms_, terms_, registers_}) pop(kept);
    ret();
    return setProtectModeRE(false) ? function : nullptr;
  }

 private:
  static constexpr std::size_t nothing = SIZE_MAX;
  static constexpr std::uint64_t forever = UINT64_MAX;

  struct Cached {
    /// The number of a pack among all the program's.
    std::size_t pack = nothing;
    std::uint64_t last_use = 0;
  };

  template <class Pointer>
  static std::uintptr_t address_of(Pointer pointer) {
    return reinterpret_cast<std::uintptr_t>(pointer);
  }

  [[nodiscard]] Xbyak::Address place_of(std::size_t pack, const Xbyak::RegExp& first) const {
    return ptr[first + sizeof(double) * kernel_.width * pack];
  }

  [[nodiscard]] Vector vector(std::size_t number) const {
    return kernel_.width == 8 ? Vector(static_cast<int>(number), Xbyak::Operand::ZMM, 512)
                              : Vector(static_cast<int>(number));
  }

  Vector use(std::vector<Cached>::iterator entry) {
    entry->last_use = std::max(entry->last_use, ++clock_);
    return vector(static_cast<std::size_t>(entry - cache_.begin()));
  }

  /// A register to work in, until it is stored or freed.
  Vector reserve() {
    const auto oldest = std::ranges::min_element(cache_, {}, &Cached::last_use);
    *oldest = {nothing, forever};
    return use(oldest);
  }

  void free(const Vector& reserved, std::size_t pack = nothing) {
    cache_[static_cast<std::size_t>(reserved.getIdx())] = {pack, pack == nothing ? 0 : ++clock_};
  }

  Vector loaded(std::size_t pack) {
    if (const auto found = std::ranges::find(cache_, pack, &Cached::pack); found != cache_.end())
      return use(found);
    Vector value = reserve();
    vmovapd(value, place_of(pack, registers_));
    free(value, pack);
    return value;
  }

  /// Frees the register.
  void store(std::size_t pack, const Vector& reserved) {
    vmovapd(place_of(pack, registers_), reserved);
    const auto old = std::ranges::find(cache_, pack, &Cached::pack);
    const bool is_resident = old != cache_.end() && old->last_use == forever;
    if (is_resident) vmovapd(use(old), reserved);
    if (!is_resident && old != cache_.end()) *old = {};
    free(reserved, is_resident ? nothing : pack);
  }

  void refill_cache() {
    std::ranges::fill(cache_, Cached{});
    for (std::size_t k = 0; k < residents_; ++k) {
      cache_[k] = {job_.inputs[k / packs_].stage * packs_ + k % packs_, forever};
      vmovapd(vector(k), place_of(cache_[k].pack, registers_));
    }
  }

  /// Anything but plain arithmetic is left to the interpreter.
  void evaluate() {
    for (const Instruction *begin = job_.code.begin, *end = begin; begin != job_.code.end; begin = end) {
      const bool is_plain = is_arithmetic(*begin);
      while (end != job_.code.end && is_arithmetic(*end) == is_plain) ++end;
      for (std::size_t p = 0; p < packs_ && is_plain; ++p)
        std::for_each(begin, end, [&](const Instruction& instruction) { compute(instruction, p); });
      if (is_plain) continue;
      mov(rdi, address_of(&job_));
      mov(rsi, address_of(begin));
      mov(rdx, address_of(end));
      mov(rax, address_of(kernel_.interpret));
      call(rax);
      refill_cache();
    }
  }

  void compute(const Instruction& instruction, std::size_t p) {
    const Op op = instruction.op;
    const auto operand = [&](Slot slot) { return loaded(slot * packs_ + p); };
    const Vector a = operand(instruction.a);
    const Vector b = op == Op::negate || op == Op::sqrt ? a : operand(instruction.b);
    const Vector c = op == Op::multiply_add || op == Op::multiply_subtract ? operand(instruction.c) : a;
    const Vector result = reserve();
    if (op == Op::add) vaddpd(result, a, b);
    if (op == Op::subtract) vsubpd(result, a, b);
    if (op == Op::divide) vdivpd(result, a, b);
    if (op == Op::sqrt) vsqrtpd(result, a);
    if (op == Op::multiply || op == Op::multiply_add || op == Op::multiply_subtract) vmulpd(result, a, b);
    if (op == Op::multiply_add) vaddpd(result, c, result);
    if (op == Op::multiply_subtract) vsubpd(result, c, result);
    if (op == Op::negate) {
      vxorpd(result, result, result);
      vsubpd(result, result, a);
    }
    store(instruction.to * packs_ + p, result);
  }

  /// Lane k gets lane k + by.
  void turn(const Vector& to, const Vector& x, std::size_t by) {
    constexpr unsigned lanes_in_order = 0b11'10'01'00;
    if (kernel_.width == 8) return valignq(to, x, x, static_cast<std::uint8_t>(by));
    vpermpd(to, x, std::rotr(std::uint8_t{lanes_in_order}, static_cast<int>(2 * by)));
  }

  /// As the kernel's `product`. Returns a reserved register for each pack.
  std::vector<Vector> multiply(const Xbyak::RegExp& matrix, Slot rate, const Vector& spare) {
    for (std::size_t p = 0; p < packs_; ++p) loaded(rate * packs_ + p);
    std::vector<Vector> sums(overlapping_sums);
    for (Vector& sum : sums) sum = reserve();
    for (std::size_t j = 0; j < collocation_stages; ++j) {
      const Vector part = loaded(rate * packs_ + j % packs_);
      if (j >= packs_) turn(spare, part, j / packs_);
      for (std::size_t k = j * packs_; k < (j + 1) * packs_; ++k) {
        const Vector& factor = j >= packs_ ? spare : part;
        if (k < sums.size()) vmulpd(sums[k], factor, place_of(k, matrix));
        if (k >= sums.size()) vfmadd231pd(sums[k % sums.size()], factor, place_of(k, matrix));
      }
    }
    for (std::size_t k = sums.size(); k-- > packs_; sums.pop_back()) {
      vaddpd(sums[k - std::bit_floor(k)], sums[k - std::bit_floor(k)], sums[k]);
      free(sums[k]);
    }
    return sums;
  }

  /// Returns the way. As integers, magnitudes keep their order, with NaN on top.
  Vector move_stages() {
    Vector way = reserve();
    const Vector spare = reserve();
    vxorpd(way, way, way);
    for (std::size_t k = 0; k < job_.input_count; ++k) {
      const bool is_position = k >= job_.first_position;
      const Xbyak::RegExp input = input_terms_ + k * sizeof(InputTerms);
      const std::vector<Vector> stages =
          multiply(terms_ + (is_position ? offsetof(SweepTerms, twice) : offsetof(SweepTerms, once)),
                   job_.inputs[k].rate, spare);
      const auto broadcast = [&](std::size_t member) { vbroadcastsd(spare, ptr[input + member]); };
      if (is_position) broadcast(offsetof(InputTerms, scale));
      for (std::size_t p = 0; p < packs_; ++p)
        is_position ? vfmadd213pd(stages[p], spare, place_of(p, input))
                    : vaddpd(stages[p], stages[p], place_of(p, input));
      broadcast(offsetof(InputTerms, y));
      for (const Vector& stage : stages) vaddpd(stage, stage, spare);
      broadcast(offsetof(InputTerms, per_goal));
      for (std::size_t p = 0; p < packs_; ++p) {
        const std::size_t pack = job_.inputs[k].stage * packs_ + p;
        const Vector move = reserve();
        vsubpd(move, stages[p], place_of(pack, registers_));
        store(pack, stages[p]);
        vmulpd(move, move, spare);
        vpaddq(move, move, move);  // shifts the sign out
        vpmaxud(way, way, move);
        free(move);
      }
    }
    vpsrlq(way, way, 1);
    vmovapd(ptr[terms_ + offsetof(SweepTerms, way)], way);
    return way;
  }

  /// Sets the zero flag if it is.
  void test_for_near(const Vector& way) {
    if (kernel_.width == 8) {
      vcmpnlepd(k1, way, ptr_b[terms_ + offsetof(SweepTerms, near)]);
      return kortestb(k1, k1);
    }
    const Vector near = reserve();
    vbroadcastsd(near, ptr[terms_ + offsetof(SweepTerms, near)]);
    vcmpnlepd(way, way, near);
    vtestpd(way, way);
  }

  const Xbyak::Reg64 registers_ = rbx, terms_ = rbp, input_terms_ = r12, count_ = r13, most_ = r14;
  const CollocationJob& job_;
  CollocationKernel kernel_;
  std::size_t packs_;
  std::vector<Cached> cache_;
  std::size_t residents_;
  std::uint64_t clock_ = 0;
};

}  // namespace

MachineCode assemble(const CollocationJob& job, const CollocationKernel& kernel) {
  // An instruction or a diagonal takes at most so many bytes a pack. A longer code would not stay in the
  // cache.
  constexpr std::size_t bytes_per_pack = 96, most_steps = 5000;
  const std::size_t steps = static_cast<std::size_t>(job.code.end - job.code.begin) + 4 * job.input_count;
  if (kernel.width < 4 || steps > most_steps) return {};
  const auto assembler = std::make_shared<Assembler>(
      job, kernel, bytes_per_pack * (steps + collocation_stages) * collocation_stages / kernel.width);
  return {assembler->write_sweeps(), assembler};
}

}  // namespace odes::equations
#else
odes::equations::MachineCode odes::equations::assemble(const CollocationJob& /*job*/,
                                                       const CollocationKernel& /*kernel*/) {
  return {};
}
#endif
