// A host texture as lanes read it, and the texture unit's linear filter. Highway includes this once for each target.
#if defined(VOXLOUPE_TEXELS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef VOXLOUPE_TEXELS_INL
#undef VOXLOUPE_TEXELS_INL
#else
#define VOXLOUPE_TEXELS_INL
#endif

#include "core/backend/cpu/vector/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace voxloupe::HWY_NAMESPACE {

VL_LANES Float from_half(Int word) {
  const Int size = word & 0x7fff;
  // A normal number's exponent is rebased by 127 - 15, and that of infinity and NaN goes to the top.
  const Int normal = (size << 13) + select(size > 0x7bff, Int(224 << 23), Int(112 << 23));
  const Int bits = select(size > 0x3ff, normal, bits_of(to_float(size) * 0x1p-24F));
  return as_float(bits | ((word & 0x8000) << 16));
}

/// One channel of a texture, in stored values. Indices are floats, and must lie inside it.
class Texels {
 public:
  VL_LANES Texels(const TextureView& view, int channel)
      : view_(view),
        bytes_(int(size_of(view.type))),
        voxel_bytes_(bytes_ * view.channels),
        row_bytes_(std::uint32_t(voxel_bytes_) * view.size.x),
        first_(view.voxels + channel * bytes_) {}

  /// The bytes from a texel to the next along an axis; 0 where there is none.
  VL_LANES std::ptrdiff_t stride(int axis) const {
    if (view_.size[axis] == 1) return 0;
    return axis == 0 ? voxel_bytes_ : std::ptrdiff_t(row_bytes_) * (axis == 1 ? 1 : view_.size.y);
  }

  VL_LANES Addresses at(const Float (&index)[3]) const {
    return {first_, Whole(index[2]).integer * view_.size.y + Whole(index[1]).integer, row_bytes_,
            Whole(index[0]).integer * voxel_bytes_};
  }

  /// The texels that the words begin with.
  template <int kCount>
  VL_LANES void decode(const Int (&words)[kCount], Float (&values)[kCount]) const {
    if (is_integer(view_.type)) {
      const int mask = (1 << (8 * bytes_)) - 1;
      const int sign = is_signed_integer(view_.type) ? (mask + 1) / 2 : 0;
      VL_UNROLL
      for (int i = 0; i < kCount; ++i) values[i] = to_float(((words[i] & mask) ^ sign) - sign);
    } else if (view_.type == ScalarType::F32) {
      VL_UNROLL
      for (int i = 0; i < kCount; ++i) values[i] = as_float(words[i]);
    } else {
      for (int i = 0; i < kCount; ++i) values[i] = from_half(words[i]);
    }
  }

  /// The cell whose lowest corner is `shift` bytes on from the addresses.
  VL_LANES void corners(const Addresses& lowest, std::ptrdiff_t shift, Float (&values)[8]) const {
    Int words[8];
    const std::ptrdiff_t right = stride(0);
    VL_UNROLL
    for (int row = 0; row < 4; ++row) {
      const std::ptrdiff_t left = shift + (row & 1) * stride(1) + (row >> 1) * stride(2);
      words[2 * row] = lowest.words(left);
      // A word holds a small texel's neighbour too.
      words[2 * row + 1] = right <= 2 ? words[2 * row] >> int(8 * right) : lowest.words(left + right);
    }
    decode(words, values);
  }

  /// The cell that holds a position, which counts from the first texel's centre and is clamped to the last's. At the
  /// last texel of an axis, it is the cell before with a share of 1.
  VL_LANES Addresses cell(const Float (&position)[3], Float (&share)[3]) const {
    Float lower[3];
    VL_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      const auto last = float(view_.size[axis] - 1);
      const Float inside = limited(position[axis], last);
      lower[axis] = lesser(floor(inside), greater(last - 1, 0.0F));
      share[axis] = inside - lower[axis];
    }
    return at(lower);
  }

  /// The point filter, with clamping.
  VL_LANES Float nearest(const Float (&p)[3]) const {
    const Int words[1] = {nearest_texel(p).words()};
    Float values[1];
    decode(words, values);
    return values[0];
  }

  /// The linear filter with clamping, as linear_footprint and simulate_linear give it. It is exact for u8, u16 and i16.
  /// The other types may differ in their last bits.
  VL_LANES Float linear(const Float (&p)[3]) const {
    Weights blend;
    Float values[8];
    corners(footprint(p, blend), 0, values);
    return blended(blend, values);
  }

  /// These two give the first `count` channels, which share their addresses and weights.
  VL_LANES void nearest_channels(const Float (&p)[3], int count, Float (&values)[4]) const {
    const Addresses texel = nearest_texel(p);
    Int loaded[4];
    for (int word = 0; word < texel_words(); ++word) loaded[word] = texel.words(4 * word);
    Int words[4];
    for (int c = 0; c < 4; ++c) words[c] = c < count ? channel_of(loaded, c) : Int(0);
    decode(words, values);
  }

  VL_LANES void linear_channels(const Float (&p)[3], int count, Float (&values)[4]) const {
    Weights blend;
    const Addresses lowest = footprint(p, blend);
    const int each = texel_words();
    Int rows[4][8];  // the words of a left texel and then those of a right one
    for (int row = 0; row < 4; ++row) {
      const std::ptrdiff_t left = (row & 1) * stride(1) + (row >> 1) * stride(2);
      if (stride(0) >= 8) {
        for (int word = 0; word < 2 * each; word += 4) lowest.four_words(left + 4 * word, rows[row] + word);
      } else {
        for (int word = 0; word < 2 * each; ++word)
          rows[row][word] = lowest.words(left + word / each * stride(0) + word % each * 4);
      }
    }
    for (int c = 0; c < count; ++c) {
      Int words[8];
      VL_UNROLL
      for (int i = 0; i < 8; ++i) words[i] = channel_of(rows[i / 2] + i % 2 * each, c);
      Float cell_values[8];
      decode(words, cell_values);
      values[c] = blended(blend, cell_values);
    }
  }

 private:
  struct Weights {
    Float share[3];
    Float weights[8];  // in 256ths, so that the sum for 16 bits is exact in a float
  };

  VL_LANES int texel_words() const { return (voxel_bytes_ + 3) / 4; }

  /// A word that begins with one channel of a texel.
  VL_LANES Int channel_of(const Int* words, int channel) const {
    return words[channel * bytes_ / 4] >> (channel * bytes_ % 4 * 8);
  }

  VL_LANES Addresses nearest_texel(const Float (&p)[3]) const {
    Float index[3];
    VL_UNROLL
    for (int axis = 0; axis < 3; ++axis) index[axis] = limited(p[axis], float(view_.size[axis] - 1));
    return at(index);
  }

  VL_LANES Addresses footprint(const Float (&p)[3], Weights& blend) const {
    auto& [share, weights] = blend;
    Float position[3];
    VL_UNROLL
    for (int axis = 0; axis < 3; ++axis) position[axis] = (floor(p[axis] * 256.0F + 0.5F) - 128.0F) * (1.0F / 256);
    const Addresses lowest = cell(position, share);
    VL_UNROLL
    for (int z = 0; z < 2; ++z) {
      const Float layer = (z == 0 ? 1.0F - share[2] : share[2]) * 256.0F;
      const Float right = floor(layer * share[0] + 0.5F);
      const Float left = layer - right;
      // At the last texel of a row the unit's own cell is one further on, so that this texel is its left one.
      const Float tie = select(share[0] < 1.0F, Float(0.5F), Float(127.0F / 256));
      weights[4 * z + 3] = floor(right * share[1] + tie);
      weights[4 * z + 2] = floor(left * share[1] + 127.0F / 256);
      weights[4 * z + 1] = right - weights[4 * z + 3];
      weights[4 * z] = left - weights[4 * z + 2];
    }
    return lowest;
  }

  VL_LANES Float blended(const Weights& blend, const Float (&values)[8]) const {
    const auto& [share, weights] = blend;
    Float sum = 0.0F;
    VL_UNROLL
    for (int i = 0; i < 8; ++i) sum = sum + values[i] * weights[i];
    if (is_integer(view_.type)) return rounded_integers(sum);
    if (any(!is_finite(sum))) {
      sum = 0.0F;
      for (int i = 0; i < 8; ++i) {
        // As Footprint::reads has it, only a share of 0 leaves a corner out.
        Mask read(true);
        for (int axis = 0; axis < 3; ++axis) read = read && !(share[axis] == float(1 - cell_corner(i)[axis]));
        const Float part = select(is_finite(values[i]), values[i] * (weights[i] / 256.0F), values[i]);
        sum = sum + select(read, part, Float(0.0F));
      }
    } else {
      sum = sum * (1.0F / 256);
    }
    // A half keeps 13 bits fewer.
    return view_.type == ScalarType::F16 ? select(is_finite(sum), as_float((bits_of(sum) + 0x1000) & ~0x1fff), sum)
                                         : sum;
  }

  VL_LANES Float rounded_integers(Float sum) const {
    if (view_.type == ScalarType::U8) return to_float((Whole(sum).integer * 257 + 128) >> 8) / 257.0F;
    const Float mean = sum * (1.0F / 256);
    return greater(bytes_ == 1 ? mean : floor(mean + 0.5F), -view_.full_scale);
  }

  const TextureView& view_;
  int bytes_;
  int voxel_bytes_;
  std::uint32_t row_bytes_;
  const std::byte* first_;
};

}  // namespace voxloupe::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
