#include "core/engine/label_masks.hpp"
#include "core/engine/masked_texture.hpp"
#include "core/engine/texture_key.hpp"
#include "core/volume/rows.hpp"
#include "tests/engine/fixture.hpp"

namespace voxloupe {
namespace {

/// Whether the job gives the texels that reading the layer's voxels does.
testing::AssertionResult job_agrees_with_upload(Engine& engine, const Layer& layer) {
  const auto texels_of = [](const Texture& texture) {
    std::vector<std::byte> bytes(texture.layout().frame_bytes());
    texture.read(texture.layout().box(), packed(bytes.data(), texture.layout().dims, texture.layout().voxel_bytes()));
    return bytes;
  };
  const auto made = masked_texture(engine, layer);
  if (!made) return testing::AssertionFailure() << "the job made no texture";
  const auto uploaded =
      upload_texels(engine.backend(), layer.volume, 0, texture_key(engine.backend(), layer).selection);
  return texels_of(*made) == texels_of(*uploaded) ? testing::AssertionSuccess() : testing::AssertionFailure();
}

TEST_P(Backends, AJobMasksAndHidesAsReadingTheVoxelsDoes) {
  for (const ScalarType label_type : {ScalarType::I16, ScalarType::U32, ScalarType::F32}) {
    Layer labels{.volume = make_volume({{7, 9, 5}, label_type, 1}, [&](glm::ivec3, int) { return random() % 6; }),
                 .style = LayerStyle::Labels,
                 .masks_in_3d = true};
    // Many of the image's centres lie on the faces between labels, and some outside them all.
    for (int axis = 0; axis < 3; ++axis) labels.volume.geometry.world_from_voxel[axis] *= 2 - axis % 2;
    for (const ScalarType type : kTextureTypes) {
      const Layer image{.volume = noise({{16, 10, 8}, type, type == ScalarType::U16 ? 3 : 1}), .window = {10, 90}};
      labels.shown_labels = {};
      picture(SliceRequest{{{image, labels}}});
      for (const bool only : {false, true}) {
        labels.shown_labels = LabelChoice::of(only, {1, 4, 5});
        EXPECT_TRUE(job_agrees_with_upload(*engine, labels));
        EXPECT_TRUE(job_agrees_with_upload(*engine, with_label_masks(*engine, {{{image, labels}}}).scene.layers[0]))
            << name_of(type);
      }
    }
  }
}

TEST_P(Backends, AMaskedScanIsLitAtItsCutInEveryMode) {
  const auto distance = [](glm::ivec3 v) { return glm::length(glm::dvec3(v) - 15.5); };
  const Layer labels{.volume = float_volume(glm::ivec3(32), [&](glm::ivec3 v) { return distance(v) < 11 ? 1 : 2; }),
                     .style = LayerStyle::Labels,
                     .shown_labels = LabelChoice::of(false, {2}),
                     .masks_in_3d = true};
  // The second curve shows even 0, which is the least that the type holds.
  for (const double foot : {60, -20}) {
    const Layer scan{.volume = make_volume({glm::ivec3(32), ScalarType::U8, 1}, [](glm::ivec3, int) { return 200; }),
                     .window = {0, 200},
                     .transfer = {{{foot, glm::vec3(1), 0}, {foot + 10, glm::vec3(1), 1}}},
                     .level = foot,
                     .surface_color = glm::vec3(1)};
    // With these two textures there, the GPU masks by a job.
    picture(SliceRequest{{{scan, {.volume = labels.volume, .style = LayerStyle::Labels}}}});
    for (const RenderMode mode : {RenderMode::Dvr, RenderMode::Iso}) {
      const RenderRequest request{{{scan, labels}},
                                  {.azimuth = 0, .elevation = 0, .distance = 1, .orthographic = true},
                                  {.mode = mode, .light = {0, 1, 0}},
                                  {},
                                  {64, 64}};
      const auto got = picture(request);
      const double pixel = 2 * place_camera(request.camera, scan.volume).half_height / 64;
      const auto mean_between = [&](double from, double to) {
        double sum = 0, count = 0;
        for (int i = 0; i < 64 * 64; ++i) {
          const double radius = glm::length(glm::dvec2(i % 64, i / 64) - 31.5) * pixel;
          sum += radius >= from && radius < to ? got[i].x : 0;
          count += radius >= from && radius < to ? 1 : 0;
        }
        return sum / count;
      };
      // A headlight lights a sphere by the cosine, which is 0.98 in the first ring and 0.55 in the second.
      EXPECT_NEAR(mean_between(0, 3) / 255, 0.98, 0.06) << name_of(mode);
      EXPECT_NEAR(mean_between(8.5, 10) / 255, 0.55, 0.15) << name_of(mode);
      EXPECT_EQ(mean_between(12.5, 99), 0) << name_of(mode);
    }
  }
}

}  // namespace
}  // namespace voxloupe
