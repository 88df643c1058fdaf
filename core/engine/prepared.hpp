#pragma once

// What an Engine has prepared. Each thing is kept inside that which it was made from, and so is dropped with it.

#include <optional>
#include <shared_mutex>
#include <tuple>
#include <variant>

#include "core/engine/engine.hpp"
#include "core/engine/masked_source.hpp"
#include "core/engine/texture_key.hpp"
#include "core/kernel/macrocell_jobs.hpp"
#include "core/kernel/march/scene.hpp"
#include "core/support/cache.hpp"

namespace voxloupe {

struct TableKey {
  TransferFunction transfer;
  float opacity = 1;
  double step = 0;  // in the layer's smallest spacing

  bool operator==(const TableKey&) const = default;
};

struct PreparedTable {
  Buffer entries;
  Buffer stretches;
  Buffer opaque_before;  // for OccupancyJob
  TransferTable view;
  double finest;              // the narrowest segment between two points; 0 where there is none
  std::vector<float> alphas;  // of the entries
};

struct PreparedPalette {
  Buffer palette;
  bool is_shaped;  // as in Paint
};

struct PreparedSky {
  glm::ivec2 size{1};
  Buffer texels;
  Buffer picks;
  double picked_irradiance = 0;
};

struct OccupancyKey {
  OccupancyJob::Test test;
  float level = 0;
  TableKey table;

  bool operator==(const OccupancyKey&) const = default;
};

struct MeasuredQuality {
  MarchQuality quality;
  double cost;
  double error = 0;  // the square of that of an opaque pixel
};

/// All that a layer's errors depend on besides its ranges.
struct QualityKey {
  TableKey table;
  Light light;
  glm::mat3 texel_from_scene;
  Filter filter;
  bool has_edges;
  float boundary_scale;
  bool stored_normals;
  bool opened;             // by a crop or a cut, so that its inside can be seen
  int atlas_level;         // that most of the bricks of the latest frame were of
  int atlas_use;           // rises with each fourfold growth of their number
  glm::vec3 color_window;  // of a layer with its own colours: the low end, the inverse width, and whether inverted

  bool operator==(const QualityKey&) const = default;
};

/// A value for each macrocell of a texture.
struct MacrocellMap {
  std::mutex mutex;
  Buffer cells;
  std::uint64_t version = 0;  // of the texture, when it was last filled
};

struct PreparedRanges {
  MacrocellGrid grid;
  MacrocellMap ranges;
  Cache<OccupancyKey, MacrocellMap> distances{kMaxLayers};
  Cache<std::tuple<bool, float, float>, MacrocellMap> peaks{2};  // by whether it is an image, and the window
  Cache<TableKey, MacrocellMap> majorants{2};
  Cache<QualityKey, std::vector<MeasuredQuality>> qualities{4 * kMaxLayers};
};

/// All of a Field that its macrocells' ranges depend on, besides the texture.
using RangeKey = std::tuple<bool, AddressModes, float, ChannelMode, int, float, float>;

/// How a Field makes one number of a texel: its mode and channel, its slope and intercept.
using LevelKey = std::tuple<ChannelMode, int, float, float>;

struct StoredNormals {
  std::mutex mutex;
  std::shared_ptr<const Texture> texture;  // null where there was no room
  std::uint64_t version = 0;               // of the voxels' texture, when it was last filled
};

struct AtlasSlots {
  struct Filled {
    glm::ivec3 corner;
    glm::ivec3 inside;      // as in LoadedBrick
    std::uint64_t version;  // of the texture, from which it has held its brick; 0 while it has none
  };

  glm::ivec3 size;
  int macrocell_edge;
  std::vector<Filled> filled;
  std::vector<Box> in_use;  // the voxels of those that the latest frame used or loaded
  int main_level = 0;       // of those
};

struct PreparedTexture {
  std::shared_ptr<const Texture> texture;
  std::optional<AtlasSlots> slots;  // where it is an atlas, the only kind that changes
  std::uint64_t version = 1;
  std::shared_mutex writing;  // shared by those who write slots, for whoever reads slots that rays cannot reach
  Cache<AddressModes, const Texture> splines{2};
  Cache<std::monostate, int> macrocell_edge{1};  // one for all ranges, so that their maps share a grid
  Cache<RangeKey, PreparedRanges> ranges{kMaxLayers};
  Cache<LevelKey, StoredNormals> normals{4};
  Cache<LevelKey, std::vector<double>> corner_levels{4};
};

/// All that the voxels of an image that labels mask depend on.
struct MaskKey {
  TextureKey image, labels;
  Channels label_channels;
  Geometry image_geometry, label_geometry;
  MaskFill fill;

  bool operator==(const MaskKey&) const = default;
};

/// What is not made from one texture. core/engine/residency.hpp keeps the rest.
struct Caches {
  Cache<TableKey, PreparedTable> tables{2 * kMaxLayers};
  Cache<Sky, PreparedSky> skies{2};
  Cache<Layer, PreparedPalette> palettes{2 * kMaxLayers};
  // Where a layer's values are not finite; null where all are. These go with their volumes, which they do not keep.
  Cache<std::pair<TextureKey, Channels>, const Volume> nonfinite_masks{kMaxLayers};
  Cache<MaskKey, const VoxelSource> masked_sources{kMaxLayers};
};

}  // namespace voxloupe
