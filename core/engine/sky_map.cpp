#include "core/engine/sky_map.hpp"

#include <numbers>
#include <numeric>

#include "core/kernel/march/path_job.hpp"

namespace voxloupe {
namespace {

/// The sky is never seen but in rough reflections, so this is fine enough.
constexpr glm::ivec2 kSkySize(256, 128);

glm::vec3 made_sky(SkyKind kind, float height) {
  if (kind == SkyKind::Studio) return glm::mix(glm::vec3(0.2F, 0.2F, 0.23F), {1.2F, 1.25F, 1.35F}, 0.5F + height / 2);
  const glm::vec3 above = glm::mix(glm::vec3(0.9F, 1, 1.15F), {0.4F, 0.65F, 1.3F}, std::sqrt(std::max(height, 0.0F)));
  return glm::mix(glm::vec3(0.45F, 0.33F, 0.22F), above, glm::smoothstep(-0.1F, 0.1F, height));
}

/// Each pixel's light goes to the texels that it overlaps, so a small bright sun keeps its power.
std::vector<glm::vec4> texels_of(const SkyImage& image) {
  std::vector<glm::vec4> texels(std::size_t(kSkySize.x) * kSkySize.y, glm::vec4(0));
  const auto row_at = [&](int y) { return (1 - std::cos(std::numbers::pi * y / image.size.y)) / 2 * kSkySize.y; };
  const auto column_at = [&](int x) { return (1.25 - double(x) / image.size.x) * kSkySize.x + kSkySize.x / 2.0; };
  const auto overlap = [](int cell, double low, double high) {
    return std::min(high, cell + 1.0) - std::max<double>(low, cell);
  };
  for (int y = 0; y < image.size.y; ++y) {
    const double top = row_at(y);
    const double bottom = row_at(y + 1);
    for (int x = 0; x < image.size.x; ++x) {
      const glm::vec4 pixel(image.pixels[std::size_t(y) * image.size.x + x], 0);
      const double left = column_at(x + 1);
      const double right = column_at(x);
      for (int row = int(top); row < std::min<double>(bottom, kSkySize.y); ++row) {
        for (int column = int(left); column < right; ++column) {
          texels[row * kSkySize.x + column % kSkySize.x] +=
              pixel * float(overlap(row, top, bottom) * overlap(column, left, right));
        }
      }
    }
  }
  return texels;
}

/// Paths that leave find the mean light well enough, so shadow rays go only to what is brighter (Karlik and others,
/// "MIS Compensation", 2019). Returns the irradiance of that part.
double pick_bright_texels(std::vector<glm::vec4>& texels, std::vector<std::uint32_t>& picks) {
  const double solid_angle = 4 * std::numbers::pi / double(texels.size());
  double mean = 0;
  for (const glm::vec4& texel : texels) mean += luminance(texel) / double(texels.size());
  std::vector<double> sums;
  for (const glm::vec4& texel : texels) sums.push_back(std::max(luminance(texel) - 1.001 * mean, 0.0));
  std::partial_sum(sums.begin(), sums.end(), sums.begin());
  for (int i = 0; sums.back() > 0 && i < SkyMap::kPicks; ++i) {
    picks.push_back(std::ranges::upper_bound(sums, (i + 0.5) / SkyMap::kPicks * sums.back()) - sums.begin());
    texels[picks.back()].w += float(1 / (SkyMap::kPicks * solid_angle));
  }
  return sums.back() * solid_angle;
}

}  // namespace

std::shared_ptr<PreparedSky> prepare_sky(FrameResources& resources, const Sky& sky) {
  return resources.hold(resources.caches().skies.get({sky.kind, sky.image, 1}, [&] {
    auto made = std::make_shared<PreparedSky>();
    std::vector<glm::vec4> texels;
    if (sky.image) {
      made->size = kSkySize;
      texels = texels_of(*sky.image);
      std::vector<std::uint32_t> picks;
      made->picked_irradiance = pick_bright_texels(texels, picks);
      made->picks = resources.upload(picks);
    } else if (sky.kind == SkyKind::Uniform) {
      texels = {glm::vec4(1, 1, 1, 0)};
    } else {
      made->size.y = kSkySize.y;
      for (int row = 0; row < kSkySize.y; ++row)
        texels.emplace_back(made_sky(sky.kind, 1 - (float(row) + 0.5F) * 2 / kSkySize.y), 0);
    }
    made->texels = resources.upload(texels);
    return made;
  }));
}

}  // namespace voxloupe
