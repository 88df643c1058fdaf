#pragma once

// What an Engine has prepared. Each thing is kept inside that which it was made from, and so is dropped with it.

#include <tuple>
#include <variant>

#include "core/engine/engine.hpp"
#include "core/engine/texture_key.hpp"
#include "core/kernel/brick_jobs.hpp"
#include "core/scene/requests.hpp"
#include "core/support/cache.hpp"

namespace voxloupe {

struct TableKey {
  TransferFunction transfer;
  float opacity = 1;
  double step = 0;  // in the layer's smallest spacing

  bool operator==(const TableKey&) const = default;
};

struct PreparedTable {
  std::array<Buffer, 3> buffers;
  TransferTable view;
  double finest;  // the narrowest stretch between two points; 0 where there is none
  float densest;  // the largest alpha
};

struct OccupancyKey {
  OccupancyJob::Test test;
  float level = 0;
  TableKey table;

  bool operator==(const OccupancyKey&) const = default;
};

struct PreparedRanges {
  BrickGrid grid;
  Buffer ranges;
  Cache<OccupancyKey, std::byte> distances{3};
  Cache<std::tuple<bool, float, float>, std::byte> peaks{2};  // by whether it is an image, and the window
  Cache<std::tuple<TableKey, Light, glm::mat3>, int> paces{3};
};

/// All of a Field that its bricks' ranges depend on, besides the texture.
using RangeKey = std::tuple<bool, AddressModes, float, ChannelMode, int, float, float>;

struct PreparedTexture {
  std::shared_ptr<const Texture> texture;
  Cache<AddressModes, const Texture> splines{2};
  Cache<RangeKey, PreparedRanges> ranges{6};
  Cache<std::monostate, std::shared_ptr<const Texture>> normals{1};  // null where there was no room
};

/// A scene's volumes, and whether its picture is so large that it takes room from them.
struct RoomKey {
  std::vector<TextureKey> volumes;
  bool large_picture;

  bool operator==(const RoomKey& other) const {
    return large_picture == other.large_picture &&
           std::ranges::equal(volumes, other.volumes, [](const auto& a, const auto& b) { return a.same_source(b); });
  }
};

class PageCache;

struct Caches {
  Cache<TextureKey, PreparedTexture> textures{3 * kMaxLayers};
  Cache<TableKey, PreparedTable> tables{2 * kMaxLayers};
  Cache<Colormap, std::byte> palettes{2 * kMaxLayers};
  Cache<RoomKey, std::atomic<double>> rooms{2 * kMaxLayers};

  Cache<std::size_t, PageCache> pages{2};  // by the most bytes that they may take
  // The names of paged textures in `pages`: by their texels and, for a spline's coefficients, its edges.
  Cache<std::pair<TextureKey, AddressModes>, std::uint64_t> page_names{8 * kMaxLayers};
  std::atomic<std::uint64_t> last_page_name = 0;
};

}  // namespace voxloupe
