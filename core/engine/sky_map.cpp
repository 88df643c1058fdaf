#include "core/engine/sky_map.hpp"

#include <numbers>
#include <numeric>

#include "core/kernel/march/path_job.hpp"

namespace voxloupe {
namespace {

/// The sky is never seen but in rough reflections, so this is fine enough.
constexpr glm::ivec2 kSkySize(256, 128);

/// The studio's axes are the camera's: to the right, away, and up. It has a cool rim light behind the volume.
glm::vec3 made_sky(SkyKind kind, glm::vec3 toward) {
  if (kind == SkyKind::Studio) {
    const float rim = glm::smoothstep(0.8F, 0.95F, glm::dot(toward, glm::normalize(glm::vec3(0.8F, 0.55F, 0.2F))));
    return glm::mix(glm::vec3(0.25F, 0.22F, 0.2F), {1.1F, 1.2F, 1.4F}, 0.5F + toward.z / 2) + rim * glm::vec3(6, 9, 14);
  }
  const glm::vec3 above = glm::mix(glm::vec3(0.9F, 1, 1.15F), {0.4F, 0.65F, 1.3F}, std::sqrt(std::max(toward.z, 0.0F)));
  return glm::mix(glm::vec3(0.6F, 0.42F, 0.26F), above, glm::smoothstep(-0.1F, 0.1F, toward.z));
}

std::vector<glm::vec4> texels_of(SkyKind kind) {
  std::vector<glm::vec4> texels;
  for (int i = 0; i < kSkySize.x * kSkySize.y; ++i) {
    const glm::vec2 place = (glm::vec2(i % kSkySize.x, i / kSkySize.x) + 0.5F) / glm::vec2(kSkySize);
    texels.emplace_back(made_sky(kind, on_sphere({1 - place.y, place.x - 0.5F})), 0);
  }
  return texels;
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
      for (int row = int(top); row < std::min(int(std::ceil(bottom)), kSkySize.y); ++row) {
        for (int column = int(left); column < int(std::ceil(right)); ++column) {
          texels[std::size_t(row) * kSkySize.x + column % kSkySize.x] +=
              pixel * float(overlap(row, top, bottom) * overlap(column, left, right));
        }
      }
    }
  }
  return texels;
}

/// Paths that leave find a dull sky well enough, so shadow rays go only to what is bright (Karlik and others,
/// "MIS Compensation", 2019). Returns the irradiance of that part.
double pick_bright_texels(std::vector<glm::vec4>& texels, std::vector<std::uint32_t>& picks) {
  constexpr double kBright = 2;  // times the mean
  const double solid_angle = 4 * std::numbers::pi / double(texels.size());
  double mean = 0;
  for (const glm::vec4& texel : texels) mean += luminance(texel) / double(texels.size());
  std::vector<double> sums(texels.size());
  std::ranges::transform(texels, sums.begin(),
                         [&](glm::vec4 texel) { return std::max(luminance(texel) - kBright * mean, 0.0); });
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
    std::vector<glm::vec4> texels{{1, 1, 1, 0}};
    if (sky.image || sky.kind != SkyKind::Uniform) {
      made->size = kSkySize;
      texels = sky.image ? texels_of(*sky.image) : texels_of(sky.kind);
      std::vector<std::uint32_t> picks;
      made->picked_irradiance = pick_bright_texels(texels, picks);
      made->picks = resources.upload(picks);
    }
    made->texels = resources.upload(texels);
    return made;
  }));
}

}  // namespace voxloupe
