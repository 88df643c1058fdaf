#include "viewer/state/folder.hpp"
#include "viewer/state/time_edits.hpp"
#include "viewer/ui/history_actions.hpp"
#include "viewer/ui/number_fields.hpp"
#include "viewer/ui/panes/strips.hpp"

namespace voxloupe {
namespace {

void draw_program_controls(Ui& ui) {
  const Pausing pausing = ui.controller.pausing();
  ui.texts["program"] = pausing.waiting ? "paused" : pausing.paused ? "pausing" : "running";
  if (icon_button(ui, "program.pause", pausing.paused ? icon::kPlay : icon::kPause,
                  {pausing.paused ? "Let the program go on" : "Pause the program at its next push", "F8"},
                  color::kAccent)) {
    ui.controller.pause_programs(!pausing.paused);
  }
  ImGui::SameLine(0, 0);
  if (icon_button(ui, "program.step", icon::kStep,
                  {"Let the program go on to its next push, and pause it there", "F10"}, color::kAccent)) {
    ui.controller.step_programs();
  }
  ImGui::SameLine(0, px(10));
}

/// A cell for each kept push. Those with NaN or infinity are red, and a gap marks pushes that are not kept.
void draw_scrubber(Ui& ui, const Layer& layer, const Feed& feed, const std::vector<Moment>& kept, float width) {
  const Rect area = next_control_area(width);
  ImGui::InvisibleButton("history.scrub", to_imgui(area.size));
  const double cell = area.size.x / double(kept.size());
  if (ImGui::IsItemActive()) {
    const double index = std::clamp((ui.pointer().x - area.origin.x) / cell, 0.0, double(kept.size() - 1));
    const std::uint64_t pointed = kept[std::size_t(index)].id;
    if (!feed.pinned || pointed != feed.shown) ui.controller.show_moment(layer.id, pointed);
  }
  const std::string& summary = ui.texts["history.kept"] =
      fmt::format("{} of {} pushes are kept", kept.size(), feed.timeline->moments.size());
  describe(ui, "history.scrub",
           {"Drag through the kept pushes", "Shift + wheel",
            fmt::format("{}, in {}. All live layers may take {}, which --history sets.", summary,
                        size_in_words(feed.kept_bytes), size_in_words(feed.budget))});

  const Canvas canvas = window_canvas(area);
  for (std::size_t i = 0; i < kept.size(); ++i) {
    const Moment* before = feed.timeline->before(kept[i].id);
    const double gap = i > 0 && !before->kept ? std::min<double>(px(5), cell / 2) : cell >= px(6) ? px(1) : 0;
    canvas.box({double(i) * cell + gap, px(6)}, {double(i + 1) * cell, area.size.y - px(6)},
               kept[i].values.nonfinite > 0 ? faded(color::kError, 0.7) : color::kSelected);
  }
  const auto shown = std::min(std::ranges::lower_bound(kept, feed.shown, {}, &Moment::id), kept.end() - 1);
  const double middle = (double(shown - kept.begin()) + 0.5) * cell;
  canvas.box({middle - px(2), px(1)}, {middle + px(2), area.size.y - px(1)}, color::kAccent);
}

void draw_step_number(Ui& ui, const Layer& layer, const Feed& feed, const Moment& shown) {
  if (icon_button(ui, "history.previous", icon::kLeft, {"The push before", "Shift+Left"})) step_pushes(ui, -1);
  ImGui::SameLine(0, 0);
  ImGui::AlignTextToFramePadding();
  text("Step", color::kDim);
  ImGui::SameLine();
  auto step = double(shown.step);
  if (number_field(ui, "history.step", step, {0, 16, px(72)},
                   {"The program's number for the push that is shown. Click to type one."})) {
    ui.controller.show_moment(layer.id, feed.timeline->kept_at(std::int64_t(std::clamp(step, -9e18, 9e18)))->id);
  }
  ImGui::SameLine(0, 0);
  if (icon_button(ui, "history.next", icon::kRight, {"The push after", "Shift+Right"})) step_pushes(ui, 1);
  ImGui::SameLine();
}

void draw_pushes(Ui& ui, const Layer& layer, const Feed& feed, double end) {
  const std::vector<Moment> kept = feed.timeline->kept();
  if (kept.empty()) return ImGui::NewLine();
  const Moment* shown = feed.timeline->find(feed.shown);
  draw_step_number(ui, layer, feed, shown != nullptr ? *shown : kept.back());

  const Moment* bad = feed.timeline->find(feed.timeline->first_bad.value_or(0));
  const std::string label = bad != nullptr ? fmt::format("NaN at step {}", bad->step) : "";
  const float label_width = bad != nullptr ? ImGui::CalcTextSize(label.c_str()).x + px(16) : 0;
  const double room =
      end - ImGui::GetCursorScreenPos().x - px(60 + 2 * 25 + 2 * 6) - (bad != nullptr ? label_width + px(6) : 0);
  if (room > px(12)) {
    draw_scrubber(ui, layer, feed, kept, float(room));
    ImGui::SameLine();
  }
  if (bad != nullptr) {
    ImGui::PushStyleColor(ImGuiCol_Text, color::kError);
    const bool pressed =
        button(ui, "history.bad", (ui.texts["history.bad"] = label).c_str(),
               {"Go to the first push with NaN or infinity, and to the voxel where that began", "N"}, label_width);
    ImGui::PopStyleColor();
    if (pressed) ui.attempt([&] { ui.controller.go_to_first_bad(layer.id); });
    ImGui::SameLine();
  }
  bool follows = !feed.pinned;
  ui.texts["history.follows"] = follows ? "yes" : "no";
  if (checkbox(ui, "history.follow", "Live", follows, {"Show each push as it comes", "End"})) {
    follows ? ui.controller.follow_pushes() : step_pushes(ui, 0);
  }
  ImGui::SameLine();
  draw_plot_button(ui, "history.plot");
  ImGui::SameLine(0, 0);
  if (icon_button(ui, "history.save", icon::kSave, {"Save the kept pushes as the frames of one file"}))
    ask_to_save_history(ui);
}

}  // namespace

void draw_history_strip(Ui& ui, Rect& area) {
  const Layer* layer = live_layer(ui);
  const Feed* feed = layer != nullptr ? ui.controller.history_of(*layer) : nullptr;
  const bool has_pushes = feed != nullptr && feed->timeline->moments.size() > 1;
  const bool can_pause = ui.controller.pausing().offered;
  if (!has_pushes && !can_pause) return;
  if (const int notches = frame_count(ui.view()) < 2 ? time_wheel_notches(ui) : 0; notches != 0)
    step_pushes(ui, notches);
  const Rect strip = take_control_strip(area);
  if (can_pause) draw_program_controls(ui);
  feed != nullptr ? draw_pushes(ui, *layer, *feed, strip.end().x - px(8)) : ImGui::NewLine();
}

}  // namespace voxloupe
