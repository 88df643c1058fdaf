#include "viewer/state/history.hpp"

#include "tests/state/views.hpp"
#include "viewer/state/plane_edits.hpp"
#include "viewer/state/volume_update.hpp"

namespace voxloupe {
namespace {

struct HistoryTest : testing::Test {
  View view = numbered_view();
  DataStore store;
  History history{view};

  HistoryTest() { store.bind(view); }

  void turn_to(double azimuth, const Gesture& gesture = {}) {
    view.camera.azimuth = azimuth;
    history.observe(view, gesture);
  }
  /// The azimuth after each undo.
  std::vector<double> undo_all() {
    std::vector<double> seen;
    while (history.can_undo()) {
      history.undo(view, store);
      seen.push_back(view.camera.azimuth);
    }
    return seen;
  }
};

TEST_F(HistoryTest, ADragIsOneStepUpToItsRelease) {
  turn_to(1);
  turn_to(2, {.pressed = true, .held = true});
  turn_to(2, {.held = true});
  turn_to(3, {.held = true});
  turn_to(4);
  turn_to(5);
  EXPECT_EQ(undo_all(), (std::vector<double>{4, 1, Camera{}.azimuth}));
}

TEST_F(HistoryTest, APressEndsTheTyping) {
  turn_to(1, {.held = true});
  turn_to(2, {.pressed = true, .held = true});
  EXPECT_EQ(undo_all().size(), 2);
}

TEST_F(HistoryTest, ARunEndsWithAPauseOrAnotherInput) {
  turn_to(1, {.run = "wheel", .time = 0});
  turn_to(2, {.run = "wheel", .time = 1});
  turn_to(3, {.run = "wheel", .time = 2});
  turn_to(4, {.run = "wheel", .time = 9});
  turn_to(5, {.run = "Up", .time = 9});
  EXPECT_EQ(undo_all(), (std::vector<double>{4, 3, Camera{}.azimuth}));
}

TEST_F(HistoryTest, FramingAndPlaybackKeepWhatCanBeRedone) {
  turn_to(1);
  history.undo(view, store);
  resize_slice(view, {100, 100});
  history.observe(view, {});
  view.scene.layers[0].frame = 3;
  history.observe(view, {.playing = true});
  EXPECT_FALSE(history.can_undo());
  EXPECT_TRUE(history.can_redo());
  turn_to(2);
  EXPECT_FALSE(history.can_redo());
}

TEST_F(HistoryTest, AnEditThatResizesThePanesIsAStep) {
  resize_slice(view, {100, 100});
  turn_to(1);
  EXPECT_EQ(undo_all(), std::vector{Camera{}.azimuth});
}

TEST_F(HistoryTest, NewVoxelsAreNoStepAndUndoKeepsNoOldOnes) {
  const std::weak_ptr<const VoxelSource> old = view.base().source;
  turn_to(1);
  turn_to(2);
  turn_to(3);
  history.undo(view, store);
  const DataSet fresh = updated(*view.scene.layers[0].data, *numbered_layer().data);
  store.put(fresh);
  store.bind(view);
  history.follow(store);
  history.observe(view, {});
  EXPECT_TRUE(old.expired());
  EXPECT_TRUE(history.can_redo());
  EXPECT_EQ(undo_all(), (std::vector<double>{1, Camera{}.azimuth}));
  EXPECT_EQ(view.base(), fresh.volume);
}

TEST_F(HistoryTest, AStepThatIsBroughtBackFitsVoxelsOfAnotherShape) {
  turn_to(1);
  DataSet fresh = *numbered_layer().data;
  fresh.volume.layout.dims = {10, 8, 5};
  store.put(updated(*view.scene.layers[0].data, fresh));
  store.bind(view);
  history.follow(store);
  const View now = view;
  history.undo(view, store);
  EXPECT_EQ(view.camera.azimuth, Camera{}.azimuth);
  EXPECT_EQ(view.scene, now.scene);
  EXPECT_EQ(view.plane, now.plane);
}

TEST_F(HistoryTest, ARemovedLayersDataIsNeededWhileAStepHasIt) {
  add_layers(view, {numbered_layer()});
  const DataId added = view.scene.layers[1].data->id;
  store.bind(view);
  history.observe_alone(view);
  history.undo(view, store);
  EXPECT_TRUE(history.needs(added));
  turn_to(1);
  turn_to(2);
  EXPECT_FALSE(history.needs(added));
}

TEST_F(HistoryTest, StepsThatAnAmendmentEmptiesAreSkipped) {
  for (const double azimuth : {1, 2, 3, 4}) turn_to(azimuth);
  history.undo(view, store);
  const auto cap = [](View& any) { any.camera.azimuth = std::min(any.camera.azimuth, 2.0); };
  cap(view);
  history.amend(cap);
  EXPECT_EQ(undo_all(), (std::vector<double>{1, std::min(Camera{}.azimuth, 2.0)}));
}

TEST_F(HistoryTest, OnlyTheLatestStepsAreKept) {
  for (int i = 0; i < 600; ++i) turn_to(i);
  EXPECT_EQ(undo_all().size(), History::kMostSteps);
}

}  // namespace
}  // namespace voxloupe
