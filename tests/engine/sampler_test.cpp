#include "tests/engine/fixture.hpp"

namespace voxloupe {
namespace {

double largest_size(const reference::Grid& grid) {
  double largest = 0;
  for (const double value : grid.values) largest = std::max(largest, std::abs(value));
  return largest;
}

TEST_P(Backends, FiltersMatchTheReferenceForEveryTypeChannelCountAndAddressMode) {
  const glm::ivec3 dims(7, 4, 5);
  for (const ScalarType type : kTextureTypes) {
    for (int channels = 1; channels <= 4; ++channels) {
      const Layer layer{.volume = noise({dims, type, channels})};
      for (int turn = 0; turn < 4; ++turn) {
        SCOPED_TRACE(testing::Message() << name_of(type) << " x" << channels << ", modes " << turn);
        Sampler sampler{.address = {kCudaModes[turn], kCudaModes[(turn + 1) % 4], kCudaModes[(turn + 3) % 4]},
                        .space = Space::Normalized,
                        .border = 21};
        reference::Grid grid(layer.volume, channels - 1);
        grid.address = sampler.address;
        grid.border = sampler.border;
        const std::vector<glm::dvec3> points = random_points(glm::dvec3(-1.3), glm::dvec3(2.3), 150);
        const auto compare = [&](Filter filter, double tolerance) {
          sampler.filter = filter;
          const std::vector<float> got = sample_points(*engine, layer, sampler, points);
          for (std::size_t i = 0; i < points.size(); ++i) {
            const glm::dvec3 p = points[i] * glm::dvec3(dims);
            ASSERT_NEAR(got[(i + 1) * channels - 1], filter == Filter::Point ? grid.nearest(p) : grid.trilinear(p),
                        tolerance * largest_size(grid))
                << name_of(filter);
          }
        };
        compare(Filter::Point, 0);
        compare(Filter::Exact, 1e-5);
        compare(Filter::Linear, 0.02);  // weights are whole 256ths
      }
    }
  }
}

TEST_P(Backends, LinearWeightsAreWhole256ths) {
  const Volume corner = float_volume({2, 2, 2}, [](glm::ivec3 v) { return v == glm::ivec3(1) ? 256 : 0; });
  // The fractions are 77, 154 and 230 in 256ths: (230 * 77 + 128) >> 8 = 69, and (69 * 154 + 128) >> 8 = 42.
  EXPECT_EQ(sample(corner, {}, {0.8, 1.1, 1.4}), 42);
  EXPECT_NEAR(sample(corner, {.filter = Filter::Exact}, {0.8, 1.1, 1.4}), 256 * 0.3 * 0.6 * 0.9, 1e-4);
}

TEST_P(Backends, WrapAndMirrorActAsClampInTexelSpaceOnly) {
  const Volume ramp = float_volume({4, 1, 1}, [](glm::ivec3 v) { return 10 + v.x; });
  EXPECT_EQ(sample(ramp, {Filter::Point, all_axes(Address::Wrap), Space::Texel}, {5.5, 0.5, 0.5}), 13);
  EXPECT_EQ(sample(ramp, {Filter::Point, all_axes(Address::Wrap), Space::World}, {5, 0, 0}), 11);
  EXPECT_EQ(sample(ramp, {Filter::Point, all_axes(Address::Mirror), Space::World}, {5, 0, 0}), 12);
}

TEST_P(Backends, AddressNoneIsEmptyOutsideTheBox) {
  const Volume ramp = float_volume({4, 3, 2}, [](glm::ivec3 v) { return 10 + v.x; });
  EXPECT_EQ(sample(ramp, {}, {0.1, 0.1, 1.9}), 10);
  EXPECT_TRUE(std::isnan(sample(ramp, {}, {-0.1, 1, 1})));
  EXPECT_EQ(sample(ramp, {.address = {Address::Clamp, Address::None, Address::None}}, {-7, 1, 1}), 10);
}

TEST_P(Backends, ValuesAreRealAndPositionsHonourShear) {
  Volume volume = noise({{5, 6, 3}, ScalarType::I16, 1});
  volume.scale = {-0.5, 1000};
  volume.geometry = skewed_geometry();
  const reference::Grid grid(volume);
  for (const glm::dvec3 p : random_points(glm::dvec3(0), {5, 6, 3}, 40)) {
    const glm::dvec3 world = volume.geometry.world_from_voxel * glm::dvec4(p - 0.5, 1);
    EXPECT_NEAR(sample(volume, {.filter = Filter::Exact, .space = Space::World}, world), grid.trilinear(p), 0.05);
  }
}

TEST_P(Backends, TheBorderIsARealValueThatTheTypeNeedNotHold) {
  Volume volume = make_volume({{2, 2, 2}, ScalarType::U8, 1}, [](glm::ivec3, int) { return 100; });
  volume.scale = {2, -50};
  for (const Filter filter : {Filter::Point, Filter::Linear, Filter::Exact, Filter::Cubic}) {
    const Sampler sampler{filter, all_axes(Address::Border), Space::Texel, -1000.5};
    EXPECT_EQ(sample(volume, sampler, {-3, 1, 1}), -1000.5) << name_of(filter);
    if (filter == Filter::Point) continue;
    EXPECT_NEAR(sample(volume, sampler, {0, 1, 1}), (150 - 1000.5) / 2, 0.01) << name_of(filter);
  }
}

TEST_P(Backends, WideTypesBecomeFloatsAndManyChannelsAreAllSampled) {
  const Volume wide =
      make_volume({{2, 1, 1}, ScalarType::I64, 6}, [](glm::ivec3 v, int c) { return -70000 * (c + v.x); });
  const glm::dvec3 between(1, 0.5, 0.5);
  EXPECT_EQ(sample_points(*engine, {.volume = wide}, {}, {&between, 1}),
            (std::vector<float>{-35000, -105000, -175000, -245000, -315000, -385000}));
  EXPECT_EQ(sample_points(*engine, {.volume = wide, .channels = {ChannelMode::Single, 5}}, {}, {&between, 1}),
            std::vector<float>{-385000});
}

TEST_P(Backends, ChannelsAreReducedAfterFiltering) {
  const Volume row =
      make_volume({{5, 1, 1}, ScalarType::F32, 4}, [](glm::ivec3 v, int c) { return (v.x + 3) * std::pow(10, c); });
  const std::vector<glm::dvec3> points{{0.5, 0.5, 0.5}, {1, 0.5, 0.5}, {1.5, 0.5, 0.5}, {2, 0.5, 0.5}, {2.5, 0.5, 0.5}};
  EXPECT_EQ(sample_points(*engine, {.volume = row, .channels = {ChannelMode::Sum}}, {}, points),
            (std::vector<float>{3333, 3888.5, 4444, 4999.5, 5555}));

  const Volume turn =
      make_volume({{2, 1, 1}, ScalarType::F32, 2}, [](glm::ivec3 v, int c) { return v.x == c ? 6 + 2 * c : 0; });
  EXPECT_EQ(sample_points(*engine, {.volume = turn, .channels = {ChannelMode::Magnitude}}, {}, points)[1], 5);
  EXPECT_NEAR(sample_points(*engine, {.volume = turn, .channels = {ChannelMode::Phase}}, {}, points)[1],
              std::atan2(4, 3), 1e-6);
}

TEST_P(Backends, CubicIsTheInterpolatingSpline) {
  const glm::ivec3 dims(9, 3, 6);
  for (const Address mode : kCudaModes) {
    const Layer layer{.volume = noise({dims, mode == Address::Clamp ? ScalarType::U8 : ScalarType::F32, 2})};
    reference::Grid grid(layer.volume, 1);
    grid.address = all_axes(mode == Address::Wrap ? mode : Address::Mirror);
    const reference::Grid coefficients = grid.spline_coefficients();
    const double margin = mode == Address::Wrap || mode == Address::Mirror ? -4 : 0.5;
    std::vector<glm::dvec3> points = random_points(glm::dvec3(margin - 0.5), glm::dvec3(dims) - margin - 0.5, 100);
    points.insert(points.end(), {glm::dvec3(0), glm::dvec3(dims - 1), {4, 1, 2}});
    const std::vector<float> got = sample_points(*engine, layer, {Filter::Cubic, all_axes(mode), Space::World}, points);
    for (std::size_t i = 0; i < points.size(); ++i) {
      ASSERT_NEAR(got[2 * i + 1], coefficients.spline(points[i] + 0.5), 2e-3) << name_of(mode);
    }
    EXPECT_NEAR(got.back(), grid.at({4, 1, 2}), 2e-4);
  }
}

TEST_P(Backends, ANanSpoilsOnlyItsNeighbourhood) {
  const glm::ivec3 bad(8, 7, 6);
  const auto smooth = [](glm::dvec3 v) { return 50 + 3 * v.x + 10 * std::sin(v.y / 3); };
  const Volume volume = float_volume({16, 15, 14}, [&](glm::ivec3 v) { return v == bad ? NAN : smooth(v); });
  for (const Filter filter : {Filter::Point, Filter::Linear, Filter::Exact, Filter::Cubic}) {
    const Sampler sampler{.filter = filter, .space = Space::World};
    EXPECT_TRUE(std::isnan(sample(volume, sampler, bad)));
    for (const glm::ivec3 offset : {glm::ivec3(1, 0, 0), {-1, 0, 0}, {0, -1, -1}, {5, 0, 0}}) {
      EXPECT_NEAR(sample(volume, sampler, bad + offset), smooth(bad + offset), 1e-3) << name_of(filter);
    }
  }
  const glm::dvec3 near = glm::dvec3(bad) + glm::dvec3(1.5, 0, 0);
  EXPECT_NEAR(sample(volume, {.filter = Filter::Cubic, .space = Space::World}, near), smooth(near), 0.1);
}

/// The largest difference between the GPU and its simulation, over a sampler's point and linear filters.
double simulation_error(Engine& gpu, const Volume& volume, Sampler sampler, const std::vector<glm::dvec3>& points) {
  Engine cpu(choose_backend({BackendChoice::Cpu}).backend);
  double worst = 0;
  for (const Filter filter : {Filter::Point, Filter::Linear}) {
    sampler.filter = filter;
    const std::vector<float> real = sample_points(gpu, {.volume = volume}, sampler, points);
    const std::vector<float> simulated = sample_points(cpu, {.volume = volume}, sampler, points);
    for (std::size_t i = 0; i < real.size(); ++i) {
      if (real[i] == simulated[i] || (std::isnan(real[i]) && std::isnan(simulated[i]))) continue;
      const double error = std::abs(real[i] - simulated[i]);
      worst = std::max(worst, std::isnan(error) ? HUGE_VAL : error);
    }
  }
  return worst;
}

// Integers are bit for bit. Of values up to 100, f32 may differ by two units in the last place, and f16 by one.
double allowed_error(ScalarType type) { return is_integer(type) ? 0 : (type == ScalarType::F32 ? 2e-5 : 0.0625); }

TEST_P(Hardware, IsSimulatedForEveryTypeWithChannelsBordersAndMixedModes) {
  for (const ScalarType type : kTextureTypes) {
    for (const int channels : {1, 2, 3, 4}) {
      const Volume volume = noise({{7, 6, 5}, type, channels});
      for (int modes = 0; modes < 64; modes += 5) {
        Sampler sampler{.address = {kCudaModes[modes % 4], kCudaModes[modes / 4 % 4], kCudaModes[modes / 16]},
                        .border = 37};
        EXPECT_LE(simulation_error(*engine, volume, sampler, random_points(glm::dvec3(-2), glm::dvec3(9), 1000)),
                  allowed_error(type))
            << name_of(type) << " x" << channels << ", texel, modes " << modes;
        sampler.space = Space::Normalized;
        EXPECT_LE(simulation_error(*engine, volume, sampler, random_points(glm::dvec3(-1.2), glm::dvec3(2.2), 1000)),
                  allowed_error(type))
            << name_of(type) << " x" << channels << ", normalised, modes " << modes;
      }
    }
  }
}

TEST_P(Hardware, IsSimulatedForNanAndInfinity) {
  for (const ScalarType type : {ScalarType::F16, ScalarType::F32}) {
    const Volume volume = make_volume({{8, 8, 8}, type, 1}, [&](glm::ivec3, int) {
      const double luck = uniform(0, 1);
      return luck < 0.02 ? NAN : (luck < 0.06 ? std::copysign(HUGE_VAL, luck - 0.04) : uniform(-100, 100));
    });
    std::vector<glm::dvec3> points = random_points(glm::dvec3(0), glm::dvec3(8), 20000);
    for (glm::dvec3& p : points)
      p = glm::floor(p) + 0.5 + glm::floor(glm::fract(p) * 4.0 - 1.0) / 256.0;  // weights near 0
    EXPECT_LE(simulation_error(*engine, volume, {}, points), allowed_error(type)) << name_of(type);
  }
}

TEST_P(Hardware, IsSimulatedForLargeSizesAndFarCoordinates) {
  for (const glm::ivec3 dims : {glm::ivec3(3001, 3, 2), {2, 8191, 3}, {2, 2, 16384}, {12345, 700, 1}, {900, 2, 9000}}) {
    const Volume volume = noise({dims, ScalarType::U8, 1});
    for (const Address mode : kCudaModes) {
      for (const double reach : {1.5, 1e4, 1e12}) {
        const auto points = random_points(glm::dvec3(-reach), glm::dvec3(reach), 4000);
        EXPECT_EQ(simulation_error(*engine, volume, {.address = all_axes(mode), .space = Space::Normalized}, points), 0)
            << dims.x << " x " << dims.y << " x " << dims.z << " " << name_of(mode) << " " << reach;
      }
      EXPECT_EQ(
          simulation_error(*engine, volume, {.address = all_axes(mode)}, random_points(glm::dvec3(-1), dims + 1, 4000)),
          0);
    }
  }
}

}  // namespace
}  // namespace voxloupe
