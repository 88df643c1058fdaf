#pragma once

#include "core/io/load.hpp"
#include "core/scene/operation.hpp"
#include "viewer/state/view.hpp"

namespace voxloupe {

/// A file, and how to read it.
struct FileRequest {
  std::filesystem::path path;
  LoadOptions options;
};

/// How to make a volume from a file. It holds no voxels.
struct Recipe {
  struct Step {
    Channels channels;  // how the step reduces its input
    Sampler sampler;
    Operation operation;                    // of a Subtract's `other`, only `channels` counts
    std::shared_ptr<const Recipe> operand;  // the volume that a Subtract takes away; otherwise null
  };

  FileRequest file;
  int frame = 0;
  std::vector<Step> steps;  // none for the file's own voxels
};

/// Where a layer came from, and what is known of it. It never changes, so copies of a view share it.
struct LayerDetails {
  FileRequest file;
  std::string format;
  std::string file_type;
  std::vector<Note> notes;
  Statistics statistics;         // of the values that the layer shows
  std::optional<Recipe> recipe;  // of the result of field operations, whose `file` is the one that they began with
  Origin origin;
  std::uint64_t revision = 0;      // of the voxels that `statistics` are of
  std::optional<Layer> automatic;  // of a live layer, without voxels: the look that `statistics` gave it
};

struct OpenedLayer {
  Layer layer;
  std::shared_ptr<const LayerDetails> details;
};

/// The first picture of some layers, framed for the panes of `previous`.
View first_view(const std::vector<OpenedLayer>& layers, const View& previous);

/// Layers past the most that can be drawn at once start hidden.
void add_layers(View& view, const std::vector<OpenedLayer>& layers);

/// A warning where `other` was most likely meant to lie over `base`, and does not.
std::optional<std::string> misplacement(const Volume& base, const Volume& other);

/// The plane keeps its place in the world when the first layer goes. The last layer stays.
void remove_layer(View& view, std::size_t index);

/// Swaps a layer with the next. The plane keeps its place in the world when the first layer changes.
void swap_layers(View& view, std::size_t index);

/// Whether a layer is drawn through its colour map, which labels and red, green and blue channels are not.
inline bool is_color_mapped(const Layer& layer) {
  const bool in_color = layer.channels.mode == ChannelMode::Color && layer.volume.layout.channels > 1;
  return layer.style == LayerStyle::Image && !in_color;
}

/// Thin outlines are drawn solid, and labels that are filled again let the layers before them show.
void set_style(Layer& layer, LayerStyle style);

/// The layer whose contrast a gesture in a picture sets: the selected one, unless it is labels or hidden and another
/// is a visible image.
std::size_t windowed_layer(const Scene& scene, std::size_t selected);

int visible_layer_count(const View& view);

}  // namespace voxloupe
