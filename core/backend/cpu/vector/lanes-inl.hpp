// The CPU's lanes: vectors that read like floats, so that the marcher is written once. core/kernel/march/README.md
// lists what lanes must provide. Highway includes this once for each target.
#if defined(VOXLOUPE_LANES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef VOXLOUPE_LANES_INL
#undef VOXLOUPE_LANES_INL
#else
#define VOXLOUPE_LANES_INL
#endif

#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

#include <concepts>
#include <cstring>
#include <utility>

#include "core/kernel/texture_view.hpp"

HWY_BEFORE_NAMESPACE();
namespace voxloupe::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::ScalableTag<float> kFloats;
constexpr hn::ScalableTag<std::int32_t> kInts;
constexpr int kLanes = int(hn::MaxLanes(kFloats));

/// A scalar of exactly the lanes' type stands for itself in every lane.
template <class T>
struct Lanes {
  using Raw = hn::Vec<hn::ScalableTag<T>>;
  Raw raw;

  Lanes() = default;
  VL_LANES Lanes(Raw vector) : raw(vector) {}
  template <std::same_as<T> Scalar>
  VL_LANES Lanes(Scalar value) : raw(hn::Set(hn::ScalableTag<T>(), value)) {}
};

using Float = Lanes<float>;
using Int = Lanes<std::int32_t>;

struct Mask {
  using Raw = hn::Mask<hn::ScalableTag<float>>;
  Raw raw;

  Mask() = default;
  VL_LANES Mask(Raw mask) : raw(mask) {}
  VL_LANES explicit Mask(bool all) : raw(hn::FirstN(kFloats, all ? kLanes : 0)) {}
};

struct Vec4 {
  Float x, y, z, w;
};

VL_LANES Mask operator&&(Mask a, Mask b) { return hn::And(a.raw, b.raw); }
VL_LANES Mask operator||(Mask a, Mask b) { return hn::Or(a.raw, b.raw); }
VL_LANES Mask operator!(Mask mask) { return hn::Not(mask.raw); }
VL_LANES bool any(Mask mask) { return !hn::AllFalse(kFloats, mask.raw); }

VL_LANES Float operator+(Float a, Float b) { return hn::Add(a.raw, b.raw); }
VL_LANES Float operator-(Float a, Float b) { return hn::Sub(a.raw, b.raw); }
VL_LANES Float operator*(Float a, Float b) { return hn::Mul(a.raw, b.raw); }
VL_LANES Float operator/(Float a, Float b) { return hn::Div(a.raw, b.raw); }
VL_LANES Float operator-(Float value) { return hn::Neg(value.raw); }
VL_LANES Mask operator<(Float a, Float b) { return hn::Lt(a.raw, b.raw); }
VL_LANES Mask operator>(Float a, Float b) { return hn::Gt(a.raw, b.raw); }
VL_LANES Mask operator<=(Float a, Float b) { return hn::Le(a.raw, b.raw); }
VL_LANES Mask operator>=(Float a, Float b) { return hn::Ge(a.raw, b.raw); }
VL_LANES Mask operator==(Float a, Float b) { return hn::Eq(a.raw, b.raw); }

VL_LANES Int operator+(Int a, Int b) { return hn::Add(a.raw, b.raw); }
VL_LANES Int operator-(Int a, Int b) { return hn::Sub(a.raw, b.raw); }
VL_LANES Int operator*(Int a, Int b) { return hn::Mul(a.raw, b.raw); }
VL_LANES Int operator&(Int a, Int b) { return hn::And(a.raw, b.raw); }
VL_LANES Int operator|(Int a, Int b) { return hn::Or(a.raw, b.raw); }
VL_LANES Int operator^(Int a, Int b) { return hn::Xor(a.raw, b.raw); }
VL_LANES Int operator<<(Int value, int bits) { return hn::ShiftLeftSame(value.raw, bits); }
VL_LANES Int operator>>(Int value, int bits) { return hn::ShiftRightSame(value.raw, bits); }
VL_LANES Mask operator>(Int a, Int b) { return hn::RebindMask(kFloats, hn::Gt(a.raw, b.raw)); }

VL_LANES Float select(Mask mask, Float yes, Float no) { return hn::IfThenElse(mask.raw, yes.raw, no.raw); }
VL_LANES Int select(Mask mask, Int yes, Int no) {
  return hn::IfThenElse(hn::RebindMask(kInts, mask.raw), yes.raw, no.raw);
}

VL_LANES Float to_float(Int value) { return hn::ConvertTo(kFloats, value.raw); }
VL_LANES Float as_float(Int bits) { return hn::BitCast(kFloats, bits.raw); }
VL_LANES Int bits_of(Float value) { return hn::BitCast(kInts, value.raw); }

// The scalar functions of these names stay in sight.
using voxloupe::greater;
using voxloupe::is_finite;
using voxloupe::lesser;

VL_LANES Float abs(Float value) { return hn::Abs(value.raw); }
VL_LANES Float floor(Float value) { return hn::Floor(value.raw); }
VL_LANES Float ceil(Float value) { return hn::Ceil(value.raw); }
VL_LANES Float inverse(Float value) { return 1.0F / value; }
VL_LANES Float inverse_root(Float value) { return 1.0F / Float(hn::Sqrt(value.raw)); }
VL_LANES Float log_of(Float value) { return hn::Log(kFloats, value.raw); }
VL_LANES Float exp_of(Float value) { return hn::Exp(kFloats, value.raw); }
VL_LANES Float sin_of(Float angle) { return hn::Sin(kFloats, angle.raw); }
VL_LANES Float cos_of(Float angle) { return hn::Cos(kFloats, angle.raw); }
VL_LANES Int wrapping_product(Int a, Int b) { return a * b; }
VL_LANES Mask is_finite(Float value) { return abs(value) < INFINITY; }

/// These two give `a` where `b` is NaN. x86's own instructions do, with their operands in this order.
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_SSSE3
VL_LANES Float lesser(Float a, Float b) { return hn::Min(b.raw, a.raw); }
VL_LANES Float greater(Float a, Float b) { return hn::Max(b.raw, a.raw); }
#else
VL_LANES Float lesser(Float a, Float b) { return select(b < a, b, a); }
VL_LANES Float greater(Float a, Float b) { return select(b > a, b, a); }
#endif

VL_LANES Float limited(Float value, Float most) { return lesser(most, greater(0.0F, value)); }
VL_LANES Float saturate_unit(Float value) { return limited(value, 1.0F); }

/// As WholeNumber.
struct Whole {
  Float value;
  Int integer;

  VL_LANES explicit Whole(Float number) : value(floor(number)), integer(hn::ConvertTo(kInts, number.raw)) {}
};

/// The lanes as an array.
struct Spilled {
  float values[kLanes];

  Spilled() = default;
  VL_LANES explicit Spilled(Float lanes) { hn::StoreU(lanes.raw, kFloats, values); }
  VL_LANES Float lanes() const { return hn::LoadU(kFloats, values); }
};

template <class Function, class... Arguments>
VL_LANES Vec4 per_spilled_lane(Mask mask, Function function, const Arguments&... arguments) {
  const Spilled wanted(select(mask, Float(1.0F), Float(0.0F)));
  Spilled results[4];
  for (int lane = 0; lane < kLanes; ++lane) {
    const glm::vec4 result = wanted.values[lane] != 0 ? function(arguments.values[lane]...) : glm::vec4(0);
    VL_UNROLL
    for (int part = 0; part < 4; ++part) results[part].values[lane] = result[part];
  }
  return {results[0].lanes(), results[1].lanes(), results[2].lanes(), results[3].lanes()};
}

template <class Function, class... Arguments>
VL_LANES Vec4 per_lane(Mask mask, Function function, const Arguments&... arguments) {
  return per_spilled_lane(mask, function, Spilled(arguments)...);
}

/// An address for each lane. Loading lane by lane beats the gather instructions on most processors, the more so where
/// neighbouring words are wanted too.
class Addresses {
 public:
  /// Of the elements of an array.
  template <class T>
  VL_LANES Addresses(const T* array, Int index) : base_(reinterpret_cast<const std::byte*>(array)) {
    std::int32_t indices[kLanes];
    hn::StoreU(index.raw, kInts, indices);
    for (int lane = 0; lane < kLanes; ++lane) offsets_[lane] = std::uint32_t(indices[lane]) * sizeof(T);
  }

  /// Of bytes in rows, which may lie more than 4 GiB apart.
  VL_LANES Addresses(const std::byte* base, Int row, std::uint32_t row_bytes, Int byte) : base_(base) {
    std::int32_t rows[kLanes];
    std::int32_t bytes[kLanes];
    hn::StoreU(row.raw, kInts, rows);
    hn::StoreU(byte.raw, kInts, bytes);
    for (int lane = 0; lane < kLanes; ++lane) {
      offsets_[lane] = std::uint64_t(std::uint32_t(rows[lane])) * row_bytes + std::uint32_t(bytes[lane]);
    }
  }

  /// The 32 bits that are `shift` bytes on from each address.
  VL_LANES Int words(std::ptrdiff_t shift = 0) const { return load(base_ + shift, std::make_index_sequence<kLanes>()); }

  /// The four words from there on, which take one load for each lane.
  VL_LANES void four_words(std::ptrdiff_t shift, Int* words) const {
    std::int32_t interleaved[kLanes][4];
    VL_UNROLL
    for (int lane = 0; lane < kLanes; ++lane) std::memcpy(interleaved[lane], base_ + shift + offsets_[lane], 16);
    hn::LoadInterleaved4(kInts, interleaved[0], words[0].raw, words[1].raw, words[2].raw, words[3].raw);
  }

 private:
  using Words = std::uint32_t __attribute__((vector_size(4 * kLanes)));

  static VL_LANES std::uint32_t word(const std::byte* at) {
    std::uint32_t bits = 0;
    std::memcpy(&bits, at, sizeof(bits));
    return bits;
  }

  // As one initialiser of a built-in vector, the words go into a register without passing through memory.
  template <std::size_t... kLane>
  VL_LANES Int load(const std::byte* base, std::index_sequence<kLane...> /*lanes*/) const {
    const Words loaded{word(base + offsets_[kLane])...};
    return hn::LoadU(kInts, reinterpret_cast<const std::int32_t*>(&loaded));
  }

  const std::byte* base_;
  std::uint64_t offsets_[kLanes];
};

VL_LANES Int load_word(const std::uint32_t* words, Int index) { return Addresses(words, index).words(); }

}  // namespace voxloupe::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
