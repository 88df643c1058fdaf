#pragma once

#include "viewer/state/workspace.hpp"

namespace voxloupe {

// All layers share one time. One with fewer frames than another stays at its last.

/// Of the longest layer; 1 where there is no time.
int frame_count(const View& view);
int current_frame(const View& view);
void set_frame(View& view, int frame);

/// Goes round from the last frame to the first, and back.
void step_frame(View& view, int frames);

/// Shows the next frame if it is due at `now`, in seconds. It never goes on by more than one.
void advance_playback(View& view, Playback& playback, double now);

}  // namespace voxloupe
