#include "core/scene/path_style.hpp"

namespace voxloupe {

PathStyle with_lighting(PathStyle style, Lighting lighting) {
  const PathStyle studio;
  style.sky = studio.sky;
  style.sun = studio.sun;
  style.surface = studio.surface;
  style.glow = studio.glow;
  if (lighting == Lighting::Daylight) {
    style.sky = {.kind = SkyKind::Daylight, .radiance = 0.32};
    style.sun = {.azimuth = 55, .elevation = 32, .irradiance = 3.6, .width = 3};
  } else if (lighting == Lighting::Glow) {
    style.sun.irradiance = 2.6;
    style.surface = 0.5;
    style.glow = 0.25;
  }
  return style;
}

}  // namespace voxloupe
