#include "viewer/control/value_tables.hpp"

#include "core/engine/loupe.hpp"
#include "core/engine/slice.hpp"
#include "viewer/state/captions.hpp"
#include "viewer/state/compare.hpp"

namespace voxloupe {
namespace {

std::string values_text(const std::vector<float>& values, int digits) {
  std::string text;
  for (const float value : values) {
    text += (text.empty() ? "" : ", ") + number_text(value, values.size() > 1 ? std::min(digits, 5) : digits);
  }
  return text;
}

std::string texel_text(glm::ivec3 texel) {
  if (glm::any(glm::lessThan(texel, glm::ivec3(0)))) return "border";
  return fmt::format("{}, {}, {}", texel.x, texel.y, texel.z);
}

}  // namespace

LoupeTable read_loupe(Engine& engine, const LoupeQuery& query) {
  const LoupeReading reading = inspect_point(engine, query.layer, query.base, query.sampler, query.point);
  const glm::vec3 p = reading.coordinates;
  AddressModes modes = reading.address;
  std::ranges::replace(modes, Address::None, Address::Clamp);
  LoupeTable table{.coordinates = fmt::format("{:.6g}, {:.6g}, {:.6g}", p.x, p.y, p.z),
                   .fraction = fmt::format("{}, {}, {}", reading.fraction.x, reading.fraction.y, reading.fraction.z),
                   .mode = address_label(modes),
                   .normalized = reading.normalized,
                   .empty = reading.empty};
  for (const LoupeReading::Corner& corner : reading.corners) {
    table.corners.push_back({texel_text(corner.texel), corner.weight, values_text(corner.values, 7)});
  }
  if (reading.empty) {
    table.results.fill("empty");
    return table;
  }
  std::ranges::transform(reading.filtered, table.results.begin(),
                         [](const std::vector<float>& values) { return values_text(values, 7); });
  std::vector<float> rounding = reading.filtered[int(Filter::Linear)];
  std::ranges::transform(rounding, reading.filtered[int(Filter::Exact)], rounding.begin(), std::minus());
  table.rounding = values_text(rounding, 3);
  return table;
}

TexelValues read_texels(Engine& engine, const TexelQuery& query) {
  if (query.texels.empty()) return {};
  const glm::dvec3 dims = query.layer.volume.layout.dims;
  std::vector<glm::dvec3> centres;
  centres.reserve(query.texels.size());
  for (const glm::ivec3& texel : query.texels) centres.push_back((glm::dvec3(texel) + 0.5) / dims);
  const Sampler nearest{Filter::Point, effective_address(query.sampler), Space::Normalized, query.sampler.border};
  const std::vector<float> values = sample_points(engine, query.layer, nearest, centres);

  TexelValues found;
  const int count = value_count(query.layer);
  auto first = values.begin();
  for (const glm::ivec3& texel : query.texels) {
    found[{texel.x, texel.y, texel.z}].assign(first, first + count);
    first += count;
  }
  return found;
}

Profile read_profile(Engine& engine, const ProfileQuery& query) {
  const Layer& layer = query.layer;
  const bool image = layer.style == LayerStyle::Image;
  const Sampler sampler{.filter = query.filter, .space = Space::World};
  const std::vector<float> sampled = image ? sample_points(engine, layer, sampler, query.points) : std::vector<float>();
  const int count = value_count(layer);
  Profile profile{query.points};
  for (int channel = 0; channel < count; ++channel) {
    ProfileColumn column{count > 1 ? fmt::format("{} channel {}", layer.volume.name, channel) : layer.volume.name};
    const int stored = layer.channels.mode == ChannelMode::Single ? layer.channels.index : channel;
    for (std::size_t i = 0; i < query.points.size(); ++i) {
      const auto voxel = voxel_at(layer.volume, query.points[i]);
      double& value = column.values.emplace_back(NAN);
      if (voxel)
        value = image ? sampled[i * count + channel] : double(read_voxel(layer.volume, *voxel, layer.frame)[stored]);
    }
    profile.columns.push_back(std::move(column));
  }
  return profile;
}

}  // namespace voxloupe
