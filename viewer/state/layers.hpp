#pragma once

#include "core/io/load.hpp"
#include "viewer/state/view.hpp"

namespace voxloupe {

/// A file, and how to read it.
struct FileRequest {
  std::filesystem::path path;
  LoadOptions options;
};

/// Where a layer came from, and what is known of it. It never changes, so copies of a view share it.
struct LayerDetails {
  FileRequest file;
  std::string format;
  std::string file_type;
  std::vector<Note> notes;
  Statistics statistics;  // of the values that the layer shows
};

struct OpenedLayer {
  Layer layer;
  std::shared_ptr<const LayerDetails> details;
};

/// The first picture of some layers, framed for the panes of `previous`.
View first_view(const std::vector<OpenedLayer>& layers, const View& previous);

/// Layers past the most that can be drawn at once start hidden.
void add_layers(View& view, const std::vector<OpenedLayer>& layers);

/// The plane keeps its place in the world when the first layer goes. The last layer stays.
void remove_layer(View& view, std::size_t index);

int visible_layer_count(const View& view);

}  // namespace voxloupe
