#include "core/scene/path_style.hpp"

namespace voxloupe {

PathStyle with_lighting(PathStyle style, Lighting lighting) {
  const PathStyle studio;
  style.sky = studio.sky;
  style.sun = studio.sun;
  style.surface = studio.surface;
  style.glow = studio.glow;
  if (lighting == Lighting::Daylight) {
    style.sky = {.kind = SkyKind::Daylight, .radiance = 0.7};
    style.sun = {.azimuth = 48, .elevation = 32, .irradiance = 4, .width = 3};
  } else if (lighting == Lighting::Glow) {
    style.sky.radiance = 0.35;
    style.sun.irradiance = 3;
    style.surface = 0.5;
    style.glow = 0.3;
  }
  return style;
}

}  // namespace voxloupe
