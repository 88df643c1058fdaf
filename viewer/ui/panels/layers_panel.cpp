#include "core/scene/layer_look.hpp"
#include "viewer/state/captions.hpp"
#include "viewer/state/placement.hpp"
#include "viewer/ui/choices.hpp"
#include "viewer/ui/layer_names.hpp"
#include "viewer/ui/number_fields.hpp"
#include "viewer/ui/panels/panels.hpp"
#include "viewer/ui/panes/overlays.hpp"

namespace voxloupe {
namespace {

void draw_layer_swatch(const Layer& layer, const Rect& area) {
  const Canvas canvas = window_canvas(area);
  if (is_color_mapped(layer))
    return draw_color_ramp(canvas, {{0, 0}, area.size},
                           {.colormap = layer.colormap, .tint = layer.tint, .inverted = layer.inverted},
                           {layer.colormap == Colormap::ColdHot ? 0 : 0.3, 1});
  const std::span looks = file_label_looks(layer);
  for (int i = 0; i < 3; ++i) {
    const std::int64_t label = looks.empty() ? i + 1 : looks[i % looks.size()].label;
    canvas.box({area.size.x * i / 3, 0}, {area.size.x * (i + 1) / 3, area.size.y},
               layer.style == LayerStyle::Image ? color::kAxes[i] : to_color(color_of(look_of_label(layer, label))));
  }
}

void draw_outline_button(Ui& ui, const std::string& id, Layer& layer) {
  const bool filled = layer.style == LayerStyle::Labels;
  ImGui::SameLine(0, 0);
  if (icon_button(ui, id + ".outline", filled ? icon::kDisc : icon::kRing,
                  {filled ? "Outline the labels" : "Fill the labels"})) {
    set_style(layer, filled ? LayerStyle::LabelOutlines : LayerStyle::Labels);
  }
}

/// Null for a layer that is not live.
const Feed* feed_of(const Ui& ui, std::size_t index) {
  const std::map<DataId, Feed>& feeds = ui.controller.feeds();
  const auto found = feeds.find(ui.view().scene.layers[index].data->id);
  return found == feeds.end() ? nullptr : &found->second;
}

std::string feed_text(const Feed& feed) {
  if (!feed.connected) return "Live: its program has ended";
  const char* way = feed.by_ipc ? "by CUDA IPC" : "by shared memory";
  if (feed.rate == 0) return fmt::format("Live: waiting, {}", way);
  return fmt::format("Live: {:.{}f} a second, {}", feed.rate, feed.rate < 10 ? 1 : 0, way);
}

/// Words at the right end of a row's `width`: that the layer is live, and its 3D mode where the layers' modes differ
/// and the name leaves room. Returns the width that is left.
float draw_badges(Ui& ui, std::size_t index, glm::dvec2 start, float width) {
  const auto badge = [&](const char* word, ImU32 word_color) {
    width -= ImGui::CalcTextSize(word).x + px(8);
    ImGui::GetWindowDrawList()->AddText(to_imgui(start + glm::dvec2(width + px(4), 0)), word_color, word);
  };
  if (const Feed* feed = feed_of(ui, index)) badge("live", feed->connected ? color::kAccent : color::kDim);
  const View& view = ui.view();
  const Layer& layer = view.scene.layers[index];
  const RenderMode mode = view.style.mode_of(layer);
  const auto differs = [&](const Layer& other) { return view.style.mode_of(other) != mode; };
  const bool fits = ImGui::CalcTextSize((row_name(layer) + mode_label(mode)).c_str()).x + px(8) <= width;
  if (fits && std::ranges::any_of(view.scene.layers, differs)) badge(mode_label(mode), color::kDim);
  return width;
}

/// Returns whether the layer is to be removed.
bool draw_layer_row(Ui& ui, std::size_t index) {
  View& view = ui.view();
  Layer& layer = view.scene.layers[index];
  const std::string id = fmt::format("layer.{}", index);
  const bool several = view.scene.layers.size() > 1;
  const Rect area = next_control_area();
  ImDrawList& list = *ImGui::GetWindowDrawList();
  if (index == ui.workspace.selected_index()) {
    list.AddRectFilled(to_imgui(area.origin), to_imgui(area.end()), several ? color::kHovered : color::kField, px(5));
  }

  const bool full = !layer.visible && visible_layer_count(view) >= kMaxLayers;
  ImGui::BeginDisabled(full);
  const Tip tip{full ? fmt::format("At most {} layers show at once", kMaxLayers) : "Show or hide this layer"};
  layer.visible ^= icon_button(ui, id + ".visible", layer.visible ? icon::kVisible : icon::kHidden, tip,
                               layer.visible ? color::kAccent : color::kDim);
  ImGui::EndDisabled();

  ImGui::SameLine(0, px(2));
  if (several) {
    draw_layer_swatch(layer, {from_imgui(ImGui::GetCursorScreenPos()) + glm::dvec2(0, px(7)), {px(14), px(11)}});
    ImGui::SetCursorPosX(ImGui::GetCursorPosX() + px(20));
  }
  const bool labels = layer.style != LayerStyle::Image;
  const float width = ImGui::GetContentRegionAvail().x - float(area.size.y * (1 + int(several) + int(labels)));
  const glm::dvec2 start = from_imgui(ImGui::GetCursorScreenPos()) + glm::dvec2(0, ImGui::GetStyle().FramePadding.y);
  const float room = draw_badges(ui, index, start, width);
  list.AddText(to_imgui(start), layer.visible ? color::kText : color::kDim, elided(row_name(layer), room).c_str());
  if (ImGui::InvisibleButton(id.c_str(), {width, float(area.size.y)})) ui.workspace.selected = index;
  describe(ui, id, {layer.data->file.path.string(), "", "Drop a file on this panel to lay it over the others."});

  if (labels) draw_outline_button(ui, id, layer);
  ImGui::SameLine(0, 0);
  if (icon_button(ui, id + ".details", icon::kInfo,
                  {"What the file holds and what was assumed in reading it, and its spacing"})) {
    ui.dialog = make_details_dialog(layer);
  }
  if (!several) return false;
  ImGui::SameLine(0, 0);
  return icon_button(ui, id + ".remove", icon::kClose, {"Remove this layer"});
}

std::string summary(const Volume& volume) {
  const glm::ivec3 dims = volume.layout.dims;
  std::string words = fmt::format("{} × {} × {}, {}", dims.x, dims.y, dims.z, name_of(volume.layout.type));
  if (volume.layout.channels > 1) words += fmt::format(", {} channels", volume.layout.channels);
  if (volume.frames > 1) words += fmt::format(", {} frames", volume.frames);
  return words;
}

bool could_be_labels(const Layer& layer, const Statistics& statistics) {
  return layer.volume.layout.channels == 1 && statistics.min >= -1 && statistics.max == std::floor(statistics.max);
}

void draw_style(Ui& ui, Layer& layer) {
  const Choice styles[] = {{"Image", {"Values through a colour map"}},
                           {"Labels", {"Each whole number in its own colour, never interpolated; 0 is empty"}},
                           {"Outlines", {"The edges of the labels"}}};
  row("Style");
  if (const auto picked = segmented(ui, "style", styles, int(layer.style))) set_style(layer, LayerStyle(*picked));
}

void draw_opacity(Ui& ui, Layer& layer) {
  const bool blends = layer.style == LayerStyle::Image && ui.view().scene.layers.size() > 1;
  row("Opacity");
  const float width = ImGui::GetContentRegionAvail().x - (blends ? px(105) : 0);
  percent_slider(ui, "opacity", layer.opacity, {"How much this layer covers those before it"}, width);
  if (!blends) return;
  const Choice modes[] = {{"Over", {"Cover the layers before it"}},
                          {"Threshold", {"Cover them only above the window's low end"}},
                          {"Add", {"Add its light to theirs, as fluorescence channels do"}}};
  ImGui::SameLine();
  if (const auto picked = dropdown(ui, "blend", modes, int(layer.blend), {"How it blends with the layers before it"})) {
    layer.blend = Blend(*picked);
    layer.blend_hides_in_3d = true;
  }
}

/// At the end of a line, an arrow for each way.
void draw_order(Ui& ui) {
  const std::size_t index = ui.workspace.selected_index();
  for (const bool up : {true, false}) {
    ImGui::SameLine(ImGui::GetContentRegionMax().x - float(up ? 2 : 1) * ImGui::GetFrameHeight());
    ImGui::BeginDisabled(up ? index == 0 : index + 1 == ui.view().scene.layers.size());
    const Tip tip{up ? "Draw it earlier. The first layer gives the grid and the box." : "Draw it over the next layer"};
    if (icon_button(ui, up ? "order.up" : "order.down", up ? icon::kUp : icon::kDown, tip)) {
      swap_layers(ui.view(), up ? index - 1 : index);
      ui.workspace.selected = up ? index - 1 : index + 1;
    }
    ImGui::EndDisabled();
  }
}

bool axes_button(Ui& ui, const std::string& axes) {
  return button(ui, "axes.other", fmt::format("Read as {}", axes).c_str(),
                {"Take the array's channels to come before z, y and x"});
}

void draw_feed(Ui& ui, const Layer& layer, const Feed& feed) {
  wrapped_text(ui.texts["live"] = feed_text(feed));
  if (feed.likelier_axes.empty()) return;
  remark(icon::kWarning, color::kAccent,
         fmt::format("If its channels come first, as in PyTorch, push it with axes=\"{}\".", feed.likelier_axes));
  if (axes_button(ui, feed.likelier_axes)) ui.controller.put_channels_first(layer.id);
}

void draw_warnings(Ui& ui, const Layer& layer) {
  for (const Note& note : layer.data->notes) {
    if (note.warning) remark(icon::kWarning, color::kAccent, note.text);
    if (note.kind != Note::Kind::OtherAxes || !axes_button(ui, note.axes)) continue;
    LoadOptions options = layer.data->file.options;
    options.axes = note.axes;
    ui.controller.reopen(layer.id, options);
  }
}

void draw_geometry_button(Ui& ui) {
  for (std::size_t index = 0; index < ui.view().scene.layers.size(); ++index) {
    if (!could_take_geometry(ui.view(), index)) continue;
    const std::string label =
        elided("Line up " + ui.view().scene.layers[index].volume.name, ImGui::GetContentRegionAvail().x - px(20));
    if (button(ui, "geometry.take", label.c_str(),
               {"It has the first layer's shape, and no geometry. Give it that layer's."})) {
      std::erase(ui.workspace.messages,
                 Message{misplacement(ui.view().base(), ui.view().scene.layers[index].volume).value_or(""), false});
      take_geometry(ui.view(), index);
    }
    return;
  }
}

}  // namespace

void draw_layers_panel(Ui& ui) {
  View& view = ui.view();
  std::optional<std::size_t> removed;
  for (std::size_t index = 0; index < view.scene.layers.size(); ++index) {
    if (draw_layer_row(ui, index)) removed = index;
  }
  if (removed) remove_layer(view, *removed);

  const bool several = view.scene.layers.size() > 1;
  if (several) ImGui::AlignTextToFramePadding();
  text(elided(summary(ui.workspace.selected_layer().volume), ImGui::GetContentRegionAvail().x - (several ? px(54) : 0)),
       color::kDim);
  if (several) draw_order(ui);
  draw_geometry_button(ui);
  Layer& layer = ui.workspace.selected_layer();
  if (const Feed* feed = feed_of(ui, ui.workspace.selected_index())) draw_feed(ui, layer, *feed);
  draw_warnings(ui, layer);
  if (layer.style != LayerStyle::Image || could_be_labels(layer, statistics_of(layer))) draw_style(ui, layer);
  if (several || layer.opacity < 1) draw_opacity(ui, layer);
}

}  // namespace voxloupe
