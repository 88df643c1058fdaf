#include "viewer/pictures/painter.hpp"

#include <gtest/gtest.h>

#include <cstring>
#include <list>

#include "core/engine/render.hpp"
#include "viewer/pictures/level_loader.hpp"

namespace voxloupe {
namespace {

/// Stands for a file of one value, and counts the voxels that are read.
class CountingSource final : public VoxelSource {
 public:
  void read(const Box& box, int /*frame*/, std::byte* out) const override {
    std::memset(out, 200, voxel_count(box.size()));
    voxels += voxel_count(box.size());
  }

  mutable std::atomic<std::size_t> voxels = 0;
};

Layer file_layer(glm::ivec3 dims) {
  return {.volume = {.layout = {dims}, .source = std::make_shared<CountingSource>()}, .window = {0, 255}};
}

/// How many times over the layer's file has been read.
double readings_of(const Layer& layer) {
  const auto& source = dynamic_cast<const CountingSource&>(*layer.volume.source);
  return double(source.voxels) / double(voxel_count(layer.volume.layout.dims));
}

/// Drives painters as the window does.
struct PainterTest : testing::Test {
  static constexpr std::size_t kMemory = 8 << 20;

  struct Pane {
    Painter painter;
    Painter::Frame frame;
    int drafts = 0;

    Pane(Executor& executor, const std::shared_ptr<Engine>& engine) : painter(executor, engine) {}

    void take() {
      std::optional<Painter::Frame> taken = painter.take();
      if (!taken || taken->size.x == 0) return;
      drafts += int(!taken->plan.awaited.empty());
      frame = std::move(*taken);
    }
  };

  std::shared_ptr<Engine> engine =
      std::make_shared<Engine>(choose_backend({BackendChoice::Auto, kMemory, kMemory}).backend);
  Executor executor;
  LevelLoader levels{executor};
  std::list<Pane> panes;

  /// Returns whether all panes have their last frames.
  bool advance() {
    std::vector<LevelLoader::Picture> pictures;
    for (Pane& pane : panes) {
      if (pane.painter.is_done()) pane.take();
      if (pane.painter.is_due()) pane.painter.start();
      pictures.push_back({pane.painter.request(), pane.frame.plan});
    }
    if (levels.update(engine, pictures)) {
      for (Pane& pane : panes) pane.painter.replan();
    }
    return std::ranges::all_of(
        panes, [&](const Pane& pane) { return pane.painter.is_finished() && !levels.is_coming(pane.frame.plan); });
  }
};

TEST_F(PainterTest, TheLastFrameIsThePictureOfTheLastRequest) {
  RenderRequest request{{{file_layer({9, 8, 7})}}, {}, {.mode = RenderMode::Mip, .jitter = true}, {}, {40, 30}};
  Pane& pane = panes.emplace_back(executor, engine);
  for (int turn = 0; turn < 50; ++turn) {
    request.camera.azimuth = turn;
    pane.painter.want(request);
    advance();
  }
  while (!advance()) std::this_thread::yield();
  std::vector<std::uint32_t> expected(pane.frame.pixels.size());
  render(*engine, request, {expected.data()});
  EXPECT_EQ(pane.frame.size, request.size);
  EXPECT_EQ(pane.frame.pixels, expected);
}

TEST_F(PainterTest, TwoLargeVolumesSideBySideAreEachReadOnce) {
  const std::vector<Layer> layers{file_layer({512, 512, 300}), file_layer({512, 512, 280})};
  std::vector<RenderRequest> sides;
  for (const std::size_t other : {1, 0}) {
    RenderRequest& side = sides.emplace_back(RenderRequest{{layers}, {}, {RenderMode::Mip}, {}, {24, 24}});
    side.scene.layers[other].visible = false;
    side.scene.beside = {other};
    panes.emplace_back(executor, engine);
  }
  for (int turn = 0; turn < 4; ++turn) {
    auto side = sides.begin();
    for (Pane& pane : panes) {
      side->camera.azimuth = turn;
      pane.painter.want(*side++);
    }
    while (!advance() && readings_of(layers[0]) < 3) std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
  for (const Layer& layer : layers) EXPECT_NEAR(readings_of(layer), 1.05, 0.05);
  for (const Pane& pane : panes) {
    EXPECT_GT(pane.drafts, 0);
    EXPECT_TRUE(pane.frame.plan.reduced && pane.frame.plan.awaited.empty());
  }
}

TEST_F(PainterTest, AFrameNeverReadsALevelThatHasBeenLost) {
  const Layer layer = file_layer({512, 512, 300});
  const RenderRequest request{{{layer}}, {}, {RenderMode::Mip}, {}, {24, 24}};
  prepare_render(*engine, request);
  const PicturePlan plan = plan_picture(*engine, request);
  ASSERT_TRUE(plan.awaited.empty());
  prepare_render(*engine, {{{file_layer({512, 512, 280})}}, {}, {RenderMode::Mip}, {}, {24, 24}});

  std::vector<std::uint32_t> pixels(voxel_count({request.size, 1}));
  render(*engine, std::get<RenderRequest>(as_planned(request, plan)), {pixels.data()});
  EXPECT_LT(readings_of(layer), 1.1);
  EXPECT_FALSE(plan_picture(*engine, request).awaited.empty());
}

}  // namespace
}  // namespace voxloupe
