#pragma once

// Exact samples of a texture of any size. Its texels are kept in pages of at most 512 bytes, which a hash table finds.
// A thread that meets a page that is not there asks for it, and takes NaN meanwhile; the host then loads the pages and
// runs the job again. Filtering is done by arithmetic, in the whole texture's coordinates, and so has no seams.

#include "core/kernel/atomics.hpp"
#include "core/kernel/linear_filter.hpp"

namespace voxloupe {

struct PageEntry {
  unsigned long long key;  // 1 more than the page's number; 0 in an empty entry
  unsigned slot;           // 1 more than the page's slot; 0 until it has one
};

/// Threads hand out the slots themselves, in order, so those from `loaded` up to `count` are what has been asked for.
struct PageTable {
  glm::ivec3 bits;    // a page has 2 to this power of texels along each axis
  glm::ivec3 counts;  // of the texture's pages
  unsigned texel_bytes;
  unsigned page_bytes;
  unsigned capacity;  // in slots; a power of two, and half the number of entries
  unsigned loaded;
  unsigned count;
  unsigned overflowed;  // more was asked for than there are slots, and the table must be cleared
  PageEntry* entries;
  unsigned long long* numbers;  // of the page in each slot
  const std::uint8_t* damaged;  // for each slot, whether its page could not be read; null where all could
  const std::byte* pages;

  /// Null for a page that is not there.
  VL_KERNEL const std::byte* find(unsigned long long number) {
    constexpr unsigned kMostProbes = 256;
    // Multiplying by the golden ratio spreads numbers that are evenly spaced, as those of a plane's pages are.
    const unsigned long long mixed = number * 0x9e3779b97f4a7c15U;
    const auto hash = unsigned((mixed ^ (mixed >> 29)) * 0x9e3779b97f4a7c15U >> 32);
    for (unsigned probe = 0; probe < kMostProbes; ++probe) {
      PageEntry& entry = entries[(hash + probe) & (2 * capacity - 1)];
      unsigned long long key = load_shared(&entry.key);
      if (key == 0) key = claim_shared(&entry.key, number + 1);
      if (key == 0) {
        const unsigned slot = increment_shared(&count);
        if (slot >= capacity) break;
        numbers[slot] = number;
        store_shared(&entry.slot, slot + 1);
        return nullptr;
      }
      if (key != number + 1) continue;
      const unsigned slot = load_shared(&entry.slot) - 1;
      const bool there = slot < loaded && (damaged == nullptr || damaged[slot] == 0);
      return there ? pages + std::size_t(slot) * page_bytes : nullptr;
    }
    store_shared(&overflowed, 1U);
    return nullptr;
  }
};

VL_KERNEL float stored_value(const std::byte* texel, ScalarType type, int channel) {
  if (type == ScalarType::F32) return reinterpret_cast<const float*>(texel)[channel];
  if (type == ScalarType::U8) return reinterpret_cast<const std::uint8_t*>(texel)[channel];
  if (type == ScalarType::I8) return reinterpret_cast<const std::int8_t*>(texel)[channel];
  if (type == ScalarType::I16) return reinterpret_cast<const std::int16_t*>(texel)[channel];
  if (type == ScalarType::U16) return reinterpret_cast<const std::uint16_t*>(texel)[channel];
  return reinterpret_cast<const Half*>(texel)[channel];
}

/// The stored values, and 0 in the channels that the texture lacks; or NaN in all.
VL_KERNEL_CALL glm::vec4 paged_texel(const TextureView& view, glm::ivec3 index) {
  PageTable& table = *view.pages;
  if (load_shared(&table.overflowed) != 0) return glm::vec4(NAN);
  const glm::ivec3 page = index >> table.bits;
  const std::byte* texels = table.find(linear_index(page, table.counts));
  if (texels == nullptr) return glm::vec4(NAN);
  texels += linear_index(index - (page << table.bits), glm::ivec3(1) << table.bits) * table.texel_bytes;
  glm::vec4 values(0);
  for (int c = 0; c < view.channels; ++c) values[c] = stored_value(texels, view.type, c);
  return values;
}

/// Fetching only the corners that count halves the reading of a slice through voxel centres.
VL_KERNEL_CALL glm::vec4 paged_linear(const TextureView& view, glm::vec3 p) {
  const Footprint cell = linear_footprint(view, p);
  float values[4][8];
  bool missing = false;
  for (int corner = 0; corner < 8; ++corner) {
    glm::vec4 texel(is_border(cell.texel(corner)) ? view.border : 0);
    if (cell.reads(corner) && !is_border(cell.texel(corner))) texel = paged_texel(view, cell.texel(corner));
    missing |= is_integer(view.type) && !is_finite(texel.x);
    for (int c = 0; c < 4; ++c) values[c][corner] = texel[c];
  }
  glm::vec4 result(0);
  for (int c = 0; c < view.channels; ++c) result[c] = missing ? NAN : blend_corners(cell, values[c], view.type);
  return result;
}

/// The Unit of core/kernel/texture_view.hpp for paged textures. It leaves whole ones to `Unit`.
template <class Unit>
struct PagedUnit {
  template <class Value>
  static VL_KERNEL Value texel(const TextureView& view, glm::ivec3 index) {
    static_assert(std::is_same_v<Value, glm::vec4>);
    return view.storage == Storage::Pages ? paged_texel(view, index) : Unit::template texel<Value>(view, index);
  }

  static VL_KERNEL glm::vec4 point(const TextureView& view, glm::vec3 p) {
    if (view.storage != Storage::Pages) return Unit::point(view, p);
    const glm::ivec3 index = point_texel(view, p);
    return is_border(index) ? glm::vec4(0) : paged_texel(view, index);
  }

  static VL_KERNEL glm::vec4 linear(const TextureView& view, glm::vec3 p) {
    return view.storage == Storage::Pages ? paged_linear(view, p) : Unit::linear(view, p);
  }
};

/// Runs a part of a job whose textures may be paged.
template <class Kernel>
struct PagedJob {
  glm::ivec3 extent;
  glm::ivec3 first;
  const PageTable* table;  // one of the job's; once it has overflowed, the rest of the work is in vain
  Kernel kernel;

  template <class Unit>
  VL_KERNEL void run(glm::ivec3 at) const {
    if (load_shared(&table->overflowed) == 0) kernel.template run<PagedUnit<Unit>>(first + at);
  }
};

}  // namespace voxloupe
