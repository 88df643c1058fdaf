#include "viewer/state/captions.hpp"
#include "viewer/state/measuring.hpp"
#include "viewer/state/plot_scale.hpp"
#include "viewer/ui/dialogs/file_dialogs.hpp"
#include "viewer/ui/panes/strips.hpp"

namespace voxloupe {
namespace {

/// Where distances and values are drawn, in the canvas's pixels.
struct ProfileAxes {
  Rect frame;
  double length;
  ValueRange values;

  glm::dvec2 at(double distance, double value) const {
    return frame.origin +
           frame.size * glm::dvec2(distance / length, (values.high - value) / (values.high - values.low));
  }
};

ValueRange profile_range(const Profile& profile) {
  ValueRange range{HUGE_VAL, -HUGE_VAL};
  for (const ProfileColumn& column : profile.columns) {
    for (const double value : column.values) {
      if (std::isfinite(value)) range = {std::min(range.low, value), std::max(range.high, value)};
    }
  }
  if (range.low > range.high) return {};
  const double margin =
      range.low < range.high ? 0.06 * (range.high - range.low) : std::max(1.0, std::abs(range.low) / 10);
  return {range.low - margin, range.high + margin};
}

void draw_profile_axes(const Canvas& canvas, const ProfileAxes& axes) {
  const Rect& frame = axes.frame;
  canvas.box(frame.origin, frame.end(), color::kCanvas);
  for (const double value : axis_ticks(axes.values, int(frame.size.y / px(22)))) {
    const glm::dvec2 at = axes.at(0, value);
    canvas.box(at, at + glm::dvec2(frame.size.x, px(1)), color::kGap);
    canvas.text(at - glm::dvec2(px(6), 0), {1, 0.5}, fmt::format("{:.6g}", value + 0.0), color::kDim);
  }
  for (const double distance : axis_ticks({0, axes.length}, int(frame.size.x / px(70)))) {
    const glm::dvec2 at = axes.at(distance, axes.values.low);
    canvas.box(at - glm::dvec2(0, frame.size.y), at + glm::dvec2(px(1), 0), color::kGap);
    canvas.text(at + glm::dvec2(0, px(2)), {0.5, 0}, fmt::format("{:.6g}", distance), color::kDim);
  }
}

void draw_profile_curves(const Canvas& canvas, const ProfileAxes& axes, const Profile& profile) {
  const double step = axes.length / double(profile.points.size() - 1);
  for (std::size_t c = 0; c < profile.columns.size(); ++c) {
    const std::vector<double>& values = profile.columns[c].values;
    const ImU32 ink = profile.columns.size() > 1 && c < 3 ? color::kAxes[c] : color::kAccent;
    for (std::size_t i = 1; i < values.size(); ++i) {
      if (!std::isfinite(values[i - 1] + values[i])) continue;
      canvas.line(axes.at(double(i - 1) * step, values[i - 1]), axes.at(double(i) * step, values[i]), ink, 1.5);
    }
  }
}

}  // namespace

void draw_profile(Ui& ui, const Canvas& canvas, double title_x) {
  const View& view = ui.view();
  const Measurement* ruler = latest_ruler(view);
  const Rect& strip = canvas.area;
  const Layer& layer = view.scene.layers[ui.workspace.selected_index()];
  const std::string title =
      fmt::format("{} of {}", layer.style == LayerStyle::Image ? "Value" : "Label", layer.volume.name);
  draw_dock_title(canvas, title_x, title);
  const auto& reading = ui.readings.profile(profile_query(view, layer, *ruler));
  const std::optional<Profile>& profile = reading.values;
  if (!profile) return void(canvas.text(strip.size / 2.0, {0.5, 0.5}, reading.problem, color::kDim));

  if (dock_button(ui, strip, "profile.export", "Export CSV…", {"Save the distances, positions and values"})) {
    ui.dialog = make_csv_dialog(ui, "Export the profile", "profile.csv",
                                profile_csv(view.base().geometry, profile->points, profile->columns));
  }

  const double length = glm::distance(profile->points.front(), profile->points.back());
  if (length == 0) return;
  const ProfileAxes axes{
      {{px(76), px(34)}, strip.size - glm::dvec2(px(76 + 24), px(34 + 40))}, length, profile_range(*profile)};
  draw_profile_axes(canvas, axes);
  draw_profile_curves(canvas, axes, *profile);
  const std::string label = fmt::format("Distance ({})", length_unit(view.base().geometry));
  canvas.text({axes.frame.center().x, strip.size.y - px(3)}, {0.5, 1}, ui.texts["profile.axis"] = label, color::kText);

  // The status bar reads out the point of the ruler that the pointer is over.
  const glm::dvec2 pointer = ui.pointer() - strip.origin;
  if (!axes.frame.contains(pointer) || !ImGui::IsWindowHovered()) return;
  canvas.box({pointer.x, axes.frame.origin.y}, {pointer.x + px(1), axes.frame.end().y}, color::kDim);
  ui.pointed_at = glm::mix(ruler->points[0], ruler->points[1], (pointer.x - axes.frame.origin.x) / axes.frame.size.x);
}

}  // namespace voxloupe
