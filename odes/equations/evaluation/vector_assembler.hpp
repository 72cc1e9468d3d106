// Arithmetic on SIMD registers that writes machine code instead of computing, so that formulas read as usual.
#pragma once

#ifdef PENDULA_HAS_XBYAK
#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <stdexcept>
#include <vector>

#include <xbyak/xbyak.h>

namespace odes::equations {

/// The processor's registers are a cache of an array of packs, from which the one that was used longest ago
/// gives way. Every result is stored, but no instruction waits for that.
class VectorAssembler : public Xbyak::CodeGenerator {
  struct Register {
    Xbyak::Ymm name;  // of either width
    std::size_t pack = SIZE_MAX;
    std::uint64_t last_use = 0;
    bool is_resident = false;
  };

 public:
  /// It keeps its register for as long as it lives.
  class Value {
   public:
    Value() = default;
    operator const Xbyak::Ymm&() const { return register_->name; }

    Value operator+(const Xbyak::Operand& b) const { return apply(&CodeGenerator::vaddpd, b); }
    Value operator-(const Xbyak::Operand& b) const { return apply(&CodeGenerator::vsubpd, b); }
    Value operator*(const Xbyak::Operand& b) const { return apply(&CodeGenerator::vmulpd, b); }
    Value operator/(const Xbyak::Operand& b) const { return apply(&CodeGenerator::vdivpd, b); }
    Value operator-(double b) const { return *this - place_of(b); }
    Value operator*(double b) const { return *this * place_of(b); }
    Value operator-() const { return *this ^ place_of(-0.0); }
    Value operator&(const Xbyak::Operand& b) const { return apply(&CodeGenerator::vandpd, b); }
    Value operator^(const Xbyak::Operand& b) const { return apply(&CodeGenerator::vxorpd, b); }
    friend Value sqrt(const Value& x) {
      return x.made_by([&](VectorAssembler& code, const Value& to) { code.vsqrtpd(to, x); });
    }
    friend Value abs(const Value& x) { return x & x.place_of(std::bit_cast<double>(INT64_MAX)); }

    friend Value multiply_add(const Value& a, const Xbyak::Operand& b, Value c) {
      Value sum =
          c.is_spare() ? c : c.made_by([&](VectorAssembler& code, const Value& to) { code.vmovapd(to, c); });
      sum.accumulate(a, b);
      return sum;
    }
    friend void add_product(Value& sum, const Value& a, const Xbyak::Operand& b) {
      sum = multiply_add(a, b, std::move(sum));
    }
    friend Value multiply_add(const Value& a, double b, Value c) {
      return multiply_add(a, a.place_of(b), std::move(c));
    }
    template <class Factor>
    friend Value multiply_add(const Value& a, const Factor& b, double c) {
      return multiply_add(a, b, a.loaded(c));
    }

    /// These read the bits as unsigned integers.
    Value operator<<(std::uint8_t n) const {
      return made_by([&](VectorAssembler& code, const Value& to) { code.vpsllq(to, *this, n); });
    }
    Value operator>>(std::uint8_t n) const {
      return made_by([&](VectorAssembler& code, const Value& to) { code.vpsrlq(to, *this, n); });
    }
    [[nodiscard]] Value negative_integer() const {
      return code_->zero().apply(&CodeGenerator::vpsubq, *this);
    }
    /// Of magnitudes, to six digits; NaN is the largest.
    friend Value larger(const Value& a, const Value& b) { return a.apply(&CodeGenerator::vpmaxud, b); }

    /// Lane k gets lane k + by.
    [[nodiscard]] Value turned(std::size_t by) const {
      constexpr std::uint8_t lanes_in_order = 0b11'10'01'00;
      return by == 0 ? *this : made_by([&](VectorAssembler& code, const Value& to) {
        if (code.width == 8) return code.valignq(to, *this, *this, static_cast<std::uint8_t>(by));
        code.vpermpd(to, *this, std::rotr(lanes_in_order, static_cast<int>(2 * by)));
      });
    }

   private:
    friend VectorAssembler;
    Value(VectorAssembler* code, std::shared_ptr<Register> held) : code_(code), register_(std::move(held)) {}

    template <class Write>
    Value made_by(Write write) const {
      Value result = code_->fresh();
      write(*code_, result);
      return result;
    }
    template <class Second>
    Value apply(void (CodeGenerator::*write)(const Xbyak::Xmm&, const Second&, const Xbyak::Operand&),
                const Xbyak::Operand& b) const {
      return made_by([&](VectorAssembler& code, const Value& to) { (code.*write)(to, *this, b); });
    }
    void accumulate(const Value& a, const Xbyak::Operand& b) const { code_->vfmadd231pd(*this, a, b); }
    [[nodiscard]] bool is_spare() const { return register_.use_count() == 2 && register_->pack == SIZE_MAX; }
    [[nodiscard]] Xbyak::Address place_of(double x) const { return code_->constant(x); }
    [[nodiscard]] Value loaded(double x) const { return code_->load(place_of(x)); }

    VectorAssembler* code_ = nullptr;
    std::shared_ptr<Register> register_;
  };

  /// The lanes of a register.
  const std::size_t width;

 protected:
  /// The code must keep the array's address in `packs`, and leave `pool` alone.
  VectorAssembler(std::size_t size, std::size_t lanes, const Xbyak::Reg64& packs, const Xbyak::Reg64& pool)
      : CodeGenerator(size, Xbyak::DontSetProtectRWE), width(lanes), packs_(packs), pool_(pool) {
    for (int k = 0; k < (width == 8 ? 32 : 16); ++k)
      registers_.push_back(std::make_shared<Register>(Register{width == 8 ? Xbyak::Zmm(k) : Xbyak::Ymm(k)}));
  }

  template <class Pointer>
  static std::uintptr_t address_of(Pointer pointer) {
    return reinterpret_cast<std::uintptr_t>(pointer);
  }

  template <class Function>
  Function begin_function() {
    nop(16);  // a sanitizer reads the bytes before a function
    const auto function = getCurr<Function>();
    push(pool_);
    mov(pool_, address_of(constants_.data()));
    return function;
  }

  /// Returns null if the system allows no new code.
  template <class Function>
  Function end_function(Function function) {
    pop(pool_);
    ret();
    return setProtectModeRE(false) ? function : nullptr;
  }

  Value zero() {
    Value value = fresh();
    vxorpd(value, value, value);
    return value;
  }

  /// b where the condition is 0, and else a.
  Value select(const Value& condition, const Value& a, const Value& b) {
    Value result = zero();
    width == 8 ? vcmpeqpd(k1, condition, result) : vcmpeqpd(result, condition, result);
    width == 8 ? vblendmpd(result.register_->name | k1, a, b) : vblendvpd(result, a, b, result);
    return result;
  }

  [[nodiscard]] Xbyak::Address place_of(std::size_t pack, const Xbyak::RegExp& first) const {
    return ptr[first + sizeof(double) * width * pack];
  }

  Xbyak::Address constant(double x) {
    const auto is_x = [x](const Constant& known) {
      return std::bit_cast<std::uint64_t>(known[0]) == std::bit_cast<std::uint64_t>(x);
    };
    const auto k = static_cast<std::size_t>(
        std::find_if(constants_.begin(), constants_.begin() + constant_count_, is_x) - constants_.begin());
    constants_.at(k).fill(x);
    constant_count_ = std::max(constant_count_, k + 1);
    return ptr[pool_ + k * sizeof(Constant)];
  }

  Value load(const Xbyak::Address& place) {
    Value value = fresh();
    vmovapd(value, place);
    return value;
  }

  Value broadcast(const Xbyak::Address& place) {
    Value value = fresh();
    vbroadcastsd(value, place);
    return value;
  }

  Value load(std::size_t pack) {
    const std::shared_ptr<Register>* const found = holder_of(pack);
    return cached(found != nullptr ? Value(this, *found) : load(place_of(pack, packs_)), pack);
  }

  void store(std::size_t pack, const Value& value) {
    vmovapd(place_of(pack, packs_), value);
    const std::shared_ptr<Register>* const old = holder_of(pack);
    if (old != nullptr && (*old)->is_resident) return vmovapd((*old)->name, value);
    if (old != nullptr) **old = {(*old)->name};
    cached(value, pack);
  }

  /// As after a call. The first of the `residents` get registers that never give way, so a loop can keep them
  /// there.
  void refill_cache(const std::vector<std::size_t>& residents) {
    constexpr std::size_t working_registers = 18;
    for (std::size_t k = 0; k < registers_.size(); ++k) {
      Register& entry = *registers_[k] = {registers_[k]->name};
      if (k >= residents.size() || k + working_registers >= registers_.size()) continue;
      entry = {entry.name, residents[k], 0, true};
      vmovapd(entry.name, place_of(entry.pack, packs_));
    }
  }

  /// Sets the zero flag if no lane is NaN or over its limit.
  void test_for_at_most(const Value& x, const Xbyak::Operand& limit) {
    const Value is_over = fresh();
    width == 8 ? vcmpnlepd(k1, x, limit) : vcmpnlepd(is_over, x, limit);
    width == 8 ? kortestb(k1, k1) : vtestpd(is_over, is_over);
  }

 private:
  using Constant = std::array<double, 8>;

  Value fresh() {
    const auto need = [](const std::shared_ptr<Register>& entry) {
      return entry.use_count() > 1 || entry->is_resident ? UINT64_MAX : entry->last_use;
    };
    const std::shared_ptr<Register>& least_needed = *std::ranges::min_element(registers_, {}, need);
    if (need(least_needed) == UINT64_MAX) throw std::logic_error("a formula has used up the registers");
    *least_needed = {least_needed->name};
    return {this, least_needed};
  }

  [[nodiscard]] const std::shared_ptr<Register>* holder_of(std::size_t pack) const {
    const auto found = std::ranges::find(registers_, pack, &Register::pack);
    return found == registers_.end() ? nullptr : &*found;
  }

  Value cached(Value value, std::size_t pack) {
    value.register_->pack = pack;
    value.register_->last_use = ++clock_;
    return value;
  }

  alignas(64) std::array<Constant, 128> constants_{};
  std::size_t constant_count_ = 0;
  Xbyak::Reg64 packs_, pool_;
  std::vector<std::shared_ptr<Register>> registers_;
  std::uint64_t clock_ = 0;
};

}  // namespace odes::equations
#endif
