#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/volume/summary.hpp"

namespace voxloupe {

/// One push of a live layer, or one frame of a file.
struct Moment {
  std::uint64_t id = 0;   // rises from each to the next; of a frame, its index
  std::int64_t step = 0;  // what the user calls it
  Summary values;         // in all its channels
  bool kept = true;       // its voxels are there to be shown
};

/// A layer's values through time, the earliest first.
struct Timeline {
  std::vector<Moment> moments;
  std::optional<std::uint64_t> first_bad;  // see note_first_bad

  /// Null for one that it does not have.
  const Moment* find(std::uint64_t id) const;

  /// The one before, or null.
  const Moment* before(std::uint64_t id) const;

  std::vector<Moment> kept() const;

  /// The last kept one whose step is no later, or else the first kept. Null where none is kept.
  const Moment* kept_at(std::int64_t step) const;

  /// Call it after adding a moment. The first with NaN or infinity is bad. But where the earliest moments all have the
  /// same number of those, they are a mask, and the first with more takes their place.
  void note_first_bad();
};

/// One voxel's value at some moments, by their ids.
using VoxelTrace = std::map<std::uint64_t, double>;

/// A heading, and a line for each moment. `step_name` heads the first column, and `trace` may be null.
/// `region` is empty, or has a region's mean in each frame.
std::string timeline_csv(std::span<const Moment> moments, const VoxelTrace* trace, const char* step_name,
                         std::span<const double> region = {});

}  // namespace voxloupe
