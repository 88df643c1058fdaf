#include "viewer/pictures/painter.hpp"

#include <gtest/gtest.h>

#include <cstring>
#include <list>

#include "core/engine/render.hpp"
#include "viewer/pictures/voxel_loader.hpp"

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
      drafts += int(!taken->detail.settled);
      frame = std::move(*taken);
    }
  };

  std::shared_ptr<Engine> engine =
      std::make_shared<Engine>(choose_backend({BackendChoice::Auto, kMemory, kMemory}).backend);
  Executor executor;
  VoxelLoader loader{executor};
  std::list<Pane> panes;

  /// Returns whether all panes have their last frames.
  bool advance() {
    std::vector<VoxelLoader::Picture> pictures;
    for (Pane& pane : panes) {
      if (pane.painter.is_done()) pane.take();
      if (pane.painter.is_due()) pane.painter.start();
      pictures.push_back({pane.painter.request(), pane.frame.plan, pane.frame.detail});
    }
    if (loader.update(engine, pictures)) {
      for (Pane& pane : panes) pane.painter.replan();
    }
    return std::ranges::all_of(panes, [&](const Pane& pane) {
      return pane.painter.is_finished() && !loader.is_coming(pane.frame.plan, pane.frame.detail);
    });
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

TEST_F(PainterTest, TwoLargeVolumesSideBySideComeToRestAndStayThere) {
  const std::vector<Layer> layers{file_layer({512, 512, 300}), file_layer({512, 512, 280})};
  std::vector<RenderRequest> sides;
  for (const std::size_t other : {1, 0}) {
    RenderRequest& side = sides.emplace_back(RenderRequest{{layers}, {}, {RenderMode::Mip}, {}, {100, 100}});
    side.scene.layers[other].visible = false;
    side.scene.beside = {other};
    panes.emplace_back(executor, engine);
  }
  for (int turn = 0; turn < 8; ++turn) {
    auto side = sides.begin();
    for (Pane& pane : panes) {
      side->camera.azimuth = turn;
      pane.painter.want(*side++);
    }
    while (!advance() && readings_of(layers[0]) < 9) std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
  // Each level that is worked out reads the file once, and its aprons again.
  for (const Layer& layer : layers) EXPECT_LT(readings_of(layer), 5);
  for (const Pane& pane : panes) {
    EXPECT_GT(pane.drafts, 0);
    EXPECT_TRUE(pane.frame.detail.streamed && pane.frame.detail.settled);
  }
}

TEST_F(PainterTest, AFrameReadsNoMoreThanADraft) {
  const Layer layer = file_layer({1024, 1024, 300});
  Pane& pane = panes.emplace_back(executor, engine);
  pane.painter.want(RenderRequest{{{layer}}, {}, {RenderMode::Mip}, {}, {24, 24}});
  pane.painter.start();
  while (!pane.painter.is_done()) std::this_thread::yield();
  pane.take();
  EXPECT_GT(std::ranges::count(pane.frame.pixels, 0xffc8c8c8), 50);
  EXPECT_LT(readings_of(layer), 0.02);
  EXPECT_TRUE(loader.caption(pane.frame.plan, pane.frame.detail).starts_with("Loading "));
}

}  // namespace
}  // namespace voxloupe
