#pragma once

#include <cstring>

#include "core/kernel/march/one_lane.hpp"

namespace voxloupe {

/// Puts a table where kernels reach it, and clears its flags. Unlike a copy, it need not be waited for.
struct BrickTableJob {
  glm::ivec3 extent;
  BrickTable* place;
  BrickTable table;

  template <class Unit>
  VL_KERNEL void run(glm::ivec3 at) const {
    constexpr int kWords = sizeof table / sizeof(std::uint32_t);
    for (int word = at.x; word < kWords; word += extent.x) {
      const std::size_t offset = word * sizeof(std::uint32_t);
      memcpy(reinterpret_cast<char*>(place) + offset, reinterpret_cast<const char*>(&table) + offset,
             sizeof(std::uint32_t));
    }
    table.used[at.x] = 0;
  }
};

/// Fills in the six links of each entry of a page table.
struct BrickLinkJob {
  glm::ivec3 extent;
  const BrickTable* table;
  BrickLink* links;

  static VL_LANES glm::vec3 place_of(const one_lane::FoundBrick& brick) {
    const one_lane::Vec3 place = brick.slot_place();
    return {place.x, place.y, place.z};
  }

  template <class Unit>
  VL_LANES void run(glm::ivec3 at) const {
    const BrickEntry entry = table->entries[at.x];
    if (entry.key == kNoBrick) return;
    const int level = brick_level(entry.key);
    for (int face = 0; face < 6; ++face) {
      const glm::ivec3 step = unit_step(face / 2) * (face % 2 * 2 - 1);
      const glm::ivec3 next = brick_place(entry.key) + step;
      const bool exists = next == (next & (kMostBricksAlong - 1));
      const glm::ivec3 key = exists ? next : glm::ivec3(0);
      const one_lane::FoundBrick found = one_lane::look_up_brick(*table, exists, key.x, key.y, key.z, level);
      const glm::vec3 shift = (place_of(found) - place_of({entry.slot, entry.number})) * table->geometry.slot_size -
                              glm::vec3(step) * table->geometry.interior;
      links[6 * entry.number + face] =
          found.slot < 0 ? BrickLink{glm::vec3(0), -1} : BrickLink{shift, float(found.number)};
    }
  }
};

}  // namespace voxloupe
