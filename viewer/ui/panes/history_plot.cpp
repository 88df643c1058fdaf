#include "viewer/state/captions.hpp"
#include "viewer/state/loupe.hpp"
#include "viewer/state/plane_edits.hpp"
#include "viewer/state/plot_scale.hpp"
#include "viewer/state/recipes.hpp"
#include "viewer/ui/dialogs/file_dialogs.hpp"
#include "viewer/ui/panes/strips.hpp"

namespace voxloupe {
namespace {

/// One plot, with a value for each moment in each curve.
struct HistoryChart {
  const char* id;
  std::vector<const char*> names;
  std::vector<ImU32> inks;
  std::vector<std::vector<double>> curves;
  std::string suffix;  // of its caption
};

/// Where the moments lie across a chart: evenly, since a program's steps need not rise.
struct MomentAxis {
  Rect frame;
  std::size_t count;

  double x(std::size_t index) const { return frame.origin.x + frame.size.x * (double(index) + 0.5) / double(count); }
  std::size_t index(double at) const {
    return std::size_t(std::clamp((at - frame.origin.x) / frame.size.x * double(count), 0.0, double(count - 1)));
  }
};

std::array<HistoryChart, 3> history_charts(const Timeline& timeline, const VoxelTrace& trace,
                                           std::optional<glm::ivec3> voxel) {
  std::array<HistoryChart, 3> charts{{
      {"range", {"Min", "Mean", "Max"}, {color::kDim, color::kAccent, color::kText}, {{}, {}, {}}},
      {"nonfinite", {"NaN or infinite"}, {color::kError}, {{}}},
      {"crosshair",
       {"Crosshair"},
       {color::kAccent},
       {{}},
       voxel ? fmt::format("at {}, {}, {}", voxel->x, voxel->y, voxel->z) : "outside"},
  }};
  for (const Moment& moment : timeline.moments) {
    charts[0].curves[0].push_back(moment.values.min());
    charts[0].curves[1].push_back(moment.values.mean());
    charts[0].curves[2].push_back(moment.values.max());
    charts[1].curves[0].push_back(double(moment.values.nonfinite));
    const auto traced = trace.find(moment.id);
    charts[2].curves[0].push_back(traced != trace.end() ? traced->second : NAN);
  }
  return charts;
}

/// The mean in the latest region, for each frame of a file. Empty without a region, and until it has been counted.
std::vector<double> region_course(Ui& ui, const Layer& layer) {
  const SharedList<Region>& regions = ui.view().regions;
  std::vector<double> means;
  if (regions.empty() || layer.data->is_pushed()) return means;
  const TableQuery query{.values = layer, .regions = {regions[regions.size() - 1]}, .all_frames = true};
  const Tables::Answer& answer = ui.controller.tables().ask(Tables::Subject::TimeCourse, query);
  if (!answer.rows || std::ssize(*answer.rows) != layer.volume.frames) return means;
  for (const RegionStatistics& row : *answer.rows) means.push_back(row.mean);
  return means;
}

/// Where many moments share a column of pixels, it spans all their values, so that no spike is lost.
void draw_history_curve(const Canvas& canvas, const MomentAxis& axis, const PlotScale& scale,
                        const std::vector<double>& values, ImU32 ink) {
  std::optional<glm::dvec2> last;
  for (std::size_t i = 0; i < values.size();) {
    const double x = axis.x(i);
    ValueRange span{HUGE_VAL, -HUGE_VAL};
    for (; i < values.size() && axis.x(i) < x + 1; ++i) {
      if (!std::isfinite(values[i])) continue;
      const double y = axis.frame.end().y - axis.frame.size.y * scale.place(values[i]);
      span = {std::min(span.low, y), std::max(span.high, y)};
    }
    if (span.low > span.high) {
      last.reset();
      continue;
    }
    const glm::dvec2 point(x, (span.low + span.high) / 2);
    if (span.high - span.low > 1) canvas.line({x, span.low}, {x, span.high}, ink, 1.5);
    last ? canvas.line(*last, point, ink, 1.5) : canvas.disc(point, 1.5, ink);
    last = point;
  }
}

void draw_history_chart(const Canvas& canvas, const MomentAxis& axis, const HistoryChart& chart,
                        const Timeline& timeline) {
  const Rect& frame = axis.frame;
  const PlotScale scale(chart.curves);
  canvas.box(frame.origin, frame.end(), color::kCanvas);
  const bool counts = chart.id == std::string_view("nonfinite");
  for (const double value : scale.ticks(int(frame.size.y / px(20)))) {
    if (counts && (value < 0 || value != std::floor(value))) continue;
    const glm::dvec2 at(frame.origin.x, frame.end().y - frame.size.y * scale.place(value));
    canvas.box(at, at + glm::dvec2(frame.size.x, px(1)), color::kGap);
    canvas.text(at - glm::dvec2(px(5), 0), {1, 0.5}, short_number_text(value + 0.0, 4), color::kDim);
  }
  if (const Moment* bad = timeline.find(timeline.first_bad.value_or(UINT64_MAX))) {
    const double x = axis.x(bad - timeline.moments.data());
    canvas.box({x, frame.origin.y}, frame.end(), faded(color::kError, 0.1));
  }
  for (std::size_t c = 0; c < chart.curves.size(); ++c)
    draw_history_curve(canvas, axis, scale, chart.curves[c], chart.inks[c]);
  const double below = frame.end().y + px(2);
  canvas.text({frame.origin.x, below}, {0, 0}, std::to_string(timeline.moments.front().step), color::kDim);
  canvas.text({frame.end().x, below}, {1, 0}, std::to_string(timeline.moments.back().step), color::kDim);
  canvas.text({frame.center().x, below}, {0.5, 0},
              chart.suffix.empty() && scale.is_logarithmic() ? "log scale" : chart.suffix, color::kDim);
}

/// The curves' names, and their values at one moment. It starts at `x`, and is cut off at the chart's end.
void draw_history_caption(Ui& ui, const Canvas& canvas, const MomentAxis& axis, const HistoryChart& chart,
                          std::size_t index, double x) {
  const double y = axis.frame.origin.y - px(3);
  canvas.list.PushClipRect(to_imgui(canvas.area.origin), to_imgui(canvas.area.origin + axis.frame.end()), true);
  for (std::size_t c = 0; c < chart.curves.size(); ++c) {
    const std::string value = ui.texts[fmt::format("plot.{}.{}", chart.id, c)] =
        short_number_text(chart.curves[c][index], chart.curves.size() > 1 ? 3 : 6);
    x += canvas.text({x, y}, {0, 1}, fmt::format("{} {}", chart.names[c], value), chart.inks[c]) + px(10);
  }
  canvas.list.PopClipRect();
}

/// Shows the kept moment that is nearest.
void go_to_moment(Ui& ui, const Layer& layer, const Timeline& timeline, std::size_t index) {
  const std::vector<Moment>& moments = timeline.moments;
  const auto distance = [&](const Moment& moment) {
    return moment.kept ? std::abs(&moment - &moments[index]) : PTRDIFF_MAX;
  };
  ui.controller.show_moment(layer.id, std::ranges::min_element(moments, {}, distance)->id);
  ui.workspace.playback.playing = false;
}

}  // namespace

void draw_history_plot(Ui& ui, const Layer& layer, const Canvas& canvas, double title_x) {
  const Feed* feed = ui.controller.history_of(layer);
  const std::shared_ptr<const Timeline> timeline = ui.controller.timeline(layer);
  if (!timeline || timeline->moments.empty()) {
    // Reading the frames may have been cancelled, or have failed.
    if (!timeline) ui.workspace.arrangement.show_history = ui.controller.timelines().is_reading_frames();
    return;
  }
  const std::vector<Moment>& moments = timeline->moments;
  const auto voxel = has_plane(ui.view()) ? voxel_at(layer.volume, crosshair_on_plane(ui.view())) : std::nullopt;
  const VoxelTrace none;
  const VoxelTrace& trace = voxel ? ui.controller.trace(layer, *voxel, *timeline) : none;
  std::array charts = history_charts(*timeline, trace, voxel);
  const std::vector<double> course = region_course(ui, layer);
  if (course.size() == moments.size()) {
    // It takes the place of the count of NaN, whose first bad frame the other plots still mark.
    const std::size_t last = ui.view().regions.size() - 1;
    charts[1] = {"region", {"Region's mean"}, {color::kAccent}, {course}, region_name(ui.view().regions[last], last)};
  }
  const Moment* found = timeline->find(feed != nullptr ? feed->shown : layer.frame);
  const std::size_t shown = found != nullptr ? found - moments.data() : moments.size() - 1;

  // The range has three values in its caption, and gets more room.
  constexpr std::array kEdges{0.0, 0.42, 0.69, 1.0};
  std::array<MomentAxis, 3> axes;
  std::size_t read = shown;
  for (std::size_t i = 0; i < charts.size(); ++i) {
    const glm::dvec2 low(std::round(kEdges[i] * canvas.size().x) + px(56), px(54));
    const glm::dvec2 high(std::round(kEdges[i + 1] * canvas.size().x) - px(10), canvas.size().y - px(22));
    axes[i] = {{low, glm::max(high - low, 1.0)}, moments.size()};
    ImGui::SetCursorScreenPos(to_imgui(canvas.area.origin + low));
    ImGui::InvisibleButton(charts[i].id, to_imgui(axes[i].frame.size));
    ui.rects[fmt::format("plot.{}", charts[i].id)] = {canvas.area.origin + low, axes[i].frame.size};
    if (ImGui::IsItemHovered() || ImGui::IsItemActive()) read = axes[i].index(ui.pointer().x - canvas.area.origin.x);
    if (ImGui::IsItemActive() && (read != shown || ImGui::IsItemActivated())) go_to_moment(ui, layer, *timeline, read);
  }
  for (std::size_t i = 0; i < charts.size(); ++i) {
    const MomentAxis& axis = axes[i];
    draw_history_chart(canvas, axis, charts[i], *timeline);
    for (const auto& [index, ink] : {std::pair(read, color::kDim), {shown, color::kAccent}}) {
      canvas.box({axis.x(index), axis.frame.origin.y}, {axis.x(index) + px(1), axis.frame.end().y}, faded(ink, 0.6));
    }
    draw_history_caption(ui, canvas, axis, charts[i], read, axis.frame.origin.x);
  }

  const char* unit = feed != nullptr ? "step" : "frame";
  const std::string& title = ui.texts["plot.title"] =
      fmt::format("{} at {} {}{}", layer.volume.name, unit, moments[read].step,
                  moments[read].kept ? "" : ", whose voxels are not kept");
  draw_dock_title(canvas, title_x, title);
  if (dock_button(ui, canvas.area, "plot.export", "Export CSV…", {"Save the statistics of each step"})) {
    ui.dialog = make_csv_dialog(ui, "Export the plots", file_stem(recipe_of(layer)) + "-steps.csv",
                                timeline_csv(moments, &trace, unit, course));
  }
}

}  // namespace voxloupe
