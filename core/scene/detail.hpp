#pragma once

#include <string>
#include <vector>

#include "core/support/host_device.hpp"

namespace voxloupe {

/// What a picture showed of volumes that are not whole textures.
struct Detail {
  /// A level of a volume's pyramid, where 0 is the volume itself.
  struct Level {
    int index = 0;
    glm::dvec3 cell{1};  // the voxels that it draws as one

    bool operator==(const Level&) const = default;
  };

  bool streamed = false;  // some layer is read as it is needed
  bool has_levels = false;
  Level finest;
  Level coarsest;
  bool short_of_memory = false;  // so that levels are coarser than the pixels

  // The rest is only of previews.
  bool settled = true;              // loading and drawing again would change nothing
  std::size_t missing_bricks = 0;   // that rays have asked for
  std::string failure;              // why a part could not be read
  std::vector<glm::dmat4> damaged;  // such parts, each as the map that takes the unit cube to it in the world

  void add_level(const Level& level);
  void add_damage(const glm::dmat4& box, const std::string& why);
  /// Makes this the detail of a picture that shows both.
  void merge(const Detail& other);

  /// Such as "levels 1 to 3: up to 8 × 8 × 8 voxels are drawn as one". Empty where every voxel is drawn.
  std::string levels_text() const;

  bool operator==(const Detail&) const = default;
};

}  // namespace voxloupe
