#include "viewer/state/time_edits.hpp"
#include "viewer/ui/choices.hpp"
#include "viewer/ui/history_actions.hpp"
#include "viewer/ui/number_fields.hpp"
#include "viewer/ui/panes/strips.hpp"

namespace voxloupe {
namespace {

constexpr std::array kRates{1.0, 2.0, 5.0, 10.0, 20.0, 30.0, 60.0};

void draw_rate(Ui& ui) {
  double& rate = ui.workspace.playback.frames_per_second;
  std::vector<Choice> choices;
  choices.reserve(kRates.size());
  for (const double offered : kRates) choices.push_back({fmt::format("{:g} fps", offered)});
  const auto current = int(std::ranges::lower_bound(kRates, std::min(rate, kRates.back())) - kRates.begin());
  if (const auto picked = dropdown(ui, "time.rate", choices, current, {"Frames a second"}, {px(76)}))
    rate = kRates[*picked];
}

}  // namespace

void draw_time_strip(Ui& ui, Rect& area) {
  View& view = ui.view();
  Playback& playback = ui.workspace.playback;
  const int count = frame_count(view);
  if (count < 2) return;
  if (const int notches = time_wheel_notches(ui); notches != 0) step_frame(view, notches);

  const Rect strip = take_control_strip(area);
  playback.playing ^= icon_button(ui, "time.play", playback.playing ? icon::kPause : icon::kPlay,
                                  {playback.playing ? "Pause" : "Play", "Space"}, color::kAccent);
  ImGui::SameLine();
  double frame = current_frame(view);
  const std::string format = fmt::format("Frame %.0f  (0 to {})", count - 1);
  const float width = std::max(float(strip.end().x) - ImGui::GetCursorScreenPos().x - px(76 + 25 + 2 * 6 + 8), px(20));
  if (slider(ui, "time.frame", frame, {0, count - 1.0}, format.c_str(), {"The time point", "Shift + wheel"}, width)) {
    set_frame(view, int(std::lround(frame)));
    playback.playing = false;
  }
  ImGui::SameLine();
  draw_rate(ui);
  ImGui::SameLine();
  draw_plot_button(ui, "time.plot");
  if (playback.playing) ui.wake_in(std::max(playback.due - ImGui::GetTime(), 0.001));
}

}  // namespace voxloupe
