#include <odes/equations/collocation/machine_code.hpp>

#ifdef PENDULA_HAS_XBYAK
#include <algorithm>
#include <cstdint>

#include <xbyak/xbyak.h>
#endif

namespace odes::equations {

#ifdef PENDULA_HAS_XBYAK
namespace {

bool is_arithmetic(const Instruction& instruction) {
  const Op op = instruction.op;
  return (op >= Op::add && op <= Op::negate) || op == Op::sqrt || op == Op::multiply_add ||
         op == Op::multiply_subtract;
}

/// Every result is stored, but no instruction waits for that: the processor's registers are a cache of the
/// program's, from which the one that was used longest ago gives way.
class Assembler : private Xbyak::CodeGenerator {
 public:
  /// An instruction takes three loads, two operations and a store at most, of up to 10 bytes each.
  Assembler(std::size_t instructions, std::size_t width)
      : CodeGenerator(64 * (instructions + 1) * (collocation_stages / width + 1), Xbyak::DontSetProtectRWE),
        width_(width),
        cache_(width == 8 ? 32 : 16) {}

  /// A function of the first register's address.
  CodePiece::Function add_function(const Instruction* begin, const Instruction* end) {
    nop(16);  // a sanitizer reads the bytes before a function
    const auto function = getCurr<CodePiece::Function>();
    for (pack_ = 0; pack_ < collocation_stages / width_; ++pack_) {
      std::ranges::fill(cache_, Cached{});
      std::for_each(begin, end, [this](const Instruction& instruction) { emit(instruction); });
    }
    ret();
    return function;
  }

  /// Returns false if the system allows no new code.
  bool finish() { return setProtectModeRE(false); }

 private:
  struct Cached {
    Slot slot = none;
    std::uint64_t last_use = 0;
  };

  [[nodiscard]] Xbyak::Address place_of(Slot slot) const {
    return ptr[rdi + sizeof(double) * (slot * collocation_stages + pack_ * width_)];
  }

  Xbyak::Xmm use(Cached& entry) {
    entry.last_use = ++clock_;
    const auto number = static_cast<int>(&entry - cache_.data());
    return width_ == 8 ? Xbyak::Xmm(Xbyak::Operand::ZMM, number) : Xbyak::Xmm(Xbyak::Operand::YMM, number);
  }

  Cached& oldest() { return *std::ranges::min_element(cache_, {}, &Cached::last_use); }

  Xbyak::Xmm loaded(Slot slot) {
    if (const auto found = std::ranges::find(cache_, slot, &Cached::slot); found != cache_.end())
      return use(*found);
    Cached& entry = oldest();
    entry.slot = slot;
    Xbyak::Xmm value = use(entry);
    vmovapd(value, place_of(slot));
    return value;
  }

  void emit(const Instruction& instruction) {
    const Op op = instruction.op;
    const Xbyak::Xmm a = loaded(instruction.a);
    const Xbyak::Xmm b = op == Op::negate || op == Op::sqrt ? a : loaded(instruction.b);
    const Xbyak::Xmm c = op == Op::multiply_add || op == Op::multiply_subtract ? loaded(instruction.c) : a;
    Cached& entry = oldest();
    const Xbyak::Xmm result = use(entry);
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
    vmovapd(place_of(instruction.to), result);
    for (Cached& other : cache_) other = other.slot == instruction.to ? Cached{} : other;
    entry = {instruction.to, ++clock_};
  }

  std::size_t width_;
  std::vector<Cached> cache_;
  std::size_t pack_ = 0;
  std::uint64_t clock_ = 0;
};

}  // namespace
#endif

ProgramPieces::ProgramPieces(const Code& code, [[maybe_unused]] std::size_t width) : pieces{{code, nullptr}} {
#ifdef PENDULA_HAS_XBYAK
  // The code of a longer one would not stay in the cache.
  constexpr std::ptrdiff_t most_instructions = 5000;
  if (width < 4 || code.end - code.begin > most_instructions) return;
  const auto assembler = std::make_shared<Assembler>(static_cast<std::size_t>(code.end - code.begin), width);
  std::vector<CodePiece> found;
  for (const Instruction* begin = code.begin; begin != code.end; begin = found.back().code.end) {
    const bool is_plain = is_arithmetic(*begin);
    const Instruction* const end = std::find_if(
        begin, code.end, [&](const Instruction& next) { return is_arithmetic(next) != is_plain; });
    found.push_back(
        {{code.all, begin, end, code.lists}, is_plain ? assembler->add_function(begin, end) : nullptr});
  }
  if (!assembler->finish()) return;
  pieces = std::move(found);
  memory = assembler;
#endif
}

}  // namespace odes::equations
