#include "core/scene/detail.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace voxloupe {

void Detail::add_level(const Level& level) {
  if (!has_levels || level.index < finest.index) finest = level;
  if (!has_levels || level.index > coarsest.index) coarsest = level;
  has_levels = true;
}

void Detail::add_damage(const glm::dmat4& box, const std::string& why) {
  constexpr std::size_t kMostMarks = 512;
  if (failure.empty()) failure = why;
  if (damaged.size() < kMostMarks && std::ranges::count(damaged, box) == 0) damaged.push_back(box);
}

void Detail::merge(const Detail& other) {
  streamed |= other.streamed;
  if (other.has_levels) {
    add_level(other.finest);
    add_level(other.coarsest);
  }
  short_of_memory |= other.short_of_memory;
  settled &= other.settled;
  missing_bricks += other.missing_bricks;
  for (const glm::dmat4& box : other.damaged) add_damage(box, other.failure);
}

std::string Detail::levels_text() const {
  if (coarsest.index == 0) return "";
  const std::string levels = finest.index == coarsest.index
                                 ? fmt::format("level {}: ", finest.index)
                                 : fmt::format("levels {} to {}: up to ", finest.index, coarsest.index);
  const glm::dvec3 cell = glm::round(coarsest.cell * 10.0) / 10.0;
  return fmt::format("{}{:g} × {:g} × {:g} voxels are drawn as one{}", levels, cell.x, cell.y, cell.z,
                     short_of_memory ? ", for lack of memory" : "");
}

}  // namespace voxloupe
