#pragma once

// Between linear radiance and the sRGB values of a picture.

#include "core/support/host_device.hpp"

namespace voxloupe {

VL_KERNEL glm::vec3 linear_from_srgb(glm::vec3 color) {
  const auto decode = [](float c) { return c <= 0.04045F ? c / 12.92F : powf((c + 0.055F) / 1.055F, 2.4F); };
  return {decode(color.x), decode(color.y), decode(color.z)};
}

VL_KERNEL glm::vec3 srgb_from_linear(glm::vec3 color) {
  const auto encode = [](float c) { return c <= 0.0031308F ? c * 12.92F : 1.055F * powf(c, 1 / 2.4F) - 0.055F; };
  return {encode(color.x), encode(color.y), encode(color.z)};
}

VL_KERNEL glm::vec3 luminance_weights() { return {0.2126F, 0.7152F, 0.0722F}; }
VL_KERNEL float luminance(glm::vec3 color) { return glm::dot(color, luminance_weights()); }

/// A power that deepens the shadows as film does, and then the shoulder x / sqrt(1 + k x^2), which reaches white at 4.
struct ToneMap {
  static constexpr float kContrast = 1.35F;
  static constexpr float kLift = 1.3F;
  static constexpr float kShoulder = 15.0F / 16;

  float gain;  // of the exposure

  VL_KERNEL glm::vec3 shown(glm::vec3 radiance) const {
    const glm::vec3 x = glm::min(glm::pow(glm::max(radiance * gain, 0.0F) * kLift, glm::vec3(kContrast)), 4.0F);
    return srgb_from_linear(x * glm::inversesqrt(1.0F + kShoulder * x * x));
  }

  /// The inverse.
  VL_KERNEL glm::vec3 radiance(glm::vec3 color) const {
    const glm::vec3 y = linear_from_srgb(color);
    return glm::pow(y * glm::inversesqrt(1.0F - kShoulder * y * y), glm::vec3(1 / kContrast)) / (kLift * gain);
  }
};

}  // namespace voxloupe
