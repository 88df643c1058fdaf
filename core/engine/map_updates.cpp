#include "core/engine/map_updates.hpp"

namespace voxloupe {

void update_map(FrameResources& resources, const PreparedTexture& texture, glm::ivec3 count, int edge,
                std::uint64_t& version, const std::function<void(glm::ivec3, const MapPart&)>& fill) {
  constexpr int kDeepest = 1 << 14;  // of one part, in cells
  if (version == texture.version) return;
  if (texture.slots) {
    const glm::ivec3 size = texture.slots->size / edge;
    std::vector<glm::ivec3> changed;
    for (const AtlasSlots::Filled& slot : texture.slots->filled) {
      if (slot.version > version) changed.push_back(slot.corner / edge);
    }
    const std::size_t at_once = kDeepest / size.z;
    const auto* slots = contents<glm::ivec3>(resources.upload(changed));
    for (std::size_t first = 0; first < changed.size(); first += at_once) {
      const int stacked = int(std::min(at_once, changed.size() - first));
      fill({size.x, size.y, size.z * stacked}, {count, slots + first, size});
    }
  } else {
    fill(count, {count});
  }
  resources.backend().finish();  // other streams may use it from now on
  version = texture.version;
}

}  // namespace voxloupe
