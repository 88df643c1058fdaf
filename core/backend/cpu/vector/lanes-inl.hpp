// Highway includes this once for each target.
#if defined(VOXLOUPE_LANES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef VOXLOUPE_LANES_INL
#undef VOXLOUPE_LANES_INL
#else
#define VOXLOUPE_LANES_INL
#endif

#include <hwy/highway.h>

#include <cstring>
#include <utility>

#include "core/kernel/texture_view.hpp"

HWY_BEFORE_NAMESPACE();
namespace voxloupe::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::ScalableTag<float> kFloats;
constexpr hn::ScalableTag<std::int32_t> kInts;
constexpr int kLanes = int(hn::MaxLanes(kFloats));
using Floats = hn::Vec<hn::ScalableTag<float>>;
using Ints = hn::Vec<hn::ScalableTag<std::int32_t>>;
using Mask = hn::Mask<hn::ScalableTag<float>>;

HWY_INLINE Floats floats(float value) { return hn::Set(kFloats, value); }
HWY_INLINE Ints ints(std::int32_t value) { return hn::Set(kInts, value); }
HWY_INLINE Floats to_floats(Ints value) { return hn::ConvertTo(kFloats, value); }
HWY_INLINE Ints to_ints(Floats value) { return hn::ConvertTo(kInts, value); }
HWY_INLINE bool any(Mask mask) { return !hn::AllFalse(kFloats, mask); }
HWY_INLINE Mask finite(Floats value) { return hn::Abs(value) < floats(INFINITY); }
HWY_INLINE Floats mix(Floats a, Floats b, Floats share) { return hn::MulAdd(b - a, share, a); }

/// Limits to 0..most, and makes NaN 0.
HWY_INLINE Floats limited(Floats value, float most) {
  return hn::IfThenElseZero(value > floats(0), hn::Min(value, floats(most)));
}

/// An address for each lane. Loading lane by lane beats the gather instructions on most processors, the more so where
/// neighbouring words are wanted too.
class Addresses {
 public:
  HWY_INLINE Addresses(const void* base, Ints byte_offsets) : base_(static_cast<const std::byte*>(base)) {
    hn::StoreU(byte_offsets, kInts, offsets_);
  }

  /// The 32 bits that are `shift` bytes on from each address.
  HWY_INLINE Ints words(std::ptrdiff_t shift = 0) const {
    return load(base_ + shift, std::make_index_sequence<kLanes>());
  }

 private:
  static HWY_INLINE std::int32_t word(const std::byte* at) {
    std::int32_t bits = 0;
    std::memcpy(&bits, at, sizeof(bits));
    return bits;
  }

  // As one initialiser of a built-in vector, the words go into a register without passing through memory.
  template <std::size_t... kLane>
  HWY_INLINE Ints load(const std::byte* base, std::index_sequence<kLane...> /*lanes*/) const {
    using Words = std::int32_t __attribute__((vector_size(4 * kLanes)));
    const Words loaded{word(base + offsets_[kLane])...};
    return hn::LoadU(kInts, reinterpret_cast<const std::int32_t*>(&loaded));
  }

  const std::byte* base_;
  std::int32_t offsets_[kLanes];
};

HWY_INLINE Ints gather_bits(const void* base, Ints byte_offsets) { return Addresses(base, byte_offsets).words(); }

struct Points {
  Floats axes[3];
};

/// Two texels that are neighbours along x.
template <class Lanes>
struct Pair {
  Lanes left;
  Lanes right;
};

/// A texture of one channel. Signed integers come out raised by `bias`.
struct Texels {
  const std::byte* voxels;
  glm::ivec3 size;
  glm::ivec3 stride;  // in bytes
  int bits;
  int bias;

  explicit Texels(const TextureView& view) : voxels(view.voxels), size(view.size), bits(8 * int(size_of(view.type))) {
    stride = glm::ivec3(1, size.x, size.x * size.y) * (bits / 8);
    bias = is_signed_integer(view.type) ? 1 << (bits - 1) : 0;
  }

  /// A word holds a texel of 8 or 16 bits, and its neighbour too.
  HWY_INLINE Pair<Ints> integers(Ints raw) const {
    const Ints word = hn::Xor(raw, ints(std::int32_t(unsigned(bias) << bits | unsigned(bias))));
    const Ints mask = ints((1 << bits) - 1);
    return {hn::And(word, mask), hn::And(hn::ShiftRightSame(word, bits), mask)};
  }

  /// For floats, `right` is called for the words of the neighbours.
  template <bool kFloat, class Right>
  HWY_INLINE Pair<Floats> pair(Ints raw, Right right) const {
    if constexpr (kFloat) {
      return {hn::BitCast(kFloats, raw), hn::BitCast(kFloats, right())};
    } else {
      const Pair<Ints> both = integers(raw);
      return {to_floats(both.left), to_floats(both.right)};
    }
  }
};

}  // namespace voxloupe::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
