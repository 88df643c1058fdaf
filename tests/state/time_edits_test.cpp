#include "viewer/state/time_edits.hpp"

#include "tests/state/views.hpp"

namespace voxloupe {
namespace {

TEST(TimeEdits, PlaybackKeepsItsRateAndGoesRound) {
  View view = numbered_view();
  add_layers(view, {numbered_layer()});
  view.scene.layers[1].volume.frames = 8;
  Playback playback{.playing = true, .frames_per_second = 10};
  for (int tick = 0; tick < 63; ++tick) advance_playback(view, playback, 100 + tick / 60.0);
  EXPECT_EQ(current_frame(view), 11 % 8);
  EXPECT_EQ(view.scene.layers[0].frame, 0);
  step_frame(view, -4);
  EXPECT_EQ(current_frame(view), 7);
}

}  // namespace
}  // namespace voxloupe
