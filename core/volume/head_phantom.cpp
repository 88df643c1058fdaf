#include "core/volume/head_phantom.hpp"

#include <algorithm>
#include <cmath>

namespace voxloupe {
namespace {

// Each shape is a signed distance in millimetres, negative inside. The head is symmetric, so x is never negative.
using glm::vec3;

float ellipsoid(vec3 p, vec3 center, vec3 radii) {
  const vec3 unit = (p - center) / radii;
  const float reach = glm::length(unit);
  return reach * (reach - 1) / (glm::length(unit / radii) + 1e-9F);
}

float rod(vec3 p, vec3 from, vec3 to, float radius) {
  const vec3 axis = to - from;
  return glm::distance(p, from + axis * std::clamp(glm::dot(p - from, axis) / glm::dot(axis, axis), 0.0F, 1.0F)) -
         radius;
}

/// The union, with the crease filled over `width`.
float join(float a, float b, float width) {
  const float overlap = std::max(width - std::abs(a - b), 0.0F) / width;
  return std::min(a, b) - overlap * overlap * width / 4;
}

float carve(float from, float hole, float width) { return -join(-from, hole, width); }

/// The distance, seen from above, to the arch that the teeth stand on.
float dental_arch(vec3 p) {
  return p.y > 45 ? ellipsoid({p.x, p.y, 0}, {0, 45, 0}, {25, 36, 1}) : std::hypot(p.x - 25, p.y - 45);
}

float teeth(vec3 p) {
  const float across = dental_arch(p);
  const float height = std::abs(p.z + 63) - 5.6F;
  if (std::abs(across) > 8 || height > 12 || p.y < 44) return 8;
  const float along = (glm::fract(std::atan2(p.x / 25, (p.y - 45) / 36) * 4.5F) - 0.5F) * 6.6F;
  return glm::length(glm::max(glm::abs(vec3(along, across, height)) - vec3(0.4F, 0.8F, 2.8F), 0.0F)) - 2.3F;
}

float face_bones(vec3 p, float vault) {
  const float arch = std::abs(dental_arch(p));
  float bone = join(vault, ellipsoid(p, {0, 52, -18}, {44, 30, 32}), 12);
  bone = join(bone, rod(p, {0, 80, 13}, {38, 66, 14}, 7), 9);                          // brow
  bone = join(bone, rod(p, {44, 58, -20}, {50, 54, 4}, 6.5F), 8);                      // cheek
  bone = join(bone, rod(p, {48, 52, -23}, {59, 4, -20}, 3.5F), 5);                     // its arch
  bone = join(bone, rod(p, {0, 82, 0}, {0, 90, -14}, 4), 7);                           // nose
  bone = join(bone, std::hypot(arch, std::max(std::abs(p.z + 45) - 5, 0.0F)) - 5, 9);  // upper jaw
  bone = carve(bone, ellipsoid(p, {27, 72, -6}, {18, 27, 15.5F}), 5);                  // orbit
  bone = carve(bone, ellipsoid(p, {4, 80, -29}, {6.5F, 34, 13}), 3);                   // nostril
  float jaw = std::hypot(arch, std::max(std::abs(p.z + 82) - 4, 0.0F)) - 5.5F;
  jaw = join(jaw, rod(p, {0, 79, -92}, {20, 64, -90}, 6), 8);
  jaw = join(jaw, rod(p, {22, 60, -88}, {44, 16, -76}, 6), 8);
  jaw = join(jaw, rod(p, {44, 16, -74}, {52, 6, -30}, 5), 6);
  jaw = join(jaw, rod(p, {37, 34, -74}, {47, 28, -36}, 3), 16);
  return std::min(bone, jaw);
}

float spine(vec3 p) {
  const vec3 q(p.x, p.y + 20, (glm::fract(p.z / 17) - 0.5F) * 17);
  float vertebra = std::max(std::hypot(q.x * 0.8F, q.y - 11) - 9, std::abs(q.z) - 6);
  vertebra = join(vertebra, std::hypot(std::hypot(q.x, q.y + 6) - 11, q.z) - 3.4F, 3);
  vertebra = join(vertebra, rod(q, {0, -17, 0}, {0, -31, -3}, 3), 3);
  vertebra = join(vertebra, rod(q, {10, 2, 0}, {25, 4, -1}, 3), 3);
  return std::max(vertebra, p.z + 42);
}

float brain_hounsfield(vec3 p, float depth, const auto& inside) {
  const vec3 q = p * 0.2F + glm::sin(vec3(p.y, p.z, p.x) * 0.09F);
  const float folds = std::abs(glm::dot(glm::sin(q), glm::cos(vec3(q.y, q.z, q.x)))) * 4;
  const float groove = std::min(std::max(folds, depth - 17), std::max(p.x, depth - 45));
  float value = glm::mix(35.0F, 95.0F, inside(std::min(groove - 3, depth - 7)));
  const float ventricle = join(rod(p, {8, 22, 10}, {7, -8, 24}, 4.5F), rod(p, {9, -10, 22}, {24, -44, 0}, 5), 8);
  return glm::mix(value, -60.0F, inside(std::min({groove - 0.8F, depth - 2, ventricle})));
}

}  // namespace

float head_hounsfield(vec3 point, float spacing) {
  const vec3 p(std::abs(point.x), point.y + 2, point.z + 20);
  const float blur = 1.3F * spacing;
  const auto inside = [&](float distance) { return glm::smoothstep(blur, -blur, distance); };
  const float vault = ellipsoid(p, {0, -6, 28}, {71, 91, 76});
  float skin = join(vault - 6, ellipsoid(p, {0, 38, -38}, {60, 55, 70}), 14);
  skin = join(skin, rod(p, {0, -10, -40}, {0, -14, -140}, 47), 16);
  if (skin > 22) return -1000;
  skin = join(skin, ellipsoid(p, {0, 72, -84}, {28, 20, 20}), 12);
  skin = join(skin, rod(p, {0, 86, 2}, {2, 99, -30}, 7), 10);
  skin = join(skin, ellipsoid(p, {73, -6, -10}, {5, 14, 24}), 5);
  if (skin > blur) return -1000;

  const float cavity = carve(vault + 7, ellipsoid(p, {0, 62, -22}, {70, 42, 34}), 10);
  if (cavity < -blur) return brain_hounsfield(p, -cavity, inside);
  float value = glm::mix(-90.0F, 50.0F, inside(skin + 6));
  value = glm::mix(value, 10.0F, inside(glm::distance(p, {27, 70, -6}) - 11.5F));
  float bone = p.y > -12 && p.z < 40 ? face_bones(p, vault) : vault;
  if (p.y < 15 && p.z < -30) bone = std::min(bone, spine(p));
  value = glm::mix(value, glm::mix(1150.0F, 600.0F, inside(bone + 4)), inside(bone));
  value = glm::mix(value, 1900.0F, inside(teeth(p)));
  value = glm::mix(value, -60.0F, inside(cavity));
  const float airway = join(ellipsoid(p, {4.5F, 68, -29}, {3, 22, 9}), rod(p, {0, 36, -42}, {0, 18, -140}, 7), 8);
  return glm::mix(-1000.0F, value, inside(std::max(skin, -airway)));
}

}  // namespace voxloupe
