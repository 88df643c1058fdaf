#pragma once

#include <functional>

#include "viewer/state/data_set.hpp"
#include "viewer/state/view.hpp"

namespace voxloupe {

/// Layers past the most that can be drawn at once start hidden.
void add_layers(View& view, const std::vector<Layer>& layers);

/// The plane keeps its place in the world when the first layer goes. The last layer stays.
void remove_layer(View& view, std::size_t index);

/// The same for all layers that are `unwanted`, but none need stay.
void remove_layers(View& view, const std::function<bool(const Layer&)>& unwanted);

/// Puts layers in the place of those that show a data set, or else on top. Returns the index of the first.
std::size_t replace_layers(View& view, DataId replaced, const std::vector<Layer>& layers);

/// Swaps a layer with the next. The plane keeps its place in the world when the first layer changes.
void swap_layers(View& view, std::size_t index);

/// Whether a layer is drawn through its colour map, which labels and red, green and blue channels are not.
inline bool is_color_mapped(const Layer& layer) {
  const bool in_color = layer.channels.mode == ChannelMode::Color && layer.volume.layout.channels > 1;
  return layer.style == LayerStyle::Image && !in_color;
}

/// Thin outlines are drawn solid, and labels that are filled again let the layers before them show.
void set_style(Layer& layer, LayerStyle style);

/// A threshold takes the place of the blend that hides what is below the window.
void set_threshold(Layer& layer, double threshold);

/// Takes the channels, and all that depends on the range of their values.
void take_contrast(Layer& layer, const Layer& from);

/// Where two layers of vectors are shown as their magnitudes, has both keep their channels instead: vectors of one
/// length may still differ.
void keep_components(Layer& a, Layer& b);

/// Whether a layer's first channels can be taken as the components of vectors.
inline bool could_be_vectors(const Layer& layer) {
  const bool are_components = layer.volume.channel_kind == ChannelKind::Components;
  return layer.volume.layout.channels > 1 && are_components && layer.style == LayerStyle::Image;
}

/// The layer whose contrast a gesture in a picture sets: the selected one, unless it is labels or hidden and another
/// is a visible image.
std::size_t windowed_layer(const Scene& scene, std::size_t selected);

/// Whether a layer shows the data set.
bool shows_data(const View& view, DataId data);

/// Whether `later` begins with the layers of `earlier`, in their order.
bool keeps_layers(const View& earlier, const View& later);

int visible_layer_count(const View& view);

}  // namespace voxloupe
