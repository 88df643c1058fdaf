#include "viewer/ui/choices.hpp"
#include "viewer/ui/number_fields.hpp"
#include "viewer/ui/panels/panels.hpp"

namespace voxloupe {
namespace {

constexpr int kMostChannelButtons = 8;

void choose_channels(Ui& ui, Channels channels) {
  ui.controller.choose_channels(ui.workspace.selected_layer().id, channels);
}

std::string channel_label(const Volume& volume, int channel) {
  if (volume.channel_kind == ChannelKind::Complex && channel < 2) return channel == 0 ? "Real" : "Imaginary";
  if (volume.channel_kind == ChannelKind::Color && volume.layout.channels <= 4) return {"RGBA"[channel]};
  return std::to_string(channel);
}

void draw_channel_index(Ui& ui, const Layer& layer) {
  const int count = layer.volume.layout.channels;
  row("Channel");
  if (count > kMostChannelButtons) {
    double index = layer.channels.index;
    if (number_field(ui, "channel", index, {1, 9}, {fmt::format("From 0 to {}", count - 1)})) {
      // A number out of range differs from the index in every frame while it is being typed.
      const int chosen = int(std::clamp(std::round(index), 0.0, count - 1.0));
      if (chosen != layer.channels.index) choose_channels(ui, {ChannelMode::Single, chosen});
    }
    return;
  }
  std::vector<Choice> choices;
  choices.reserve(count);
  for (int c = 0; c < count; ++c) choices.push_back({channel_label(layer.volume, c), {fmt::format("Channel {}", c)}});
  if (const auto picked = segmented(ui, "channel", choices, layer.channels.index)) {
    choose_channels(ui, {ChannelMode::Single, *picked});
  }
}

void draw_vector_style(Ui& ui, Layer& layer) {
  const Choice styles[] = {
      {"None", {"Draw no vectors"}},
      {"Arrows", {"The part of channels 0, 1 and 2 that lies in the slice, as arrows"}},
      {"Streamlines", {"Lines that follow the part of channels 0, 1 and 2 that lies in the slice"}}};
  row("Vectors");
  if (const auto picked = segmented(ui, "vectors", styles, int(layer.vectors))) layer.vectors = VectorStyle(*picked);
  if (layer.vectors == VectorStyle::None) return;
  row("Spacing");
  slider(ui, "vectors.spacing", layer.vector_spacing, {8, 80}, "%.0f px", {"Between arrows or streamlines"});
}

}  // namespace

bool has_channels(const Ui& ui) { return ui.workspace.selected_layer().volume.layout.channels > 1; }

bool channels_are_layers(const Ui& ui) {
  const Layer& layer = ui.workspace.selected_layer();
  const auto shares = [&](const Layer& other) { return other.data == layer.data; };
  return std::ranges::count_if(ui.view().scene.layers, shares) > 1;
}

void draw_channels_panel(Ui& ui) {
  const Layer& layer = ui.workspace.selected_layer();
  const Choice modes[] = {{"Colour", {"The first three channels as red, green and blue"}},
                          {"One channel", {"One channel, through the colour map"}},
                          {"Sum", {"The sum of the channels, after filtering"}},
                          {"Magnitude", {"The length of the vector of channels, after filtering"}},
                          {"Phase", {"The angle of the first two channels, from −π to π, after filtering"}}};
  // A texture holds four channels, so more cannot be combined.
  const std::span offered(modes, layer.volume.layout.channels > 4 ? 2 : 5);
  const int current = int(layer.channels.mode);
  row("Show");
  if (const auto picked =
          dropdown(ui, "channels", offered, current, {"How a voxel's channels are shown"}, {}, modes[current].label)) {
    choose_channels(ui, {ChannelMode(*picked), layer.channels.index});
  }
  if (layer.channels.mode == ChannelMode::Single) draw_channel_index(ui, layer);
  if (could_be_vectors(layer) || layer.vectors != VectorStyle::None)
    draw_vector_style(ui, ui.workspace.selected_layer());
}

}  // namespace voxloupe
