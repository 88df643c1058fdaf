#pragma once

#include <gtest/gtest.h>

#include <cstring>

#include "core/volume/memory_source.hpp"
#include "viewer/state/first_view.hpp"
#include "viewer/state/placement.hpp"

namespace voxloupe {

inline testing::AssertionResult near(glm::dvec3 actual, glm::dvec3 expected, double tolerance = 1e-9) {
  if (glm::distance(actual, expected) <= tolerance) return testing::AssertionSuccess();
  return testing::AssertionFailure() << fmt::format("({}, {}, {}) is not ({}, {}, {})", actual.x, actual.y, actual.z,
                                                    expected.x, expected.y, expected.z);
}

/// 20 x 16 x 10 voxels of 0.5 x 1 x 3 mm, holding 2^24 + 10000 z + 100 y + x. `shear` leans z towards y.
inline Layer numbered_layer(double shear = 0) {
  Volume volume{.name = "numbered", .layout = {{20, 16, 10}, ScalarType::U32}};
  volume.geometry = {glm::dmat4(0.5, 0, 0, 0, 0, 1, 0, 0, 0, shear, 3, 0, -4, 7, 100, 1), true, "mm"};
  auto source = std::make_shared<MemorySource>(volume.layout);
  for (std::uint32_t i = 0; i < 20 * 16 * 10; ++i) {
    const std::uint32_t value = (1U << 24) + i / 320 * 10000 + i / 20 % 16 * 100 + i % 20;
    std::memcpy(source->data() + i * sizeof value, &value, sizeof value);
  }
  volume.source = source;
  Layer layer{volume};
  attach({&layer, 1}, {.id = new_data_id(), .volume = volume, .shown = {{layer, {.max = 1}}}});
  return layer;
}

inline View numbered_view(double shear = 0) {
  return first_view({numbered_layer(shear)}, {.slice_size = {400, 300}, .volume_size = {500, 400}}, {.camera = false});
}

}  // namespace voxloupe
