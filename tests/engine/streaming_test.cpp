// 3D pictures of volumes that are drawn from bricks.
#include "core/engine/atlas_layout.hpp"
#include "core/engine/preview_loading.hpp"
#include "core/engine/scene_bricks.hpp"
#include "tests/engine/large_fixture.hpp"
#include "tests/engine/random_scene.hpp"

namespace voxloupe {
namespace {

constexpr double kSeamless = 38;  // decibels

class Streaming : public Large {
 protected:
  /// A soft ball, off the middle of a box whose sides no factor divides.
  static Volume ball() {
    static const Volume kBall = float_volume({127, 113, 101}, [](glm::ivec3 v) {
      return 1 / (1 + std::exp((glm::length(glm::dvec3(v) - glm::dvec3(80, 41, 58)) - 22) / 3));
    });
    Volume volume = kBall;
    volume.geometry = skewed_geometry();
    return volume;
  }

  static RenderRequest ball_picture(const Volume& volume, RenderMode mode, int size) {
    const Layer layer{.volume = volume, .transfer = {{{0.1, glm::vec3(1), 0}, {1, glm::vec3(1), 0.02F}}}, .level = 0.5};
    return {.scene = {{layer}}, .camera = {.distance = 1}, .style = {.mode = mode}, .size = {size, size}};
  }

  /// Cells with a grain that only the voxels themselves show.
  Volume cells(const VoxelLayout& layout) {
    return as_file(make_volume(layout, [&](glm::ivec3 v, int channel) {
      const glm::dvec3 waves = glm::sin(glm::dvec3(v + 7 * channel) / glm::dvec3(5, 6, 7));
      return 120 + 100 * waves.x * waves.y * waves.z + uniform(-12, 12);
    }));
  }

  static Layer cell_layer(const Volume& volume) {
    return {.volume = volume,
            .window = {100, 230},
            .transfer = {{{140, {1, 0.3F, 0.1F}, 0}, {220, {0.6F, 1, 1}, 0.2F}}},
            .level = 170};
  }

  /// Its pixels are smaller than the voxels all the way through. A GPU's weights may make a ray that grazes a surface
  /// miss it, and in a small picture one such pixel would count for more than a seam.
  static RenderRequest close_up(std::vector<Layer> layers, RenderMode mode, Filter filter) {
    const glm::ivec2 size = glm::ivec2(48, 40) * (GetParam() == BackendChoice::Cuda ? 5 : 1);
    return {{std::move(layers), {filter}}, {25, 20, 0.13, {}, true}, {.mode = mode}, {}, size};
  }

  Detail detail_of(const RenderRequest& request) const {
    std::vector<std::uint32_t> pixels(voxel_count({request.size, 1}));
    return render(*engine, request, {pixels.data()});
  }

  /// Draws a preview as the window does, until it lacks nothing that can be read.
  Detail settle(const RenderRequest& request, bool retries = false) const {
    Detail detail;
    for (int frame = 0; frame < 2000; ++frame) {
      load_bricks(*engine, request, retries, {});
      prepare_render(*engine, request);
      detail = detail_of(request);
      if (detail.settled) break;
    }
    return detail;
  }

  void expect_the_same_in_a_quarter(const RenderRequest& request, std::size_t bytes) {
    limit_memory(0);
    const auto whole = picture(request);
    EXPECT_GT(lit_pixels(whole), whole.size() / 5) << describe(request);
    limit_memory(bytes / 4);
    EXPECT_GT(psnr(picture(request), whole), kSeamless) << describe(request);
    const Detail detail = detail_of(request);
    EXPECT_TRUE(detail.streamed && detail.levels_text().empty()) << describe(request) << detail.levels_text();
  }
};

INSTANTIATE_TEST_SUITE_P(Each, Streaming, testing::Values(BackendChoice::Cpu, BackendChoice::Cuda),
                         [](const auto& choice) { return std::string(name_of(choice.param)); });

TEST_P(Streaming, ACloseUpInAQuarterOfTheMemoryIsTheSameForEveryFilter) {
  const Layer layer = cell_layer(cells({{200, 190, 180}, ScalarType::U16}));
  for (const Filter filter : {Filter::Point, Filter::Linear, Filter::Exact, Filter::Cubic}) {
    for (const RenderMode mode : {RenderMode::Dvr, RenderMode::Mip, RenderMode::Iso}) {
      // The spline's floats take four times as much again.
      const std::size_t bytes = layer.volume.layout.frame_bytes() * (filter == Filter::Cubic ? 5 : 1);
      expect_the_same_in_a_quarter(close_up({layer}, mode, filter), bytes);
    }
  }
}

TEST_P(Streaming, ACloseUpInAQuarterOfTheMemoryIsTheSameForLabelsAndChannels) {
  const glm::ivec3 dims(200, 190, 180);
  const Volume both = cells({dims, ScalarType::U8, 2});
  Layer first = cell_layer(both);
  Layer second = first;
  first.channels = {ChannelMode::Single, 0};
  second.channels = {ChannelMode::Single, 1};
  second.blend = Blend::Add;
  const Layer labels{.volume = as_file(make_volume({dims, ScalarType::U16},
                                                   [](glm::ivec3 v, int) {
                                                     const glm::ivec3 cell = v / 23;
                                                     const bool inside = glm::length(glm::dvec3(v % 23 - 11)) < 7;
                                                     return inside ? 1 + cell.x + 9 * cell.y + 81 * cell.z : 0;
                                                   })),
                     .style = LayerStyle::Labels};
  const std::size_t bytes = both.layout.frame_bytes();
  for (const RenderMode mode : {RenderMode::Dvr, RenderMode::Mip}) {
    expect_the_same_in_a_quarter(close_up({labels}, mode, Filter::Linear), bytes);
    expect_the_same_in_a_quarter(close_up({first, second}, mode, Filter::Linear), bytes);
    expect_the_same_in_a_quarter(close_up({first, labels}, mode, Filter::Linear), 2 * bytes);
  }
}

TEST_P(Streaming, APyramidThatFitsIsTheSameInLargeBricks) {
  if (GetParam() == BackendChoice::Cpu) GTEST_SKIP() << "only a GPU has large bricks";
  const Volume balls = make_volume({{701, 450, 433}, ScalarType::U16}, [](glm::ivec3 v, int) {
    return std::max(0.0, 230 - 4 * glm::length(glm::dvec3(v % 97 - 48)));
  });
  const Volume pyramid = as_pyramid(balls, {glm::ivec3(4)});
  for (const RenderMode mode : {RenderMode::Dvr, RenderMode::Mip, RenderMode::Iso}) {
    RenderRequest request{{{cell_layer(balls)}}, {25, 20, 1}, {.mode = mode}, {}, {1000, 800}};
    const auto whole = picture(request);
    EXPECT_GT(lit_pixels(whole), whole.size() / 10);
    request.scene.layers[0].volume = pyramid;
    EXPECT_GT(psnr(picture(request), whole), kSeamless) << describe(request);
    EXPECT_TRUE(detail_of(request).streamed);
  }
}

TEST_P(Streaming, ShadowsJitterThePlaneAndPlainMarchingFollowTheBricks) {
  const Layer layer = cell_layer(cells({{200, 190, 180}, ScalarType::U16}));
  for (const RenderStyle& style : {RenderStyle{.shadows = true}, RenderStyle{.jitter = true},
                                   RenderStyle{.show_plane = true}, RenderStyle{.marching = Marching::Plain}}) {
    RenderRequest request = close_up({layer}, RenderMode::Dvr, Filter::Linear);
    request.style = style;
    request.plane = {{100, 95, 150}, {1, 0, 0.2}, {0, 1, 0}};
    request.size = {36, 32};
    // Shadows come from outside the close-up.
    expect_the_same_in_a_quarter(request, layer.volume.layout.frame_bytes() * (style.shadows ? 3 : 1));
  }
}

TEST_P(Streaming, APictureOneOfWhoseRowsNeedsMoreThanFitsIsDrawnInParts) {
  const Layer layer = cell_layer(cells({{3000, 70, 30}, ScalarType::U16}));
  for (const RenderStyle& style : {RenderStyle{.mode = RenderMode::Mip, .show_plane = true}, {.jitter = true}}) {
    const SlicePlane plane{{1500, 35, 15}, {1, 0, 0}, {0, 0, 1}};
    expect_the_same_in_a_quarter({{{layer}}, {0, 0, 0.002, {}, true}, style, plane, {3600, 4}}, 12 << 20);
  }
}

TEST_P(Streaming, LevelsLieWhereTheVolumeDoesAndAreAsOpaque) {
  // Stored levels need not halve, nor be the same along each axis.
  for (const Volume& volume : {as_file(ball()), as_pyramid(ball(), {{3, 2, 1}, {6, 5, 4}})}) {
    for (const RenderMode mode : {RenderMode::Dvr, RenderMode::Mip, RenderMode::Iso}) {
      RenderRequest request = ball_picture(volume, mode, 64);
      request.pixel_size = 0.4;  // as if the pixels were larger
      limit_memory(0);
      const auto whole = picture(request);
      EXPECT_FALSE(detail_of(request).streamed);
      limit_memory(4 << 20);
      const auto level = picture(request);
      EXPECT_GT(detail_of(request).finest.index, 0);
      EXPECT_LT(glm::distance(centroid(level, 64), centroid(whole, 64)), 0.12) << name_of(mode);
      EXPECT_GT(psnr(level, whole), mode == RenderMode::Iso ? 22 : 33) << name_of(mode);
    }
  }
}

TEST_P(Streaming, ARayThatFollowsLinksChangesLevelsWhereThePlainMarchDoes) {
  const Volume rod = float_volume({40, 2000, 40}, [](glm::ivec3 v) { return v.y / 2000.0; });
  RenderRequest request = ball_picture(as_pyramid(rod, {glm::ivec3(2), glm::ivec3(4)}), RenderMode::Dvr, 16);
  request.pixel_size = 8;
  request.scene.layers[0].transfer = {{{0, {1, 0, 0}, 0.001F}, {1, {0, 1, 0}, 0.001F}}};
  request.camera = {0, 0, 0.52};
  limit_memory(8 << 20);
  const Detail linked = detail_of(request);
  const auto marched = picture(request);
  request.style.marching = Marching::Plain;
  EXPECT_TRUE(linked.finest.index == 0 && linked.coarsest.index >= 2) << linked.levels_text();
  EXPECT_EQ(linked.levels_text(), detail_of(request).levels_text());
  EXPECT_GT(psnr(marched, picture(request)), kSeamless);
}

TEST_P(Streaming, SamplesShareNormalsInBricksTooWhereTheRoughnessIsHidden) {
  const Volume stone = as_file(float_volume(glm::ivec3(200), [&](glm::ivec3 v) {
    const double depth = 90 - glm::length(glm::dvec3(v) - 99.5);
    return depth > 8 ? uniform(0.3, 1) : std::clamp(depth / 8, 0.0, 1.0);
  }));
  RenderRequest request =
      close_up({{.volume = stone, .transfer = {{{0.1, glm::vec3(1), 0}, {0.9, glm::vec3(1), 0.8F}}}}}, RenderMode::Dvr,
               Filter::Linear);
  request.camera.distance = 0.2;
  const auto run_weight = [&](std::size_t bytes) {
    limit_memory(bytes);
    EXPECT_EQ(detail_of(request).streamed, bytes > 0);
    const MemoryPlan plan(*engine, resident_layers(request.scene), Filter::Linear, request.size);
    float weight = 0;
    SceneBricks(*engine, request, plan).draw({true, false}, [&](FrameResources& bound) {
      weight = prepare_scene(bound, request, place_viewpoint(request)).march.qualities[0].run_weight;
    });
    return weight;
  };
  EXPECT_GE(run_weight(0), 0.015F);
  EXPECT_GE(run_weight(stone.layout.frame_bytes()), 0.015F);
}

TEST(AtlasLayout, HasLargeBricksOnlyWhereAllOfThemFit) {
  const Volume volume{.layout = {{1024, 512, 512}, ScalarType::U16}};
  const auto slot = [&](bool tries, std::size_t megabytes) {
    return atlas_layout(volume, {.apron = 2, .tries_large_bricks = tries, .bytes = megabytes << 20}).slot.dims;
  };
  // With their coarser levels, its 16 bricks of 256^3 want 1.6 GiB, and its 128 bricks of 128^3 want 1.2 GiB.
  EXPECT_EQ(slot(true, 2048), glm::ivec3(264));
  EXPECT_EQ(slot(true, 1536), glm::ivec3(136));
  EXPECT_EQ(slot(true, 1024), glm::ivec3(64));
  EXPECT_EQ(slot(false, 4096), glm::ivec3(64));
}

TEST(AtlasLayout, LargeBricksDivideAnyVolumeEquallyAndAllHaveSlots) {
  for (const VoxelLayout& voxels :
       {VoxelLayout{{840, 1024, 716}, ScalarType::U16}, VoxelLayout{{2049, 2047, 97}, ScalarType::U8},
        VoxelLayout{{9000, 9000, 1}, ScalarType::F32}, VoxelLayout{{300, 300, 1500}, ScalarType::F32, 4}}) {
    const AtlasKey key{.apron = 2, .tries_large_bricks = true, .bytes = std::size_t{32} << 30};
    const AtlasLayout layout = atlas_layout(Volume{.layout = voxels}, key);
    const glm::ivec3 interior = layout.slot.dims - 2 * key.apron;
    const glm::ivec3 bricks = (voxels.dims - 1) / interior + 1;
    EXPECT_GT(greatest(layout.slot.dims), 64);
    EXPECT_LE(layout.slot.frame_bytes(), 40 << 20);
    EXPECT_TRUE(glm::all(glm::lessThan(bricks * (interior - 8), voxels.dims)));
    EXPECT_GT(layout.slot_count(), voxel_count(bricks) * 3 / 2);
    EXPECT_LE(greatest(layout.counts * layout.slot.dims), 4096);
  }
}

TEST_P(Streaming, ADistantPyramidIsDrawnWithoutReadingItsFinestLevel) {
  const Volume pyramid = as_pyramid(ball(), {glm::ivec3(2), glm::ivec3(4)});
  limit_memory(4 << 20);
  RenderRequest request = ball_picture(pyramid, RenderMode::Dvr, 48);
  request.camera.distance = 3;
  EXPECT_GT(lit_pixels(picture(request)), 20);
  EXPECT_EQ(voxels_read(pyramid), 0);
}

TEST_P(Streaming, APreviewNeverWaitsAndComesToThePictureThatDoes) {
  const Volume pyramid = as_pyramid(ball(), {glm::ivec3(2), glm::ivec3(4)});
  RenderRequest request = ball_picture(pyramid, RenderMode::Iso, 200);
  request.camera.distance = 0.6;
  request.style.crop_low = {0.5, 0.2, 0.5};
  limit_memory(5 << 20);
  const auto complete = picture(request);
  const std::size_t read = voxels_read(pyramid);
  ASSERT_GT(read, 0);

  limit_memory(5 << 20);
  request.preview = true;
  prepare_render(*engine, request);
  const Detail first = detail_of(request);
  EXPECT_TRUE(!first.settled && first.missing_bricks > 0 && first.finest.index >= 2);
  EXPECT_GT(lit_pixels(picture(request)), 0.9 * lit_pixels(complete));
  EXPECT_EQ(voxels_read(pyramid), read);
  const Detail last = settle(request);
  EXPECT_TRUE(last.settled && !last.short_of_memory);
  EXPECT_GT(psnr(picture(request), complete), 50);
}

TEST_P(Streaming, APreviewThatNeedsTooMuchComesToRestCoarserAndIsFinerAgainInACloseUp) {
  const Layer layer = cell_layer(cells({{200, 190, 180}, ScalarType::U16}));
  RenderRequest request{{{layer}}, {25, 20, 1, {}, true}, {RenderMode::Mip}, {}, {320, 320}};
  request.preview = true;
  limit_memory(6 << 20);
  const Detail whole = settle(request);
  EXPECT_TRUE(whole.settled && whole.short_of_memory && whole.coarsest.index > 0);

  request.camera.distance = 0.02;
  request.size = {32, 32};
  const Detail close = settle(request);
  EXPECT_TRUE(close.settled);
  EXPECT_EQ(close.levels_text(), "");
}

TEST_P(Streaming, ADamagedChunkFailsACommandAndIsMarkedInAPreviewUntilItCanBeRead) {
  const Volume pyramid = as_pyramid(ball(), {glm::ivec3(2), glm::ivec3(4)});
  RenderRequest request = ball_picture(pyramid, RenderMode::Mip, 200);
  request.camera.distance = 0.5;
  request.style.crop_low = {0.5, 0.2, 0.4};
  file_of(pyramid).damaged = {{64, 32, 32}, {96, 64, 64}};
  limit_memory(5 << 20);
  EXPECT_THROW(picture(request), Error);

  request.preview = true;
  const Detail damaged = settle(request);
  EXPECT_TRUE(damaged.settled);
  EXPECT_EQ(damaged.failure, "chunk 7 is damaged");
  EXPECT_FALSE(damaged.damaged.empty());

  file_of(pyramid).damaged = {};
  EXPECT_NE(settle(request).failure, "");
  for (int frame = 0; frame < 100 && !settle(request, true).failure.empty();) ++frame;
  EXPECT_EQ(settle(request).failure, "");
}

TEST_P(Streaming, StreamsWhenTheMemoryIsGoneAfterAll) {
  const RenderRequest request = ball_picture(as_file(ball()), RenderMode::Mip, 160);
  limit_memory(8 << 20);
  ASSERT_FALSE(is_paged(*engine, request.scene));
  const Buffer taken = engine->backend().allocate(6 << 20);
  EXPECT_GT(lit_pixels(picture(request)), 1000);
  EXPECT_TRUE(detail_of(request).streamed);
}

TEST_P(Streaming, ADraftOfAPlainFileReadsLittle) {
  RenderRequest request{{{{.volume = pattern({2048, 2048, 1025}), .window = {0, 255}}}}, {}, {RenderMode::Mip}};
  request.size = {32, 32};
  request.preview = true;
  limit_memory(64 << 20);
  prepare_render(*engine, request);
  EXPECT_GT(lit_pixels(picture(request)), 100);
  EXPECT_LT(voxels_read(request.scene.layers[0].volume), voxel_count({2048, 2048, 1025}) / 100);
}

TEST_P(Streaming, SamplingAnOverlayLeavesTheBricksWhereTheyAre) {
  const Layer base{.volume = pattern({256, 256, 256}), .window = {0, 255}};
  const Layer overlay{.volume = pattern({128, 128, 128}), .window = {0, 255}};
  const RenderRequest request{{{base, overlay}}, {}, {RenderMode::Mip}, {}, {16, 16}};
  limit_memory(3 << 20);
  const auto first = picture(request);
  const std::size_t read = voxels_read(base.volume);
  EXPECT_EQ(sample(overlay.volume, {}, glm::dvec3(5.5)), PatternSource::value(glm::ivec3(5), 0));
  EXPECT_EQ(picture(request), first);
  EXPECT_EQ(voxels_read(base.volume), read);
}

TEST_P(Streaming, AFlatVolumeIsReadAboutOnce) {
  RenderRequest request{{{{.volume = pattern({3000, 3000, 1}), .window = {0, 255}}}}, {20, 60}, {RenderMode::Mip}};
  request.size = {100, 100};
  limit_memory(5 << 19);
  EXPECT_GT(lit_pixels(picture(request)), 1000);
  EXPECT_LT(voxels_read(request.scene.layers[0].volume), 4 * 3000 * 3000);
}

}  // namespace
}  // namespace voxloupe
