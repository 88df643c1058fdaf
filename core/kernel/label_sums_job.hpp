#pragma once

#include "core/kernel/atomics.hpp"
#include "core/kernel/random.hpp"
#include "core/kernel/texture_view.hpp"
#include "core/volume/label_grid.hpp"
#include "core/volume/label_sums.hpp"
#include "core/volume/placed_region.hpp"

namespace voxloupe {

/// LabelSums in words that atomic operations can change, and that begin as zeros.
struct SharedSums {
  using Word = unsigned long long;
  static constexpr Word kTaken = Word{1} << 32;

  Word label;  // these two are kTaken and the bits of a float
  Word shift;
  double count, nonfinite, above, sum, squares, places[3];
  Word negated_min, max;  // as `ordered` gives them
  Word longest;           // 16 bits for each part

  static VL_KERNEL Word bits(float value) { return kTaken | glm::floatBitsToUint(value); }
  static VL_KERNEL float value_of(Word word) { return glm::uintBitsToFloat(unsigned(word)); }
  /// A word that is the larger for the larger float.
  static VL_KERNEL Word ordered(float value) {
    const Word word = glm::floatBitsToUint(value);
    return word >> 31 == 0 ? kTaken + word : kTaken - (word & 0x7fffffff);
  }
  static float unordered(Word word) { return word >= kTaken ? value_of(word) : -value_of(kTaken - word); }

  VL_KERNEL void add(LabelSums run) {
    Word run_place = 0;
    for (int i = 0; i < 4; ++i) run_place = run_place << 16 | run.longest[i];
    raise_shared(&longest, run_place);
    add_shared(&nonfinite, run.nonfinite);
    if (run.count == 0) return;
    if (const Word first = claim_shared(&shift, bits(float(run.shift))); first != 0) run.shift_to(value_of(first));
    add_shared(&count, run.count);
    add_shared(&above, run.above);
    add_shared(&sum, run.sum);
    add_shared(&squares, run.squares);
    for (int axis = 0; axis < 3; ++axis) add_shared(&places[axis], run.places[axis]);
    raise_shared(&negated_min, ordered(float(-run.min)));
    raise_shared(&max, ordered(float(run.max)));
  }

  LabelSums sums() const {
    const auto part = [&](int index) { return int(longest >> (48 - 16 * index) & 0xffff); };
    return {std::int64_t(value_of(label)),
            count,
            nonfinite,
            above,
            value_of(shift),
            sum,
            squares,
            -unordered(negated_min),
            unordered(max),
            {places[0], places[1], places[2]},
            {part(0), part(1), part(2), part(3)}};
  }
};

/// Adds the values of one row of voxels to their labels' entries in a hash table, a run of equal labels at a time.
struct LabelSumsJob {
  static constexpr int kLongestSide = 0xffff;
  enum Failure : unsigned { kNone, kTableIsFull, kInexactLabel };

  glm::ivec3 extent;  // the rows, along y and z
  Box box;            // that they lie in
  PlacedRegion region;
  TextureView values;
  int channel;
  ValueScale scale;
  double above;  // a real value
  bool has_labels;
  TextureView labels;
  int label_channel;
  LabelPlacement placement;
  SharedSums* table;
  unsigned table_mask;
  unsigned* failure;

  template <class Unit>
  static VL_KERNEL float texel(const TextureView& view, int which, glm::ivec3 voxel) {
    if (view.channels == 1) return Unit::template texel<float>(view, voxel);
    const auto texel = Unit::template texel<glm::vec4>(view, voxel);
    return which < 2 ? (which == 0 ? texel.x : texel.y) : (which == 2 ? texel.z : texel.w);
  }

  template <class Unit>
  VL_KERNEL float label_at(glm::ivec3 voxel) const {
    if (!has_labels) return 0;
    const glm::ivec3 at = placement.nearest(voxel);
    if (at != glm::clamp(at, glm::ivec3(0), labels.size - 1)) return 0;
    const float label = texel<Unit>(labels, label_channel, at);
    return glm::isnan(label) ? 0 : label;
  }

  VL_KERNEL void add(float label, const LabelSums& run) const {
    constexpr int kMostProbes = 64;
    // From here on, a texture holds a label_key in place of the label.
    if (!(fabsf(label) < 0x1p23F) || label != rintf(label)) return store_shared<unsigned>(failure, kInexactLabel);
    const SharedSums::Word key = SharedSums::bits(label);
    for (unsigned probe = 0, place = scramble(unsigned(key)); probe < kMostProbes; ++probe) {
      SharedSums& entry = table[(place + probe) & table_mask];
      const SharedSums::Word found = load_shared(&entry.label) == key ? key : claim_shared(&entry.label, key);
      if (found == 0 || found == key) return entry.add(run);
    }
    store_shared<unsigned>(failure, kTableIsFull);
  }

  VL_KERNEL void include(LabelSums& run, float stored, int x) const {
    if (!is_finite(stored)) return void(run.nonfinite += 1);
    const double value = stored;
    if (run.count == 0) run.shift = value;
    run.count += 1;
    run.sum += value - run.shift;
    run.squares += (value - run.shift) * (value - run.shift);
    run.min = glm::min(run.min, value);
    run.max = glm::max(run.max, value);
    run.places.x += x;
    // The product is rounded by itself, as on the host.
    if (fma(value, scale.slope, 0.0) + scale.intercept > above) run.above += 1;
  }

  template <class Unit>
  VL_KERNEL void run(glm::ivec3 at) const {
    const int y = box.begin.y + at.x;
    const int z = box.begin.z + at.y;
    const Box row = region.clip({{box.begin.x, y, z}, {box.end.x, y + 1, z + 1}});
    LabelSums run;
    float label = 0;
    for (int x = row.begin.x, begin = x; x <= row.end.x; ++x) {
      const bool ends = x == row.end.x;
      const float next = ends ? 0 : label_at<Unit>({x, y, z});
      if (ends || next != label) {
        run.places = {run.places.x, run.count * y, run.count * z};
        run.longest = {x - begin, z, y, (begin + x) / 2};
        if (run.count + run.nonfinite > 0) add(label, run);
        if (ends || load_shared(failure) != kNone) return;
        run = {};
        label = next;
        begin = x;
      }
      if (label != 0 || !has_labels) include(run, texel<Unit>(values, channel, {x, y, z}), x);
    }
  }
};

}  // namespace voxloupe
