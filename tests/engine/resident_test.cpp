#include "core/engine/resident.hpp"

#include "core/engine/operations.hpp"
#include "core/volume/rows.hpp"
#include "tests/engine/fixture.hpp"

namespace voxloupe {
namespace {

const glm::ivec3 kDims(16, 2, 2);

double counting(glm::ivec3 v) { return 1000 * (v.z + 1) + 100 * (v.y + 1) + v.x; }

TEST_P(Backends, AVolumeReadsBackExactlyFromHostMemoryAndFromAPitchedDeviceBuffer) {
  const Volume host = float_volume(kDims, counting);
  constexpr std::size_t kRowPitch = 512;
  constexpr std::size_t kSlicePitch = 3 * kRowPitch;
  const Buffer device = engine->backend().allocate(2 * kSlicePitch);
  for (int row = 0; row < 4; ++row) {
    engine->backend().copy(device.get() + row / 2 * kSlicePitch + row % 2 * kRowPitch,
                           host.source->resident(0) + row * 64, 64);
  }
  Volume from_host = create_resident(*engine, host.layout);
  write_box(*engine, from_host, host.layout.box(), ScalarType::F32, packed(host.source->resident(0), kDims, 4));
  Volume from_device = create_resident(*engine, host.layout);
  write_box(*engine, from_device, host.layout.box(), ScalarType::F32, {device.get(), kRowPitch, kSlicePitch});

  const reference::Grid want(kDims, counting);
  for (const Volume& volume : {host, from_host, from_device}) {
    EXPECT_EQ(reference::Grid(volume).values, want.values);
    const reference::Grid fetched(kDims, [&](glm::ivec3 v) { return sample(volume, {}, glm::dvec3(v) + 0.5); });
    EXPECT_EQ(fetched.values, want.values);
    EXPECT_EQ(sample(volume, {}, {4, 1, 1}), 1653.5);
  }
}

TEST_P(Backends, PreparedDataFollowsAnUpdate) {
  const Volume zeros = float_volume({40, 40, 40}, [](glm::ivec3) { return 0; });
  Volume volume = create_resident(*engine, zeros.layout);
  write_box(*engine, volume, zeros.layout.box(), ScalarType::F32,
            packed(zeros.source->resident(0), zeros.layout.dims, 4));
  const auto lit = [&] {
    const Layer layer{.volume = volume, .transfer = {{{0.1, glm::vec3(1), 0}, {1, glm::vec3(1), 1}}}};
    return lit_pixels(picture(RenderRequest{.scene = {{layer}}, .size = {64, 64}}));
  };
  EXPECT_EQ(lit(), 0);
  EXPECT_EQ(sample(volume, {Filter::Cubic}, glm::dvec3(20.5)), 0);

  const std::vector<double> ones(27, 1.0);
  write_box(*engine, volume, {glm::ivec3(19), glm::ivec3(22)}, ScalarType::F64,
            packed(reinterpret_cast<const std::byte*>(ones.data()), glm::ivec3(3), 8));
  EXPECT_GT(lit(), 5);
  EXPECT_NEAR(sample(volume, {Filter::Cubic}, glm::dvec3(20.5)), 1, 1e-5);
}

TEST_P(Hardware, DropsWhatOtherWorkPreparedWhenMemoryRunsOut) {
  Engine tight(choose_backend({BackendChoice::Cuda, 7 << 19}).backend);  // room for three and a half volumes
  std::vector<Layer> layers(3);
  for (Layer& layer : layers) {
    layer.volume = float_volume({64, 64, 64}, counting);
    upload_scene(tight, {{layer}});
  }
  EXPECT_EQ(read_voxel(apply_operation(tight, layers[0], {}, BoxFilter{1}), {5, 5, 5}, 0)[0], counting({5, 5, 5}));
  EXPECT_FALSE(upload_scene(tight, {{{float_volume({64, 64, 256}, counting)}}}));
  EXPECT_THROW(apply_operation(tight, {float_volume({64, 64, 128}, counting)}, {}, BoxFilter{1}), OutOfMemory);
}

/// Counts how often its voxels are asked for.
class CountingSource final : public VoxelSource {
 public:
  void read(const Box& box, int /*frame*/, std::byte* out) const override {
    std::fill_n(out, voxel_count(box.size()), std::byte{7});
    ++reads;
  }
  mutable std::atomic<int> reads = 0;
};

TEST_P(Backends, ChangingTheSamplerNeverUploadsAgain) {
  const auto source = std::make_shared<CountingSource>();
  const Volume volume{.layout = {{4, 3, 1}, ScalarType::U8, 1}, .source = source};
  for (const Filter filter : {Filter::Point, Filter::Linear, Filter::Exact, Filter::Cubic}) {
    for (const Address mode : kCudaModes) {
      EXPECT_NEAR(sample(volume, {filter, all_axes(mode), Space::Normalized}, glm::dvec3(0.5)), 7, 1e-5);
    }
  }
  EXPECT_EQ(source->reads, 1);
}

}  // namespace
}  // namespace voxloupe
