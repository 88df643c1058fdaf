#include "viewer/files/reading.hpp"
#include "viewer/files/view_members.hpp"

namespace voxloupe {
namespace {

constexpr Limits kBrightness{0, 1e6};

void sky_members(Record& record, Sky& sky, const MovePath& move) {
  record.choice("kind", sky.kind);
  record.number("radiance", sky.radiance, kBrightness);
  if (!record.takes("file", sky.image != nullptr)) return;
  std::string path = record.reading() ? "" : move(sky.image->path).string();
  record.text("file", path);
  if (record.reading()) sky.image = load_sky(move(path));
}

void sun_members(Record& record, Sun& sun) {
  record.number("azimuth", sun.azimuth);
  record.number("elevation", sun.elevation, {-90, 90});
  record.flag("follows_camera", sun.follows_camera);
  record.number("irradiance", sun.irradiance, kBrightness);
  record.number("width", sun.width, {0, 90});
}

}  // namespace

void path_members(Record& record, PathStyle& style, const MovePath& move) {
  record.number("samples", style.samples, {0, kMostSamples});
  record.number("bounces", style.bounces, {0, kMostBounces});
  record.object("sky", [&](Record& inner) { sky_members(inner, style.sky, move); });
  record.object("sun", [&](Record& inner) { sun_members(inner, style.sun); });
  record.number("anisotropy", style.anisotropy, {-0.95, 0.95});
  record.number("surface", style.surface, {0, 1000});
  record.number("glow", style.glow, kBrightness);
  record.number("exposure", style.exposure, {-30, 30});
  record.flag("denoise", style.denoise);
  record.number("seed", style.seed, {0, INT32_MAX});
}

}  // namespace voxloupe
