// Slices and samples of volumes that are no whole textures.
#include "core/engine/level_set.hpp"
#include "core/engine/loupe.hpp"
#include "core/engine/operations.hpp"
#include "core/engine/residency.hpp"
#include "core/support/grid.hpp"
#include "core/volume/reduced.hpp"
#include "tests/engine/large_fixture.hpp"

namespace voxloupe {
namespace {

INSTANTIATE_TEST_SUITE_P(Each, Large, testing::Values(BackendChoice::Cpu, BackendChoice::Cuda),
                         [](const auto& choice) { return std::string(name_of(choice.param)); });

TEST_P(Large, PagedSamplesAreThoseOfTheWholeTexture) {
  const glm::ivec3 dims(150, 37, 35);
  for (const VoxelLayout layout : {VoxelLayout{dims, ScalarType::U8, 1},
                                   {dims, ScalarType::I16, 3},
                                   {dims, ScalarType::F16, 2},
                                   {dims, ScalarType::F64, 1},
                                   {dims, ScalarType::I8, 5}}) {
    const Layer layer{as_file(noise(layout))};
    limit_memory(0);
    Engine tight(choose_backend({GetParam(), 1 << 17, 1 << 17}).backend);
    for (const Filter filter : {Filter::Point, Filter::Linear, Filter::Exact, Filter::Cubic}) {
      for (const Address mode : {Address::None, Address::Wrap, Address::Mirror, Address::Border}) {
        const Sampler sampler{filter, all_axes(mode), Space::Normalized, 3};
        ASSERT_TRUE(is_paged(tight, {{layer}, sampler}));
        const auto points = random_points(glm::dvec3(-0.2), glm::dvec3(1.2), filter == Filter::Cubic ? 6 : 2000);
        const std::vector<float> whole = sample_points(*engine, layer, sampler, points);
        const std::vector<float> paged = sample_points(tight, layer, sampler, points);
        const bool to_the_bit = is_integer(layout.type) && filter <= Filter::Linear;
        const double tolerance = to_the_bit ? 0 : (layout.type == ScalarType::I16 ? 0.2 : 1e-3);
        for (std::size_t i = 0; i < whole.size(); ++i) {
          if (std::isnan(whole[i]) && std::isnan(paged[i])) continue;
          ASSERT_NEAR(paged[i], whole[i], tolerance) << name_of(layout.type) << name_of(filter) << name_of(mode);
        }
      }
    }
  }
}

TEST_P(Large, PagedSplineHasNoSeamsAndKeepsNaNsInTheirCells) {
  const Layer layer{as_file(float_volume({70, 40, 3}, [&](glm::ivec3 v) { return v.x == 31 ? NAN : uniform(0, 1); }))};
  const SliceRequest request{{{layer}, {Filter::Cubic}}, {{35, 20, 1.2}, {0.6, 0, 0}, {0, 0.6, 0}}, {}, {128, 64}};
  const std::vector<float> whole = slice_values(*engine, request);
  limit_memory(1 << 17);
  ASSERT_TRUE(is_paged(*engine, request.scene));
  const std::vector<float> paged = slice_values(*engine, request);
  for (std::size_t i = 0; i < whole.size(); ++i) {
    ASSERT_EQ(std::isnan(paged[i]), std::isnan(whole[i]));
    if (!std::isnan(whole[i])) {
      ASSERT_NEAR(paged[i], whole[i], 1e-5);
    }
  }
}

TEST_P(Large, PagedPictureOfLayersAndASlabIsTheSame) {
  const Layer image{.volume = as_file(noise({{90, 80, 70}, ScalarType::U16, 1})), .window = {0, 65535}};
  const Layer labels{
      .volume = make_volume({{45, 40, 35}, ScalarType::I32, 1}, [](glm::ivec3 v, int) { return v.x / 9; }),
      .style = LayerStyle::LabelOutlines};
  const SliceRequest request{{{image, labels}}, {{40, 40, 30}, {0.5, 0.1, 0.2}, {0, 0.5, -0.25}}, {3}, {150, 120}};
  const auto whole = picture(request);
  limit_memory(1 << 19);
  ASSERT_TRUE(is_paged(*engine, request.scene));
  EXPECT_GT(lit_pixels(whole), 10000);
  EXPECT_GT(psnr(picture(request), whole), 70);
}

TEST_P(Large, ReadsOnlyWhatIsSampledPastTwoToThe32Voxels) {
  const Layer layer{pattern({4096, 4096, 4100})};
  const glm::ivec3 last = layer.volume.layout.dims - 1;
  for (const Filter filter : {Filter::Point, Filter::Linear, Filter::Exact, Filter::Cubic}) {
    EXPECT_NEAR(sample(layer.volume, {filter}, glm::dvec3(last) + 0.5), PatternSource::value(last, 0), 1e-3);
  }
  const LoupeReading reading = inspect_point(*engine, layer, layer.volume, {}, glm::dvec3(last) + 0.5);
  EXPECT_EQ(reading.filtered[int(Filter::Linear)][0], PatternSource::value(last, 0));
  const Volume corner = apply_operation(*engine, layer, {}, Crop{{last - 3, last + 1}});
  EXPECT_EQ(read_voxel(corner, {3, 3, 3}, 0)[0], PatternSource::value(last, 0));
  EXPECT_EQ(glm::dvec3(corner.geometry.world_from_voxel[3]), glm::dvec3(last - 3));
  EXPECT_LT(voxels_read(layer.volume), 3'000'000);
}

TEST_P(Large, AnAxisPastTheTextureLimitSamplesFiltersAndDraws) {
  const Volume line = float_volume({20000, 2, 2}, [](glm::ivec3 v) { return v.x + 0.25 * v.y; });
  for (const double x : {0.5, 16383.5, 16384.0, 16384.75, 19999.5}) EXPECT_EQ(sample(line, {}, {x, 1, 1}), x - 0.375);
  EXPECT_NEAR(double(read_voxel(apply_operation(*engine, {line}, {}, GradientLength{}), {19000, 0, 0}, 0)[0]),
              std::hypot(1, 0.125), 1e-4);
  EXPECT_EQ(read_voxel(apply_operation(*engine, {line}, {}, Crop{line.layout.box()}), {19999, 0, 0}, 0)[0], 19999);
  EXPECT_NEAR(measure_level_set(*engine, {line}, 18000.125).volume, 18000.5 * 4, 0.5);

  const Layer layer{.volume = line, .window = {0, 20000}};
  const RenderRequest along{{{layer}}, {90, 0, 2, {}, true}, {.mode = RenderMode::Mip}, {}, {1, 1}};
  EXPECT_GE(picture(along)[0].x, 254);
}

TEST_P(Large, ADamagedChunkFailsASliceAndIsLeftOutOfAPreviewUntilItCanBeRead) {
  const Layer layer{.volume = as_pyramid(pattern({128, 128, 64}), {}), .window = {-255, 255}};
  SliceRequest request{{{layer}, {Filter::Point}}, {{64, 64, 10.5}, {1, 0, 0}, {0, 1, 0}}, {}, {128, 128}};
  const auto whole = picture(request);
  limit_memory(1 << 20);
  file_of(layer.volume).damaged = {{32, 32, 0}, {64, 64, 32}};
  EXPECT_THROW(picture(request), Error);

  request.preview = true;
  std::vector<std::uint32_t> pixels(whole.size());
  const Detail detail = draw_slice(*engine, request, {pixels.data()});
  EXPECT_EQ(detail.failure, "chunk 7 is damaged");
  ASSERT_EQ(detail.damaged.size(), 1);
  EXPECT_EQ(glm::dvec2(detail.damaged[0] * glm::dvec4(0, 0, 0, 1)), glm::dvec2(31.5));
  EXPECT_EQ(lit_pixels(picture(request)), 128 * 128 - 32 * 32);

  file_of(layer.volume).damaged = {};
  request.preview = false;
  EXPECT_EQ(picture(request), whole);
}

TEST_P(Large, APreviewOfASliceTakesTheStoredLevelOfItsPixelsAndACommandTheVoxels) {
  const Volume ramp = float_volume({128, 128, 64}, [](glm::ivec3 v) { return v.x + v.y + 40 * (v.x & 1); });
  const Layer layer{.volume = as_pyramid(ramp, {glm::ivec3(2), glm::ivec3(4)}), .window = {0, 255}};
  SliceRequest request{{{layer}, {Filter::Point}}, {{63.5, 63.5, 10.5}, {2, 0, 0}, {0, 2, 0}}, {}, {64, 64}};
  const auto voxels = picture(request);
  limit_memory(1 << 20);
  EXPECT_EQ(picture(request), voxels);

  const std::size_t read = voxels_read(layer.volume);
  request.preview = true;
  std::vector<std::uint32_t> pixels(voxels.size());
  EXPECT_EQ(draw_slice(*engine, request, {pixels.data()}).levels_text(), "level 1: 2 × 2 × 2 voxels are drawn as one");
  EXPECT_EQ(voxels_read(layer.volume), read);
  EXPECT_EQ(picture(request)[3].x, voxels[3].x + 21);
}

TEST_P(Large, KeepsTheLatestFramesThatFit) {
  const Volume series = pattern({128, 128, 64}, 12);
  limit_memory(9 << 19);  // four frames and a half
  const auto show = [&](int frame) {
    const glm::dvec3 point(5.5);
    EXPECT_EQ(sample_points(*engine, {series, frame}, {}, {&point, 1})[0], PatternSource::value(glm::ivec3(5), frame));
    return voxels_read(series) >> 20;
  };
  for (int frame = 0; frame < 12; ++frame) EXPECT_EQ(show(frame), frame + 1);
  for (int frame = 8; frame < 12; ++frame) EXPECT_EQ(show(frame), 12);
  EXPECT_EQ(show(7), 13);
}

TEST_P(Large, LabelsNeedNoRoomForASpline) {
  limit_memory(4 << 20);
  EXPECT_FALSE(
      is_paged(*engine, {{{.volume = pattern({100, 100, 100}), .style = LayerStyle::Labels}}, {Filter::Cubic}}));
}

TEST_P(Large, PagesGoWithTheirVolumes) {
  Volume volume = pattern({2048, 2048, 1025});
  sample(volume, {}, glm::dvec3(5.5));
  engine->drop_unused();
  EXPECT_GT(engine->residency().page_bytes(), 0);
  volume = {};
  engine->drop_unused();
  EXPECT_EQ(engine->residency().page_bytes(), 0);
}

TEST(Caches, KeepWhatIsStillBeingMade) {
  Cache<int, int> cache(2);
  cache.get(1, [&] {
    cache.drop_if([](int) { return true; });
    return std::make_shared<int>(7);
  });
  EXPECT_TRUE(cache.has(1));
}

TEST(Reduced, LongRowsComeOutAsTheirSingleVoxelsDo) {
  const Volume wide = pattern({3'000'001, 3, 1});
  for (const Reduction& reduction :
       {Reduction{wide.layout.box(), {1000, 2, 1}, false}, Reduction{wide.layout.box(), {1000, 2, 1}, true},
        Reduction{wide.layout.box(), {20000, 2, 1}, true}}) {
    const Volume level = reduced(wide, reduction);
    const Volume whole = in_memory(level);
    for (std::size_t i = 0; i < voxel_count(level.layout.dims); ++i) {
      const glm::ivec3 at = place_of(i, level.layout.dims);
      ASSERT_EQ(read_voxel(whole, at, 0), read_voxel(level, at, 0));
    }
  }
}

TEST(Reduced, HoldsMeansOfFiniteValuesOrPicksAtTheirPlaces) {
  Volume ramp = float_volume({11, 7, 9}, [](glm::ivec3 v) { return v.x + 20 * v.y + 400 * v.z; });
  ramp.geometry = skewed_geometry();
  for (const bool picks : {false, true}) {
    const Volume level = in_memory(reduced(ramp, {{{2, 1, 0}, {11, 7, 9}}, {2, 3, 4}, picks}));
    EXPECT_EQ(level.layout.dims, glm::ivec3(5, 2, 3));
    const glm::dvec3 place =
        glm::inverse(ramp.geometry.world_from_voxel) * level.geometry.world_from_voxel * glm::dvec4(3, 1, 1, 1);
    EXPECT_NEAR(double(read_voxel(level, {3, 1, 1}, 0)[0]), glm::dot(place, {1, 20, 400}), 1e-6);
    EXPECT_EQ(read_voxel(level, {4, 1, 2}, 0)[0], 10 + 20 * 5 + 400 * 8);  // cut short along x and z
  }
  const std::array<double, 6> values{1, NAN, HUGE_VAL, NAN, 2, 3};
  const Volume holes =
      reduced(float_volume({6, 1, 1}, [&](glm::ivec3 v) { return values[v.x]; }), {{{}, {6, 1, 1}}, {2, 1, 1}});
  EXPECT_EQ(read_voxel(holes, {0, 0, 0}, 0)[0], 1);
  EXPECT_TRUE(std::isnan(read_voxel(holes, {1, 0, 0}, 0)[0]));
  EXPECT_EQ(read_voxel(holes, {2, 0, 0}, 0)[0], 2.5);
}

}  // namespace
}  // namespace voxloupe
