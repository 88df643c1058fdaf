#pragma once

// New voxels for layers that are open: from a file that has changed, or from a running program.

#include "viewer/state/history.hpp"
#include "viewer/state/layers.hpp"

namespace voxloupe {

/// What stands for the file of a layer that a program pushes.
FileRequest live_file(const std::string& name);
bool is_live(const FileRequest& file);
/// Whether a layer is live, or was made from one that is. No file has its voxels then.
bool rests_on_live(const LayerDetails& details);

/// Whether a layer has the voxels of `file` itself, in any of their versions.
bool comes_from(const LayerDetails& details, const FileRequest& file);

/// Whether a layer of the view has the voxels that `earlier` had, or has had new ones since.
bool is_same_layer(const View& view, std::size_t index, const OpenedLayer& earlier);

/// A result's details, with the warning that its source has changed since. They may be the same ones.
std::shared_ptr<const LayerDetails> outdated(const std::shared_ptr<const LayerDetails>& details);

struct Renewal {
  FileRequest file;
  Volume volume;                   // its revision is new
  std::vector<OpenedLayer> first;  // a first picture of these voxels, or of earlier ones of the same layout
};

/// Gives the voxels to the layers of the file. All else stays, as far as it still makes sense.
Amendment renewal(Renewal fresh);

/// Puts details with newer statistics in the place of `before`. What is still as its automatic look had it follows.
Amendment recount(std::shared_ptr<const LayerDetails> before, std::shared_ptr<const LayerDetails> after);

/// A layer without its voxels, as LayerDetails::automatic keeps it.
Layer look_of(Layer layer);

}  // namespace voxloupe
