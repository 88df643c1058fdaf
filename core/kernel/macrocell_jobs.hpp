#pragma once

// The maps for empty-space skipping: the range of values in each macrocell, and from that how far a ray can leap.

#include "core/kernel/macrocells.hpp"
#include "core/kernel/map_part.hpp"
#include "core/kernel/paint.hpp"
#include "core/kernel/transfer_table.hpp"

namespace voxloupe {

/// Bounds on level_of at any finite sample in a macrocell. With none, low is above high.
struct alignas(8) MacrocellRange {
  float low;
  float high;

  /// With room for the rounding of a sample's own scaling.
  VL_KERNEL MacrocellRange widened() const {
    const float rounding = 2e-7F * glm::max(fabsf(low), fabsf(high));
    return {low - rounding, high + rounding};
  }
};

struct MacrocellRangeJob {
  glm::ivec3 extent;
  MapPart part;
  Field field;
  int edge;
  MacrocellRange* ranges;

  /// A B-spline stays within the range of its coefficients.
  VL_KERNEL const TextureView& view() const { return field.filter == Filter::Cubic ? field.spline : field.texture; }

  /// The voxels that the samples in some macrocells of one plane read. Those past the texture's faces follow the
  /// address modes, and no sample reads past its slot.
  VL_KERNEL Box voxels_of(const Box& macrocells) const {
    const int apron = field.filter == Filter::Cubic ? 2 : 1;
    const glm::ivec3 first = part.cell(macrocells.begin);
    const glm::ivec3 end = first + (macrocells.end - macrocells.begin);
    const Box voxels{first * edge - apron, glm::min(end * edge - 1, view().size) + apron};
    if (part.slots == nullptr) return voxels;
    const glm::ivec3 slot = part.slots[macrocells.begin.z / part.slot_size.z];
    return {glm::max(voxels.begin, slot * edge), glm::min(voxels.end, (slot + part.slot_size) * edge)};
  }

  /// Bounds for every blend of values whose channels lie within bounds.
  VL_KERNEL MacrocellRange reduced(glm::vec4 low, glm::vec4 high) const {
    const glm::vec4 a = real_values(field, low);
    const glm::vec4 b = real_values(field, high);
    low = glm::min(a, b);
    high = glm::max(a, b);
    switch (field.mode) {
      case ChannelMode::Single:
        return {low[field.channel], high[field.channel]};
      case ChannelMode::Color:
        return {greatest(low), greatest(high)};
      case ChannelMode::Sum:
        return {combine_channels(field.mode, low), combine_channels(field.mode, high)};
      case ChannelMode::Magnitude:
        return {combine_channels(field.mode, glm::clamp(glm::vec4(0), low, high)),
                combine_channels(field.mode, glm::max(-low, high))};
      case ChannelMode::Phase:
        break;
    }
    return {-3.1416F, 3.1416F};
  }

  /// From the bounds of each channel's stored values.
  VL_KERNEL void write(glm::ivec3 macrocell, glm::vec4 low, glm::vec4 high) const {
    if (is_signed_integer(field.texture.type)) {  // the unit lifts the lowest value by one, and rounds 8 bits unevenly
      const float slack = field.texture.type == ScalarType::I8 ? 0.004F : 0;
      high = glm::max(high, -full_scale(field.texture.type)) + slack;
      low -= slack;
    }
    const bool nothing = field.mode == ChannelMode::Single ? low[field.channel] > high[field.channel] : low.x > high.x;
    ranges[part.index(macrocell)] = nothing ? MacrocellRange{INFINITY, -INFINITY} : reduced(low, high);
  }

  /// Most macrocells need neither channels nor address modes.
  template <class Unit>
  static VL_KERNEL MacrocellRange inner_range(const TextureView& view, glm::ivec3 first, glm::ivec3 end) {
    MacrocellRange range{INFINITY, -INFINITY};
    for (int z = first.z; z < end.z; ++z) {
      for (int y = first.y; y < end.y; ++y) {
        for (int x = first.x; x < end.x; ++x) {
          const auto value = Unit::template texel<float>(view, {x, y, z});
          if (is_finite(value)) range = {glm::min(range.low, value), glm::max(range.high, value)};
        }
      }
    }
    return range;
  }

  template <class Unit>
  VL_KERNEL void run(glm::ivec3 macrocell) const {
    const TextureView& view = this->view();
    const auto [first, end] = voxels_of({macrocell, macrocell + 1});
    glm::vec4 low(INFINITY);
    glm::vec4 high(-INFINITY);
    const auto include = [&](glm::vec4 value) {
      VL_UNROLL
      for (int c = 0; c < 4; ++c) {
        if (c == view.channels) break;
        if (!is_finite(value[c])) continue;
        low[c] = glm::min(low[c], value[c]);
        high[c] = glm::max(high[c], value[c]);
      }
    };
    const bool at_edge = is_border(first) || glm::any(glm::greaterThan(end, view.size));
    if (view.channels == 1 && !at_edge) {
      const MacrocellRange range = inner_range<Unit>(view, first, end);
      low.x = range.low;
      high.x = range.high;
    } else {
      for (int z = first.z; z < end.z; ++z) {
        for (int y = first.y; y < end.y; ++y) {
          for (int x = first.x; x < end.x; ++x) {
            const glm::ivec3 texel = address_texel(view, {x, y, z});
            if (!is_border(texel)) include(Unit::template texel<glm::vec4>(view, texel));
          }
        }
      }
    }
    if (field.has_border && at_edge) include(glm::vec4(field.border));
    write(macrocell, low, high);
  }
};

/// Distances are counted in macrocells along the longest axis, up to this.
constexpr int kFarthestMacrocell = 32;

/// Writes 0 for each macrocell that can show, and kFarthestMacrocell for the others.
struct OccupancyJob {
  enum class Test { Opaque, Labelled, Above, Below };

  glm::ivec3 extent;
  MapPart part;
  const MacrocellRange* ranges;
  Test test;
  float level;               // for Above and Below, which ask for the inside of an isosurface
  TransferTable table;       // for Opaque
  const int* opaque_before;  // for each of its entries and one more, how many before it have any opacity
  std::uint8_t* distances;

  VL_KERNEL bool shows(MacrocellRange range) const {
    if (range.low > range.high) return false;
    if (test == Test::Labelled) return range.low != 0 || range.high != 0;
    range = range.widened();
    if (test != Test::Opaque) return test == Test::Above ? !(range.high < level) : !(range.low >= level);
    return opaque_before[table.index(range.high, 0.75F) + 1] != opaque_before[table.index(range.low, 0.25F)];
  }

  template <class Unit>
  VL_KERNEL void run(glm::ivec3 macrocell) const {
    distances[linear_index(macrocell, extent)] = shows(ranges[part.index(macrocell)]) ? 0 : kFarthestMacrocell;
  }
};

/// A job that reads a map along one axis, and writes another.
template <class Cell>
struct MacrocellLines {
  /// Past its ends, a line repeats them.
  struct Line {
    const Cell* here;
    std::ptrdiff_t stride;
    int room_before;
    int room_after;

    VL_KERNEL const Cell& before(int k) const { return here[-glm::min(k, room_before) * stride]; }
    VL_KERNEL const Cell& after(int k) const { return here[glm::min(k, room_after) * stride]; }
  };

  glm::ivec3 extent;
  int axis;
  int length;  // of a line: that of the extent, or of one of the slots that it stacks
  const Cell* from;
  Cell* to;

  VL_KERNEL Line through(glm::ivec3 macrocell) const {
    const int place = axis == 0 ? macrocell.x : (axis == 1 ? macrocell.y : macrocell.z % length);
    return {from + linear_index(macrocell, extent), std::ptrdiff_t(linear_index(unit_step(axis), extent)), place,
            length - 1 - place};
  }
};

/// One axis of the Chebyshev distance transform.
struct DistanceJob : MacrocellLines<std::uint8_t> {
  template <class Unit>
  VL_KERNEL void run(glm::ivec3 macrocell) const {
    const Line line = through(macrocell);
    int distance = *line.here;
    for (int k = 1; k < distance; ++k) {
      distance = glm::min(distance, glm::max<int>(k, glm::min(line.before(k), line.after(k))));
    }
    to[line.here - from] = std::uint8_t(distance);
  }
};

/// Writes each macrocell's highest palette index into all four of its peaks.
struct PeakJob {
  glm::ivec3 extent;
  MapPart part;
  const MacrocellRange* ranges;
  Paint paint;
  std::uint32_t* peaks;

  template <class Unit>
  VL_KERNEL void run(glm::ivec3 macrocell) const {
    const float high = ranges[part.index(macrocell)].high;
    // The least value above the window's low end shows too, where the blend has a threshold there.
    const int peak =
        paint.style == LayerStyle::Image ? glm::max(paint.palette_index(high), int(high > paint.low)) : int(high > 0);
    peaks[linear_index(macrocell, extent)] = 0x01010101U * peak;
  }
};

/// Writes each macrocell's majorant into all four of its peaks.
struct MajorantJob {
  glm::ivec3 extent;
  MapPart part;
  const MacrocellRange* ranges;
  TransferTable table;
  /// Row k has the largest majorant among the 2^k entries from each of the table's on. For labels it has one byte.
  const std::uint8_t* maxima;
  int entry_count;  // 0 for labels
  std::uint32_t* peaks;

  VL_KERNEL int majorant(MacrocellRange range) const {
    if (range.low > range.high) return 0;
    if (entry_count == 0) return range.low != 0 || range.high != 0 ? maxima[0] : 0;
    range = range.widened();
    const int first = table.index(range.low, 0.25F);
    const int end = table.index(range.high, 0.75F) + 1;
    int row = 0;
    while (2 << row <= end - first) ++row;
    return glm::max(maxima[row * entry_count + first], maxima[row * entry_count + end - (1 << row)]);
  }

  template <class Unit>
  VL_KERNEL void run(glm::ivec3 macrocell) const {
    peaks[linear_index(macrocell, extent)] = 0x01010101U * majorant(ranges[part.index(macrocell)]);
  }
};

/// Spreads each peak along one axis, as far as its reach.
struct SpreadPeaksJob : MacrocellLines<std::uint32_t> {
  template <class Unit>
  VL_KERNEL void run(glm::ivec3 macrocell) const {
    const Line line = through(macrocell);
    glm::ivec4 highest(0);
    VL_UNROLL
    for (int k = 0; k <= 8; ++k) {
      VL_UNROLL
      for (int byte = 0; byte < 4; ++byte) {
        if (k > peak_reach(byte)) continue;
        highest[byte] = glm::max(highest[byte], glm::max(peak_at(line.before(k), byte), peak_at(line.after(k), byte)));
      }
    }
    to[line.here - from] = highest.x | highest.y << 8 | highest.z << 16 | std::uint32_t(highest.w) << 24;
  }
};

/// Copies the cells of stacked slots to their places in an atlas's map.
struct ScatterJob {
  glm::ivec3 extent;
  MapPart part;
  int cell_bytes;
  const std::byte* from;
  std::byte* to;

  template <class Unit>
  VL_KERNEL void run(glm::ivec3 at) const {
    const std::byte* cell = from + linear_index(at, extent) * cell_bytes;
    std::byte* place = to + part.index(at) * cell_bytes;
    for (int i = 0; i < cell_bytes; ++i) place[i] = cell[i];
  }
};

}  // namespace voxloupe
