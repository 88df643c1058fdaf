#pragma once

// The launches that march one pass of a 3D picture.

#include "core/engine/frame_resources.hpp"
#include "core/engine/render.hpp"
#include "core/kernel/march/jobs.hpp"

namespace voxloupe {

bool has_shadows(const RenderRequest& request);

template <class T>
T* at_least(FrameResources& resources, Film::Plane& plane, std::size_t count) {
  if (plane.bytes < count * sizeof(T)) {
    plane = {};
    plane = {resources.allocate(count * sizeof(T)), count * sizeof(T)};
  }
  return contents<T>(plane.buffer);
}

/// Calls `launch` for a part of a band, which is counted from its corner, in bands of about `most_pixels` each.
void for_each_band(const MarchBand& whole, const Box& part, double most_pixels,
                   const std::function<void(const MarchBand&)>& launch);

/// Draws some pixels of the film's next pass. `resources` must reach the bricks of streamed layers.
void march_part(FrameResources& resources, const RenderRequest& request, Film& film, const FilmView& view,
                const Box& part, const std::stop_token& stop);

}  // namespace voxloupe
