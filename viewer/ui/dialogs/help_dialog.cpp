#include "viewer/ui/actions.hpp"

namespace voxloupe {
namespace {

constexpr const char* kMouse[][3] = {
    {"Left drag", "Move the crosshair; on a line's end, turn the plane", "Orbit; on a handle, move the plane or crop"},
    {"Wheel", "Next slice", "Zoom"},
    {"Ctrl + wheel", "Zoom about the pointer", "Zoom"},
    {"Shift + wheel", "Next frame in time", "The same"},
    {"Middle drag, Shift + drag", "Pan", "Pan"},
    {"Right drag", "Window and level", "Move the light"},
    {"Double click", "Maximise or restore the pane", "The same"},
    {"Ctrl + click", "", "Move the crosshair to what is seen there"},
    {"Esc while dragging", "Take the drag back", "The same"},
};

void draw_mouse_table() {
  if (!ImGui::BeginTable("mouse", 3, ImGuiTableFlags_BordersInnerH | ImGuiTableFlags_SizingStretchSame)) return;
  for (const float weight : {0.54F, 1.08F, 0.88F}) ImGui::TableSetupColumn("", 0, weight);
  for (const char* heading : {"Mouse", "In a slice", "In 3D"}) {
    ImGui::TableNextColumn();
    text(heading, color::kDim);
  }
  for (const auto& line : kMouse) {
    for (int column = 0; column < 3; ++column) {
      ImGui::TableNextColumn();
      wrapped_text(line[column], column == 0 ? color::kAccent : color::kText);
    }
  }
  ImGui::EndTable();
}

void draw_key_table(Ui& ui) {
  constexpr std::size_t kColumns = 3;
  std::vector<const Action*> listed;
  for (const Action& action : actions()) {
    if (!action.keys.empty()) listed.push_back(&action);
  }
  if (!ImGui::BeginTable("keys", 2 * kColumns, ImGuiTableFlags_SizingStretchProp)) return;
  const std::size_t rows = (listed.size() + kColumns - 1) / kColumns;
  for (std::size_t line = 0; line < rows; ++line) {
    ImGui::TableNextRow();
    for (std::size_t i = line; i < listed.size(); i += rows) {
      std::string keys;
      for (const std::string& key : listed[i]->keys) keys += (keys.empty() ? "" : ", ") + key;
      ImGui::TableNextColumn();
      text(keys, color::kAccent);
      ImGui::TableNextColumn();
      text(listed[i]->label);
      ui.texts[fmt::format("keys.{}", i)] = keys;
    }
  }
  ImGui::EndTable();
}

class HelpDialog final : public Dialog {
 public:
  std::string title() const override { return "Mouse and keys"; }
  double width() const override { return 960; }

  bool draw(Ui& ui) override {
    draw_mouse_table();
    ImGui::Dummy({0, px(10)});
    text("Keys go to the pane under the pointer", color::kDim);
    draw_key_table(ui);
    return !ui.take_key("F1");
  }
};

}  // namespace

std::unique_ptr<Dialog> make_help_dialog() { return std::make_unique<HelpDialog>(); }

}  // namespace voxloupe
