#include "viewer/state/time_edits.hpp"

namespace voxloupe {

int frame_count(const View& view) {
  int count = 1;
  for (const Layer& layer : view.scene.layers) count = std::max(count, layer.volume.frames);
  return count;
}

int current_frame(const View& view) {
  int frame = 0;
  for (const Layer& layer : view.scene.layers) frame = std::max(frame, layer.frame);
  return frame;
}

void set_frame(View& view, int frame) {
  for (Layer& layer : view.scene.layers) layer.frame = std::clamp(frame, 0, layer.volume.frames - 1);
}

void step_frame(View& view, int frames) {
  const int count = frame_count(view);
  set_frame(view, (current_frame(view) + frames % count + count) % count);
}

void advance_playback(View& view, Playback& playback, double now) {
  playback.playing &= frame_count(view) > 1;
  if (!playback.playing || now < playback.due) return;
  step_frame(view, 1);
  // Counting from when the frame was due keeps the rate, unless playback has only begun or has fallen behind.
  const double period = 1 / playback.frames_per_second;
  playback.due = (now - playback.due < period ? playback.due : now) + period;
}

}  // namespace voxloupe
