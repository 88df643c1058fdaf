#include "viewer/window/gpu_loss.hpp"

#include "core/engine/texels.hpp"

namespace voxloupe {

void drop_gpu_layers(Ui& ui, const Backend& failed, const std::string& cause) {
  const auto is_lost = [&](const Layer& layer) { return own_texture(failed, layer.volume) != nullptr; };
  std::string names;
  for (const Layer& layer : ui.view().scene.layers) {
    if (is_lost(layer)) names += (names.empty() ? "" : ", ") + layer.volume.name;
  }
  ui.amend([&](View& view) {
    std::vector<Layer>& layers = view.scene.layers;
    if (std::ranges::none_of(layers, is_lost)) return;
    if (std::ranges::all_of(layers, is_lost)) {
      view = {.slice_size = view.slice_size, .volume_size = view.volume_size};
      return;
    }
    for (std::size_t i = layers.size(); i-- > 0;) {
      if (is_lost(layers[i])) remove_layer(view, i);
    }
    layers.front().visible |= visible_layer_count(view) == 0;  // a result had hidden its source
  });
  if (!names.empty()) {  // these may hold a layer's place in the list
    ui.dialog.reset();
    ui.drag.reset();
    ui.histogram_grab.reset();
  }
  // Whatever else met the fault has only said so in other words.
  std::erase_if(ui.workspace.messages, [&](const Message& message) { return message.text.ends_with(cause); });
  const std::string lost =
      names.empty() ? "No layer is lost." : fmt::format("These were only on the GPU, and are gone: {}.", names);
  ui.workspace.report({fmt::format("The GPU failed ({}), so the CPU draws from now on. {}", cause, lost)});
}

}  // namespace voxloupe
