#include "tests/state/views.hpp"
#include "viewer/state/compare.hpp"
#include "viewer/state/plane_edits.hpp"
#include "viewer/state/recipes.hpp"
#include "viewer/state/sampler_edits.hpp"
#include "viewer/state/texel_grid.hpp"
#include "viewer/state/voxel_search.hpp"

namespace voxloupe {
namespace {

/// 5 x 4 x 3 zeros, but for these.
Layer sparse_layer(const std::vector<std::pair<glm::ivec3, float>>& values) {
  Volume volume{.layout = {{5, 4, 3}, ScalarType::F32}};
  auto source = std::make_shared<MemorySource>(volume.layout);
  for (const auto& [at, value] : values) reinterpret_cast<float*>(source->data())[(at.z * 4 + at.y) * 5 + at.x] = value;
  volume.source = source;
  return {volume};
}

/// Adds a layer with the recipe of an operation, and any voxels.
void pretend_operation(Workspace& workspace, std::size_t index, Operation operation, std::size_t operand = 0) {
  const std::vector<Layer>& layers = workspace.view.scene.layers;
  if (auto* subtract = std::get_if<Subtract>(&operation)) subtract->other = layers[operand];
  Layer result = numbered_layer();
  DataSet data = planned_result(layers[index], {}, operation);
  data.volume = result.volume;
  attach({&result, 1}, std::move(data));
  add_result(workspace, layers[index].id, result);
}

TEST(VoxelSearch, VisitsEachNonfiniteVoxelInTurn) {
  const Layer layer = sparse_layer({{{1, 1, 1}, NAN}, {{2, 1, 1}, -INFINITY}, {{4, 3, 0}, NAN}});
  glm::ivec3 at(1, 1, 1);
  for (const glm::ivec3 next : {glm::ivec3(2, 1, 1), glm::ivec3(4, 3, 0), glm::ivec3(1, 1, 1)}) {
    at = find_voxel(layer, Landmark::NextNonfinite, at).value_or(FoundVoxel{}).voxel;
    EXPECT_EQ(at, next);
  }
  EXPECT_TRUE(find_voxel(sparse_layer({{at, NAN}}), Landmark::NextNonfinite, at));
  EXPECT_FALSE(find_voxel(sparse_layer({}), Landmark::NextNonfinite, at));
}

TEST(VoxelSearch, ExtremesAreFinite) {
  const Layer layer = sparse_layer({{{0, 0, 0}, NAN}, {{1, 0, 0}, INFINITY}, {{3, 2, 1}, 7}, {{3, 2, 2}, -4}});
  const auto found = [&](Landmark landmark) { return find_voxel(layer, landmark, {}).value_or(FoundVoxel{}); };
  EXPECT_EQ(found(Landmark::Maximum).voxel, glm::ivec3(3, 2, 1));
  EXPECT_EQ(found(Landmark::Minimum).voxel, glm::ivec3(3, 2, 2));
  EXPECT_EQ(found(Landmark::LargestStep).voxel, glm::ivec3(3, 2, 2));
  EXPECT_EQ(found(Landmark::LargestStep).step, glm::ivec3(0, 0, 1));
}

TEST(VoxelSearch, CrossesThePiecesThatALargeSliceIsReadIn) {
  Volume volume{.layout = {{1024, 1030, 1}, ScalarType::F32}};  // the second piece starts at row 1024
  const auto source = std::make_shared<MemorySource>(volume.layout);
  volume.source = source;
  auto* values = reinterpret_cast<float*>(source->data());
  values[1023 * 1024 + 9] = -1;
  values[1024 * 1024 + 9] = 1;
  values[1026 * 1024 + 3] = values[1027 * 1024] = values[5] = NAN;
  const auto found = [&](Landmark landmark, glm::dvec3 from) {
    return find_voxel({volume}, landmark, from).value_or(FoundVoxel{}).voxel;
  };
  EXPECT_EQ(found(Landmark::LargestStep, {}), glm::ivec3(9, 1024, 0));
  EXPECT_EQ(found(Landmark::NextNonfinite, {3, 1026, 0}), glm::ivec3(0, 1027, 0));
  EXPECT_EQ(found(Landmark::NextNonfinite, {0, 1027, 0}), glm::ivec3(5, 0, 0));
}

TEST(VoxelSearch, BothVoxelsOfAStepComeIntoThePicture) {
  View view = numbered_view();
  zoom_plane(view, 20, view.crosshair);
  go_to_voxel(view, view.base(), {{1, 2, 3}, {0, 0, 1}});
  const SlicePlane plane = world_plane(view);
  for (const double z : {2, 3}) {
    const glm::dvec3 voxel = transform_point(view.base().geometry.world_from_voxel, {1, 2, z});
    const glm::dvec2 position = position_in_picture(plane, voxel, view.slice_size);
    EXPECT_TRUE(near(plane.at(position, view.slice_size), voxel));
    EXPECT_EQ(position, glm::clamp(position, glm::dvec2(0), glm::dvec2(view.slice_size)));
  }
}

TEST(TexelGrid, EndsAtTheBoxUnlessTheVolumeGoesOn) {
  const SlicePlane plane{{1.5, 1, 0.5}, {0.02, 0, 0}, {0, 0.02, 0}};
  const TexelGrid inside(plane, {250, 200}, {3, 2, 1}, {Address::None, Address::None, Address::None});
  EXPECT_DOUBLE_EQ(inside.spacing(), 50);
  ASSERT_EQ(inside.cells().size(), 6U);
  EXPECT_TRUE(near({inside.cells()[0].center(), 0}, {75, 75, 0}));
  EXPECT_TRUE(inside.cells()[0].holds({49, 49}));
  EXPECT_FALSE(inside.cells()[0].holds({51, 10}));
  EXPECT_EQ(TexelGrid(plane, {250, 200}, {3, 2, 1}, {Address::Wrap, Address::None, Address::None}).cells().size(), 10U);
  EXPECT_TRUE(TexelGrid({{1e30, 0, 0}}, {250, 200}, {3, 2, 1}, {Address::Wrap}).lines().empty());
}

TEST(TexelGrid, AnObliquePlaneHasACellForEachTexelThatItCuts) {
  const SlicePlane plane{{5.2, 5.3, 5.1}, {0.02, 0.007, 0.011}, {-0.004, 0.018, -0.013}};
  const glm::dvec2 size(200, 160);
  const std::vector<TexelGrid::Cell> cells = TexelGrid(plane, size, {12, 12, 12}, {}).cells();
  for (const TexelGrid::Cell& cell : cells) EXPECT_EQ(glm::ivec3(plane.at(cell.center(), size)), cell.texel);
  for (int i = 0; i < 200 * 160; i += 7) {
    const glm::ivec3 texel = plane.at(glm::dvec2(i % 200, i / 200) + 0.37, size);
    EXPECT_EQ(std::ranges::count(cells, texel, &TexelGrid::Cell::texel), 1);
  }
}

TEST(Recipes, AResultFindsItsSourceWhileThatIsOpen) {
  Workspace workspace{numbered_view()};
  View& view = workspace.view;
  pretend_operation(workspace, 0, Gaussian{1});
  pretend_operation(workspace, 0, Gaussian{2});
  pretend_operation(workspace, 2, Subtract{}, 1);
  EXPECT_EQ(source_of(view, 0), std::nullopt);
  EXPECT_EQ(source_of(view, 2), 0U);
  EXPECT_EQ(source_of(view, 3), 2U);
  EXPECT_EQ(std::get<Subtract>(recipe_of(view.scene.layers[3]).steps[1].operation).other.volume.source, nullptr);

  compare_with_source(workspace, 1);
  EXPECT_EQ(side_label(view, Side::Right), "gauss:1");
  EXPECT_TRUE(side_scene(view, Side::Left).layers[0].visible);
  EXPECT_FALSE(side_scene(view, Side::Left).layers[1].visible);
  remove_layer(view, 2);
  EXPECT_EQ(source_of(view, 2), std::nullopt);
}

TEST(Recipes, AResultGoesBeneathTheOverlays) {
  Workspace workspace{numbered_view()};
  add_layers(workspace.view, {numbered_layer()});
  workspace.view.scene.layers[1].opacity = 0.5F;
  pretend_operation(workspace, 0, GradientLength{});
  EXPECT_EQ(workspace.selected, 1U);
  EXPECT_TRUE(workspace.view.scene.layers[1].data->recipe);
  EXPECT_EQ(workspace.view.scene.layers[2].opacity, 0.5F);
}

TEST(Compare, ASideInAnotherSpaceShowsTheSamePlane) {
  View view = numbered_view(0.5);
  set_own_addressing(view, true);
  view.comparison.sampler.space = Space::World;
  const SliceRequest request{.scene = view.scene, .plane = view.plane};
  const SlicePlane left = std::get<SliceRequest>(side_request(view, request, Side::Left)).plane;
  EXPECT_TRUE(near(left.center, world_plane(view).center));
  EXPECT_TRUE(near(left.y_delta, world_plane(view).y_delta));
  const auto right = std::get<SliceRequest>(side_request(view, request, Side::Right));
  EXPECT_TRUE(right.plane == request.plane && right.scene.sampler == request.scene.sampler);
}

}  // namespace
}  // namespace voxloupe
