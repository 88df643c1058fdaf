#include "viewer/window/profiles.hpp"

#include "core/engine/slice.hpp"
#include "viewer/state/captions.hpp"

namespace voxloupe {

Profile read_profile(Engine& engine, const ProfileQuery& query) {
  const Layer& layer = query.layer;
  const bool image = layer.style == LayerStyle::Image;
  const Sampler sampler{.filter = query.filter, .space = Space::World};
  const std::vector<float> sampled = image ? sample_points(engine, layer, sampler, query.points) : std::vector<float>();
  const int count = value_count(layer);
  Profile profile{query.points};
  for (int channel = 0; channel < count; ++channel) {
    ProfileColumn column{count > 1 ? fmt::format("{} channel {}", layer.volume.name, channel) : layer.volume.name};
    for (std::size_t i = 0; i < query.points.size(); ++i) {
      const auto voxel = voxel_at(layer.volume, query.points[i]);
      double& value = column.values.emplace_back(NAN);
      if (voxel)
        value = image ? sampled[i * count + channel] : double(read_voxel(layer.volume, *voxel, layer.frame)[0]);
    }
    profile.columns.push_back(std::move(column));
  }
  return profile;
}

}  // namespace voxloupe
