#include "core/scene/layer_look.hpp"
#include "tests/state/views.hpp"
#include "viewer/state/label_list.hpp"
#include "viewer/state/mosaic.hpp"
#include "viewer/state/region_geometry.hpp"

namespace voxloupe {
namespace {

TEST(LabelList, FollowsTheOrderTheSearchAndNewNames) {
  Layer labels{.style = LayerStyle::Labels};
  labels.volume.label_looks = std::make_shared<std::vector<LabelLook>>(
      std::vector<LabelLook>{{2, 0, "rib 5"}, {5, 0, "Spleen"}, {9, 0, "Rib 1"}});
  const auto rows = std::make_shared<const StatisticsTable>(
      StatisticsTable{{.label = 2, .mean = 7}, {.label = 5}, {.label = 9, .mean = -1}, {.label = 55, .mean = 3}});
  LabelList list;
  const auto listed = [&](LabelList::Order order, const char* search) {
    list.update(rows, labels, order, search);
    std::string numbers;
    for (std::size_t i = 0; i < list.size(); ++i) numbers += fmt::format("{} ", list[i].label.value_or(0));
    return numbers;
  };
  EXPECT_EQ(listed({.figure = [](const RegionStatistics& row) { return row.mean; }, .descending = true}, ""),
            "2 55 9 5 ");
  EXPECT_EQ(listed({}, "5"), "2 5 ");
  EXPECT_EQ(listed({.by_name = true}, ""), "55 9 2 5 ");
  EXPECT_EQ(listed({.by_name = true}, " RIB "), "9 2 ");
  set_label_look(labels, {55, 0, "rib 3"});
  EXPECT_EQ(listed({.by_name = true}, " RIB "), "9 55 2 ");
  EXPECT_EQ(list.only_found(), LabelChoice::of(true, {2, 9, 55}));
  EXPECT_EQ(labels.label_looks.size(), 1U);  // the file's names are not copied into the view
}

TEST(RegionHandles, MoveTheFacesThatTheyLieOn) {
  const SlicePlane plane{{0, 0, 1}, {1, 0, 0}, {0, 1, 0}};
  const Region box = Region::box({0, 0, 0}, {4, 2, 6});
  const auto dragged_at = [&](const Region& region, glm::dvec3 point, glm::dvec3 by) {
    const std::vector<RegionHandle> handles = region_handles(region, plane);
    const auto found =
        std::ranges::find_if(handles, [&](const auto& handle) { return bool(near(handle.point, point)); });
    return found == handles.end() ? Region{} : dragged_region(region, *found, by);
  };
  EXPECT_EQ(dragged_at(box, {2, 1, 1}, {1, 1, 0}), Region::box({1, 1, 0}, {5, 3, 6}));
  EXPECT_EQ(dragged_at(box, {4, 1, 1}, {1, 1, 0}), Region::box({0, 0, 0}, {5, 2, 6}));
  EXPECT_EQ(dragged_at(box, {0, 0, 1}, {1, 3, 0}), Region::box({1, 3, 0}, {4, 2, 6}));
  // The plane cuts this sphere 4 from its centre, in a circle of radius 3.
  const glm::dvec3 diagonal = glm::normalize(glm::dvec3(1, 1, 0));
  const Region sphere = dragged_at(Region::sphere({0, 0, 5}, 5), glm::dvec3(0, 0, 1) + 3.0 * diagonal, diagonal);
  EXPECT_TRUE(near(sphere.reach, glm::dvec3(std::sqrt(32))));
  EXPECT_TRUE(region_handles(Region::sphere({0, 0, 7}, 5), plane).empty());
}

TEST(Mosaic, CaptionsLieUnderTheTilesAndShortenToFit) {
  const auto laid_out = [](int width) {
    const ExportChoice choice{.subject = Subject::Mosaic,
                              .size = {width, 600},
                              .annotations = {Annotation::Orientation},
                              .range = glm::dvec2(0, 1)};
    return lay_out_mosaic(numbered_view(), choice, 1);
  };
  const Mosaic wide = laid_out(800);
  EXPECT_GE(wide.caption_height, 19);
  EXPECT_EQ(wide.tiles[4].origin.y, wide.tiles[0].origin.y + wide.tile_size.y + wide.caption_height);
  EXPECT_EQ(wide.tiles[0].caption, "z = 100 mm");
  EXPECT_EQ(laid_out(280).tiles[0].caption, "100 mm");
  EXPECT_EQ(laid_out(160).tiles[0].caption, "100");
}

}  // namespace
}  // namespace voxloupe
