#include <numeric>

#include "tests/engine/fixture.hpp"
#include "voxloupe/voxloupe.hpp"

namespace voxloupe {
namespace {

TEST_P(Backends, TheLibraryReplacesAndReadsBackBoxes) {
  for (const int channels : {1, 2, 3, 4}) {
    std::vector<std::int16_t> voxels(6 * 5 * 4 * channels);
    std::iota(voxels.begin(), voxels.end(), std::int16_t{-100});
    Texture3D texture(Device(GetParam()), {6, 5, 4}, ScalarType::I16, channels, voxels.data());
    const auto at = [&](int x, int y, int z) { return voxels.begin() + ((z * 5 + y) * 6 + x) * channels; };

    // A box of 2 x 1 x 2 from the device's memory, whose slices are not a whole number of rows apart.
    const std::vector<std::int16_t> patch(64, -32768);
    const Buffer device = engine->backend().allocate(128);
    engine->backend().copy(device.get(), patch.data(), 128);
    texture.write({3, 2, 1}, {2, 1, 2}, device.get(), {32, 80});
    for (const int z : {1, 2}) std::fill(at(3, 2, z), at(5, 2, z), -32768);

    std::vector<std::int16_t> whole(voxels.size());
    texture.read({}, {6, 5, 4}, whole.data());
    EXPECT_EQ(whole, voxels);
    texture.read({2, 2, 2}, {2, 2, 1}, device.get(), {64});
    std::vector<std::int16_t> rows(64);
    engine->backend().copy(rows.data(), device.get(), 128);
    EXPECT_TRUE(std::equal(at(2, 2, 2), at(4, 2, 2), rows.begin()));
    EXPECT_TRUE(std::equal(at(2, 3, 2), at(4, 3, 2), rows.begin() + 32));

    EXPECT_EQ(texture.sample({Filter::Point}, std::vector<Float3>{{3.5, 2.5, 1.5}}),
              std::vector<float>(channels, -32768));
    EXPECT_EQ(texture.slice({Filter::Exact}, {3, 2.5, 2.5}, {1, 0, 0}, {0, 1, 0}, 6, 5),
              std::vector<float>(at(0, 0, 2), at(0, 0, 3)));
  }
}

TEST_P(Backends, TheLibraryRefusesWhatDoesNotFit) {
  const Device device(GetParam());
  std::array<float, 8> voxels{};
  EXPECT_THROW(Texture3D(device, {2, 0, 2}, ScalarType::F32, 1, voxels.data()), Error);
  EXPECT_THROW(Texture3D(device, {1, 1, 1}, ScalarType::F32, 5, voxels.data()), Error);
  Texture3D texture(device, {2, 2, 2}, ScalarType::F32, 1, voxels.data());
  EXPECT_THROW(texture.write({1, 0, 0}, {2, 1, 1}, voxels.data()), Error);
  EXPECT_THROW(texture.write({}, {2, 2, 1}, voxels.data(), {2}), Error);
  EXPECT_THROW(texture.read({-1, 0, 0}, {1, 1, 1}, voxels.data()), Error);
  EXPECT_THROW(texture.read({}, {1, 1, 1}, nullptr), Error);
}

}  // namespace
}  // namespace voxloupe
