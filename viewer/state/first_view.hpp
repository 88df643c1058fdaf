#pragma once

#include "viewer/state/layers.hpp"

namespace voxloupe {

/// What a first view may choose to suit its data. The rest is as docs/commands.md gives it, for flags to build on.
struct Automatic {
  bool camera = true;
  bool look = true;  // the 3D mode and the colours that a modality is usually shown in
};

/// The first picture of some layers, framed for the panes of `previous`.
View first_view(const std::vector<Layer>& layers, const View& previous, Automatic automatic = {});

/// The same as a command draws it: on black, with nothing in 3D but the layers, in one pass, and with no `look`.
View plain_view(const std::vector<Layer>& layers, const View& previous, Automatic automatic = {});

/// Where overlays lie inside a first layer whose automatic curve would hide them in 3D, makes that translucent.
/// Returns whether it has. The curve of a live layer would no longer follow its voxels, so it stays unless `live_too`.
bool let_overlays_show(std::vector<Layer>& layers, bool live_too = false);

}  // namespace voxloupe
