#include <numbers>

#include "core/engine/buffer_summary.hpp"
#include "core/engine/operations.hpp"
#include "core/engine/vector_overlay.hpp"
#include "tests/engine/fixture.hpp"

namespace voxloupe {
namespace {

using VectorField = std::function<glm::dvec3(glm::dvec3)>;

/// `field` takes a place along the grid's axes, in world units from the middle.
Volume vector_volume(glm::ivec3 dims, glm::dvec3 spacing, const VectorField& field, int channels = 3) {
  Volume volume = make_volume({dims, ScalarType::F32, channels}, [&](glm::ivec3 at, int channel) {
    return channel < 3 ? field((glm::dvec3(at) - glm::dvec3(dims - 1) / 2.0) * spacing)[channel] : NAN;
  });
  for (int axis = 0; axis < 3; ++axis) volume.geometry.world_from_voxel[axis] *= spacing[axis];
  return volume;
}

double largest_error(const Volume& got, const Volume& wanted) {
  const std::vector<double> a = read_real(got, got.layout.box(), 0);
  const std::vector<double> b = read_real(wanted, wanted.layout.box(), 0);
  if (got.layout != wanted.layout) return HUGE_VAL;
  double largest = 0;
  for (std::size_t i = 0; i < a.size(); ++i)
    largest = std::isnan(a[i]) ? HUGE_VAL : std::max(largest, std::abs(a[i] - b[i]));
  return largest;
}

TEST_P(Backends, ALinearFieldHasItsDivergenceAndCurlUpToTheFaces) {
  const glm::dmat3 slopes(1, 2, 3, -4, 5, 6, 7, -8, 10);  // a column for each axis
  const glm::ivec3 dims(7, 6, 5);
  const glm::dvec3 spacing(0.5, 2, 1.25);
  // A fourth channel is padding, and how the layer is shown does not count.
  const Layer layer{vector_volume(
                        dims, spacing, [&](glm::dvec3 p) { return slopes * p; }, 4),
                    0,
                    {ChannelMode::Magnitude}};
  EXPECT_LT(largest_error(apply_operation(*engine, layer, {}, Divergence{}),
                          float_volume(dims, [](glm::ivec3) { return 16; })),
            1e-4);
  const Volume curl = vector_volume(dims, spacing, [](glm::dvec3) { return glm::dvec3(6 + 8, 7 - 3, 2 + 4); });
  EXPECT_LT(largest_error(apply_operation(*engine, layer, {}, Curl{}), curl), 1e-4);
  EXPECT_THROW(apply_operation(*engine, {float_volume(dims, [](glm::ivec3) { return 0; })}, {}, Curl{}), Error);
}

TEST_P(Backends, TheCurlOfAPeriodicBeltramiFlowIsTheFlow) {
  const auto abc = [](glm::dvec3 p) {
    return glm::dvec3(std::sin(p.z) + 3 * std::cos(p.y), 2 * std::sin(p.x) + std::cos(p.z),
                      3 * std::sin(p.y) + 2 * std::cos(p.x));
  };
  const glm::ivec3 dims(24);
  const double h = 2 * std::numbers::pi / 24;
  const Layer layer{vector_volume(dims, glm::dvec3(h), abc)};
  const Sampler wrap{.address = all_axes(Address::Wrap)};
  // Central differences scale a sine's slope by sin(h) / h.
  const Volume curl = vector_volume(dims, glm::dvec3(h), [&](glm::dvec3 p) { return abc(p) * std::sin(h) / h; });
  EXPECT_LT(largest_error(apply_operation(*engine, layer, wrap, Curl{}), curl), 1e-5);
  EXPECT_LT(largest_error(apply_operation(*engine, layer, wrap, Divergence{}),
                          float_volume(dims, [](glm::ivec3) { return 0; })),
            1e-5);
}

/// The middle slice across z, at 8 pixels for each world unit.
PlaneFlow flow_of(Engine& engine, const VectorField& field) {
  const Layer layer{vector_volume({80, 20, 3}, {0.5, 2, 1}, field), 0, {ChannelMode::Magnitude}};
  FrameResources resources(engine);
  const SlicePlane plane{{40, 10, 1.5}, {0.25, 0, 0}, {0, 0.0625, 0}};
  return sample_flow(resources, {{{layer}, {Filter::Exact}}, plane, {}, {300, 300}}, layer);
}

TEST_P(Backends, StreamlinesOfAVortexAreClosedCirclesAndOfASaddleHyperbolas) {
  const auto circles = trace_streamlines(flow_of(*engine, [](glm::dvec3 p) { return glm::dvec3(-p.y, p.x, 9); }), 20);
  int closed = 0;
  for (const Polyline& line : circles) {
    const glm::dvec2 first = line[0] - 150.0;
    for (const glm::dvec2& point : line) ASSERT_NEAR(glm::length(point - 150.0), glm::length(first), 0.05);
    EXPECT_GT(glm::determinant(glm::dmat2(first, line[1] - line[0])), 0);  // from x towards y
    closed += int(glm::distance(line.front(), line.back()) < 10);
  }
  EXPECT_GE(closed, 6);

  const auto hyperbolas =
      trace_streamlines(flow_of(*engine, [](glm::dvec3 p) { return glm::dvec3(p.x, -p.y, 0); }), 20);
  EXPECT_GT(hyperbolas.size(), 15);
  for (const Polyline& line : hyperbolas) {
    const auto product = [](glm::dvec2 point) { return (point.x - 150) * (point.y - 150); };
    for (const glm::dvec2& point : line) ASSERT_NEAR(product(point), product(line[0]), 10);
  }
}

TEST_P(Backends, ArrowsAreInProportionToTheVectorsInThePlane) {
  const auto shafts = place_arrows(flow_of(*engine, [](glm::dvec3 p) { return glm::dvec3(p.y, p.y / 2, 100); }), 30);
  ASSERT_EQ(shafts.size(), 10 * 9);  // those past the picture's end, and those of no length, are left out
  for (const Polyline& shaft : shafts) {
    const double y = (shaft[0].y + shaft[1].y) / 2 - 150;
    EXPECT_LT(glm::distance(shaft[1] - shaft[0], glm::normalize(glm::dvec2(2, 1)) * 27.0 * y / 148.5), 0.3);
  }
}

TEST_P(Backends, ASummaryOfABufferIsThatOfItsValues) {
  for (int type = 0; type <= int(ScalarType::F64); ++type) {
    const auto value = [&](glm::ivec3 at, int) {
      if (is_integer(ScalarType(type)) || at.y != 7 || at.z != 3) return double(at.x + at.y);
      return at.x == 0 ? NAN : at.x == 1 ? -HUGE_VAL : at.x + at.y;
    };
    const Volume volume = make_volume({{50, 50, 60}, ScalarType(type)}, value);
    const std::span bytes(volume.source->resident(0), volume.layout.frame_bytes());
    const Buffer buffer = engine->backend().allocate(bytes.size());
    engine->backend().copy(buffer.get(), bytes.data(), bytes.size());
    const bool has_faults = !is_integer(ScalarType(type));
    for (const Summary& got : {summarize_buffer(engine->backend(), buffer.get(), 150000, ScalarType(type)),
                               summarize(bytes, ScalarType(type))}) {
      EXPECT_EQ(std::tuple(got.min(), got.max(), got.nonfinite), std::tuple(0.0, 98.0, has_faults ? 2U : 0U)) << type;
      EXPECT_EQ(got.sum, 150000 * 49 - (has_faults ? 7 + 8 : 0)) << type;
    }
  }
}

TEST_P(Backends, WideValuesAreSubtractedBeforeTheyAreRounded) {
  const auto filled = [](ScalarType type, double value) {
    return Layer{make_volume({{3, 2, 2}, type}, [=](glm::ivec3, int) { return value; })};
  };
  const auto difference = [&](const Layer& a, const Layer& b) {
    return read_voxel(apply_operation(*engine, a, {}, Subtract{b}), {2, 1, 1}, 0)[0];
  };
  EXPECT_EQ(difference(filled(ScalarType::F64, 0.1), filled(ScalarType::F32, 0.1)), float(0.1 - double(0.1F)));
  EXPECT_EQ(difference(filled(ScalarType::I32, 1 << 30), filled(ScalarType::U64, (1 << 30) + 1)), -1);
}

TEST_P(Backends, OneNanVoxelShowsIn3dOnlyWhenItIsAskedFor) {
  Layer layer{float_volume({24, 24, 24}, [](glm::ivec3 at) {
    return at == glm::ivec3(6, 12, 12) ? NAN : at == glm::ivec3(18, 12, 12) ? HUGE_VAL : 0;
  })};
  for (const RenderMode mode : {RenderMode::Dvr, RenderMode::Mip, RenderMode::Iso}) {
    layer.level = 1;
    RenderRequest request{.scene = {{layer}}, .style = {.mode = mode, .light = {1, 0, 0}}, .size = {200, 200}};
    const auto count = [&](glm::vec3 color) {
      return std::ranges::count_if(
          picture(request), [&](glm::dvec3 pixel) { return glm::distance(pixel / 255.0, glm::dvec3(color)) < 0.1; });
    };
    EXPECT_EQ(count(rgb(0xff2bd6)) + count(rgb(0x2bffa0)), 0);
    request.scene.layers[0].nonfinite_in_3d = true;
    EXPECT_GT(count(rgb(0xff2bd6)), 4) << name_of(mode);
    EXPECT_GT(count(rgb(0x2bffa0)), 4) << name_of(mode);
  }
}

}  // namespace

}  // namespace voxloupe
