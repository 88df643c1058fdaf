#pragma once

#include "viewer/state/view.hpp"

namespace voxloupe {

// All of these need a view that is not empty.

Keyframe keyframe_of(const View& view);

/// Stores the view as the keyframe of an index, or after the last. Its azimuth is taken the short way round from the
/// one that it replaces or follows, since a drag keeps no count of whole turns.
void store_keyframe(View& view, std::size_t index);

void show_keyframe(View& view, const Keyframe& keyframe);

/// Shows the view at a `place` from 0, the first keyframe, to 1, the last. It slows to a halt at each of them.
void show_between_keyframes(View& view, double place);

}  // namespace voxloupe
