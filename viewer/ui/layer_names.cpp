#include "viewer/ui/layer_names.hpp"

#include <fmt/core.h>

#include "core/scene/layer_look.hpp"

namespace voxloupe {
namespace {

bool shows_one_channel(const Layer& layer) {
  return layer.channels.mode == ChannelMode::Single && layer.volume.layout.channels > 1;
}

/// Empty unless the layer shows one of several channels, and the file names it.
std::string channel_name(const Layer& layer) {
  const std::vector<ChannelLook>& looks = layer.volume.channel_looks;
  return shows_one_channel(layer) && layer.channels.index < std::ssize(looks) ? looks[layer.channels.index].name : "";
}

}  // namespace

std::string numbered_name(const Layer& layer) {
  return shows_one_channel(layer) ? fmt::format("{} · {}", layer.volume.name, layer.channels.index) : layer.volume.name;
}

std::string row_name(const Layer& layer) {
  const auto labels = file_label_looks(layer);
  const bool is_one_label = labels.size() == 1 && !labels.front().name.empty();
  const std::string part = is_one_label ? labels.front().name : channel_name(layer);
  return part.empty() ? numbered_name(layer) : fmt::format("{} · {}", part, layer.volume.name);
}

std::string figure_name(const Layer& layer) {
  if (!shows_one_channel(layer)) return layer.volume.name;
  const std::string name = channel_name(layer);
  return name.empty() ? fmt::format("Channel {}", layer.channels.index) : name;
}

}  // namespace voxloupe
