#include "core/engine/operations.hpp"

#include <numbers>

#include "core/engine/level_set.hpp"
#include "tests/engine/fixture.hpp"

namespace voxloupe {
namespace {

using reference::Grid;
using std::numbers::pi;

void expect_near(const Grid& got, const Grid& want, double tolerance) {
  ASSERT_EQ(got.dims, want.dims);
  for (std::size_t i = 0; i < want.values.size(); ++i) {
    if (std::isnan(want.values[i]) && std::isnan(got.values[i])) continue;
    ASSERT_NEAR(got.values[i], want.values[i], tolerance) << "at " << i;
  }
}

/// In one sum over the whole cube, not axis by axis.
Grid weighted_mean(const Grid& grid, int radius, const std::function<double(glm::dvec3)>& weight) {
  const Grid kernel(glm::ivec3(2 * radius + 1), [&](glm::ivec3 k) { return weight(k - radius); });
  return {grid.dims, [&](glm::ivec3 v) {
            glm::dvec2 sum(0);
            for (int i = 0, edge = kernel.dims.x; i < edge * edge * edge; ++i) {
              sum += kernel.values[i] *
                     glm::dvec2(grid.at(v + glm::ivec3(i % edge, i / edge % edge, i / edge / edge) - radius), 1);
            }
            return sum.x / sum.y;
          }};
}

TEST_P(Backends, OperationsMatchTheReferenceInEveryAddressMode) {
  for (const VoxelLayout& layout : {VoxelLayout{{11, 3, 9}, ScalarType::F32, 1}, {{4, 17, 6}, ScalarType::I8, 3}}) {
    Layer layer{noise(layout)};
    layer.volume.geometry = skewed_geometry();
    layer.volume.scale = {0.5, 10};
    const glm::dmat3 voxel_from_world = glm::inverse(glm::dmat3(layer.volume.geometry.world_from_voxel));
    const int channel = layout.channels - 1;
    Grid grid(layer.volume, channel);
    for (const Address mode : kCudaModes) {
      SCOPED_TRACE(name_of(mode));
      grid.address = all_axes(mode);
      grid.border = -7.25;
      const auto after = [&](const Operation& operation) {
        const Volume result = apply_operation(*engine, layer, {.address = grid.address, .border = -7.25}, operation);
        EXPECT_EQ(result.geometry, layer.volume.geometry);
        return Grid(result, channel);
      };
      expect_near(after(BoxFilter{2}), weighted_mean(grid, 2, [](glm::dvec3) { return 1; }), 2e-5);
      expect_near(after(Gaussian{1.25}),
                  weighted_mean(grid, 5, [](glm::dvec3 k) { return std::exp(-glm::dot(k, k) / (2 * 1.25 * 1.25)); }),
                  2e-5);
      expect_near(after(GradientLength{}),
                  {grid.dims,
                   [&](glm::ivec3 v) {
                     const auto slope = [&](glm::ivec3 step) { return (grid.at(v + step) - grid.at(v - step)) / 2; };
                     return glm::length(glm::transpose(voxel_from_world) *
                                        glm::dvec3(slope({1, 0, 0}), slope({0, 1, 0}), slope({0, 0, 1})));
                   }},
                  1e-4);
      expect_near(after(Materials{{30, -20, 10}}),
                  {grid.dims,
                   [&](glm::ivec3 v) { return int(grid.at(v) < 30) + int(grid.at(v) < -20) + int(grid.at(v) < 10); }},
                  0);

      Layer other{noise({{5, 4, 7}, ScalarType::U8, 1})};
      other.volume.geometry.world_from_voxel = {{0, 2, 0, 0}, {-3, 0, 0, 0}, {0, 0, 2, 0}, {-35, 252, 15, 1}};
      Grid taken(other.volume);
      taken.address = grid.address;
      const glm::dmat4 other_from_own =
          glm::inverse(other.volume.geometry.world_from_voxel) * layer.volume.geometry.world_from_voxel;
      expect_near(
          Grid(apply_operation(*engine, layer, {Filter::Exact, grid.address}, Subtract{other}), channel),
          {grid.dims,
           [&](glm::ivec3 v) { return grid.at(v) - taken.trilinear(transform_point(other_from_own, v) + 0.5); }},
          2e-3);
    }
    expect_near(Grid(apply_operation(*engine, layer, {}, Subtract{layer}), channel),
                {grid.dims, [](glm::ivec3) { return 0; }}, 0);
  }
}

TEST_P(Backends, AFilterCarriesANanNoFartherThanItsRadius) {
  const Layer layer{float_volume({21, 19, 10}, [](glm::ivec3 v) { return v == glm::ivec3(10, 9, 4) ? NAN : v.x; })};
  expect_near(Grid(apply_operation(*engine, layer, {}, BoxFilter{1})),
              weighted_mean(Grid(layer.volume), 1, [](glm::dvec3) { return 1; }), 1e-5);
}

TEST_P(Backends, CropKeepsTheTypeTheValuesAndThePlace) {
  const Box box{{1, 2, 0}, {6, 3, 4}};
  for (const ScalarType type : {ScalarType::I8, ScalarType::U16, ScalarType::F16, ScalarType::F32, ScalarType::I32}) {
    for (const int channels : {1, 2, 3}) {
      Layer layer{noise({{7, 5, 4}, type, channels})};
      layer.volume.geometry = skewed_geometry();
      layer.volume.scale = {2, 1};
      const Volume part = apply_operation(*engine, layer, {}, Crop{box});
      EXPECT_EQ(part.layout, (VoxelLayout{box.size(), type, channels}));
      const Grid whole(layer.volume, channels - 1);
      expect_near(Grid(part, channels - 1), {box.size(), [&](glm::ivec3 v) { return whole.at(v + box.begin); }}, 0);
      EXPECT_EQ(part.geometry.world_from_voxel[3], layer.volume.geometry.world_from_voxel * glm::dvec4(1, 2, 0, 1));
      EXPECT_THROW(apply_operation(*engine, layer, {}, Crop{{{0, 0, 0}, {8, 1, 1}}}), Error);
    }
  }
}

TEST_P(Backends, OperationsFollowTheChoiceOfChannels) {
  const Volume pairs = make_volume({{3, 3, 3}, ScalarType::I16, 2}, [](glm::ivec3 v, int c) { return v.x * (3 + c); });
  const Volume slope =
      apply_operation(*engine, {.volume = pairs, .channels = {ChannelMode::Magnitude}}, {}, GradientLength{});
  EXPECT_EQ(slope.layout.channels, 1);
  EXPECT_EQ(sample(slope, {}, glm::dvec3(1.5)), 5);
}

TEST_P(Backends, ASphereMeasuresWithinHalfAPercent) {
  for (const Geometry& geometry : {Geometry{}, skewed_geometry()}) {
    const glm::ivec3 dims = geometry == Geometry{} ? glm::ivec3(48, 45, 50) : glm::ivec3(64, 48, 30);
    const glm::dvec3 center = transform_point(geometry.world_from_voxel, glm::dvec3(dims) / 2.0 - 0.3);
    Volume ball = float_volume(
        dims, [&](glm::ivec3 v) { return glm::distance(transform_point(geometry.world_from_voxel, v), center) - 17; });
    ball.geometry = geometry;
    const LevelSetSize size = measure_level_set(*engine, {ball}, 2);
    EXPECT_NEAR(size.area / (4 * pi * 19 * 19), 1, 0.005);
    EXPECT_NEAR(size.volume / (4 * pi * 19 * 19 * 19 / 3), 1, 0.005);
  }
}

TEST_P(Backends, AMirrorImageMeasuresAlike) {
  const auto area = [&](int flip) {
    const Volume mask =
        float_volume({13, 13, 13}, [&](glm::ivec3 v) { return flip * (v.x - 6) + v.y + v.z < 12 ? 1 : 0; });
    return measure_level_set(*engine, {mask}, 0.5).area;
  };
  EXPECT_NEAR(area(1), area(-1), 1e-3);
}

TEST_P(Backends, AFilterKeepsAConstantExactly) {
  const Layer constant{float_volume({9, 9, 9}, [](glm::ivec3) { return 5; })};
  EXPECT_EQ(Grid(apply_operation(*engine, constant, {}, Gaussian{2})).values, Grid(constant.volume).values);
}

TEST_P(Backends, ARealNumberIsTakenFromTheRealPartOnly) {
  Layer complex{make_volume({{1, 1, 1}, ScalarType::F32, 2}, [](glm::ivec3, int) { return 5; })};
  complex.volume.channel_kind = ChannelKind::Complex;
  const Subtract two{{float_volume({1, 1, 1}, [](glm::ivec3) { return 2; })}};
  EXPECT_EQ(read_voxel(apply_operation(*engine, complex, {}, two), {}, 0), (std::vector<long double>{3, 5}));
}

TEST_P(Backends, APlaneIsMeasuredToTheFacesOfTheBox) {
  const Volume ramp = float_volume({10, 4, 3}, [](glm::ivec3 v) { return v.x; });
  for (const double level : {3.0, 6.3}) {
    const LevelSetSize size = measure_level_set(*engine, {ramp}, level);
    EXPECT_NEAR(size.area, 12, 1e-4);
    EXPECT_NEAR(size.volume, 12 * (level + 0.5), 1e-4);
  }
}

}  // namespace
}  // namespace voxloupe
