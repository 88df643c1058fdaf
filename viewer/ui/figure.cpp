#include "viewer/ui/figure.hpp"

#include "viewer/state/captions.hpp"
#include "viewer/state/compare.hpp"
#include "viewer/state/mosaic.hpp"
#include "viewer/state/motion.hpp"
#include "viewer/state/plane_edits.hpp"
#include "viewer/ui/figure_annotations.hpp"
#include "viewer/ui/layer_names.hpp"
#include "viewer/ui/panes/layouts.hpp"
#include "viewer/ui/recorder.hpp"

namespace voxloupe {
namespace {

constexpr glm::dvec2 kSizeAtScale1{640};
constexpr double kPanelGap = 4;
constexpr const char* kNoPlane = "xDelta and yDelta span no plane, so there is no slice.";

/// As the window divides its room: two to a row at the dividers, or three in equal columns.
std::vector<PlacedPane> layout_areas(const Workspace& workspace, glm::ivec2 size, double scale) {
  const Arrangement& arrangement = workspace.arrangement;
  const std::vector<PaneId> ids = shown_panes(workspace);
  const auto count = int(ids.size());
  const glm::ivec2 grid = count == 4 ? glm::ivec2(2) : glm::ivec2(count, 1);
  const auto found = arrangement.splits.find(arrangement.layout);
  const glm::dvec2 split = found != arrangement.splits.end() ? found->second : glm::dvec2(0.5);
  const auto gap = int(std::lround(kPanelGap * scale));
  std::vector<PlacedPane> placed;
  for (int i = 0; i < count; ++i) {
    Rect& area = placed.emplace_back(PlacedPane{ids[i]}).area;
    const glm::ivec2 cell(i % grid.x, i / grid.x);
    for (int axis = 0; axis < 2; ++axis) {
      const auto edge = [&](int line) {
        const double share = grid[axis] == 2 && line == 1 ? split[axis] : double(line) / grid[axis];
        return int(std::lround(share * (size[axis] + gap)));
      };
      area.origin[axis] = edge(cell[axis]);
      area.size[axis] = edge(cell[axis] + 1) - gap - area.origin[axis];
      if (area.size[axis] < 1) fail("{} × {} pixels leave no room for {} panes", size.x, size.y, count);
    }
  }
  return placed;
}

/// This holds for slices and MIPs, but not for a lit solid or a difference.
bool is_light_on_black(const PictureRequest& request) {
  const auto* render = std::get_if<RenderRequest>(&request);
  return render != nullptr ? is_projection(*render) : std::holds_alternative<SliceRequest>(request);
}

/// Makes the panels of each frame. Its fonts are made when they are first needed, on the thread that draws.
class Composer {
 public:
  Composer(Workspace workspace, ExportChoice choice, double scale)
      : workspace_(std::move(workspace)),
        choice_(std::move(choice)),
        scale_(std::min(scale * choice_.text_scale, Recorder::kLargestScale)) {
    if (choice_.subject == Subject::Mosaic) return;
    panes_ = choice_.subject == Subject::Layout ? layout_areas(workspace_, choice_.size, scale)
                                                : std::vector{PlacedPane{choice_.pane, {{0, 0}, choice_.size}}};
    frame_view(workspace_.view, panes_);
  }

  /// Throws what the first frame's panels would, and makes no fonts.
  void check() const {
    if (choice_.subject == Subject::Mosaic) lay_out_mosaic(workspace_.view, choice_, scale_);
    for (const auto& [id, area] : panes_) pane_parts(workspace_, id, area.size, 1);
  }

  std::vector<ExportPanel> panels(int frame) {
    const auto now = std::make_shared<Workspace>(workspace_);
    now->view = moved_view(workspace_.view, choice_, frame);
    return choice_.subject == Subject::Mosaic ? mosaic_panels(now) : pane_panels(now);
  }

 private:
  using Shared = std::shared_ptr<const Workspace>;

  std::vector<ExportPanel> pane_panels(const Shared& now) {
    std::vector<ExportPanel> panels;
    for (const auto& [id, area] : panes_) {
      // The other panes of a layout do not repeat the first one's names and colour bars.
      ExportChoice own = choice_;
      own.pane = id;
      if (!panels.empty()) {
        for (const Annotation once : {Annotation::Names, Annotation::ColorBar}) own.annotations.erase(once);
      }
      ExportPanel& panel =
          panels.emplace_back(ExportPanel{area.origin, area.size, pane_parts(*now, id, area.size, now->line_width)});
      for (PicturePart& part : panel.parts)
        part.dark_on_light = choice_.dark_on_light && is_light_on_black(part.request);
      if (choice_.annotations.empty()) continue;
      if (shows_volume(id)) {
        recorder().record(area.size, [&](const Canvas& on) { panel.strokes = figure_strokes(on, now->view, own); });
      }
      annotate(panel, [now, own](const Canvas& on) { annotate_pane(on, *now, own); });
    }
    return panels;
  }

  std::vector<ExportPanel> mosaic_panels(const Shared& now) {
    const Mosaic mosaic = lay_out_mosaic(now->view, choice_, scale_);
    const glm::ivec2 size = mosaic.tile_size;
    const double line_width = scale_for_size(now->line_width, choice_.size, size);
    std::vector<ExportPanel> panels;
    for (const Mosaic::Tile& tile : mosaic.tiles) {
      SliceRequest request = slice_request(now->view, now->view.scene.sampler, size, line_width);
      request.plane = stored_plane(now->view, tile.plane);
      const bool is_first = panels.empty();
      ExportPanel& panel =
          panels.emplace_back(ExportPanel{tile.origin, size, {{request, 0, size.x, choice_.dark_on_light}}});
      if (choice_.annotations.empty()) continue;
      annotate(panel, [this, now, tile, is_first](const Canvas& on) {
        annotate_tile(on, now->view, choice_, tile.plane, is_first);
      });
      if (mosaic.caption_height == 0) continue;
      annotate(panels.emplace_back(ExportPanel{tile.origin + glm::ivec2(0, size.y), {size.x, mosaic.caption_height}}),
               [caption = tile.caption](const Canvas& on) {
                 on.text({on.size().x / 2, 0}, {0.5, 0}, caption, color::kText);
               });
    }
    if (const int height = mosaic.legend_height; height > 0) {
      annotate(panels.emplace_back(ExportPanel{{0, mosaic.legend_top}, {choice_.size.x, height}}),
               [this, now, plane = mosaic.tiles.front().plane](const Canvas& on) {
                 draw_legend(on, now->view, choice_, plane);
               });
    }
    return panels;
  }

  /// On a dark background the text is as in the window. On a light or a clear one it suits what lies under it.
  void annotate(ExportPanel& panel, const std::function<void(const Canvas&)>& draw) {
    const glm::vec4 background = workspace_.view.scene.background;
    const bool on_light = brightness_on_paper(background) > 0.5;
    const bool in_ink = panel.parts.empty() ? choice_.dark_on_light : panel.parts.front().dark_on_light;
    const auto draw_on = [draw, in_ink](Canvas canvas) {
      canvas.dark_on_light = in_ink;
      draw(canvas);
    };
    panel.annotations = [this, size = panel.size, on_light, draw_on](std::span<const std::uint32_t> pixels) {
      return recorder().record(size, draw_on, on_light ? pixels : std::span<const std::uint32_t>());
    };
  }

  const Recorder& recorder() {
    if (recorder_) return *recorder_;
    const View& view = workspace_.view;
    std::string names = unit_symbol(view.base().geometry);
    for (const Layer& layer : view.scene.layers) names += layer.volume.name + figure_name(layer);
    return recorder_.emplace(scale_, names);
  }

  Workspace workspace_;
  ExportChoice choice_;
  double scale_;
  std::vector<PlacedPane> panes_;  // none for a mosaic
  std::optional<Recorder> recorder_;
};

}  // namespace

std::vector<PicturePart> pane_parts(const Workspace& workspace, PaneId pane, glm::ivec2 size, double line_width) {
  const View& view = workspace.view;
  // A picture of one row or column needs only one direction.
  const bool needs_plane = (size.x > 1 && size.y > 1) || view.slab.thickness > 0 || pane != PaneId::Slice;
  if (!shows_volume(pane) && needs_plane && !has_plane(view)) fail("{}", kNoPlane);
  const PictureRequest request =
      shows_volume(pane) ? PictureRequest(render_request(view, size)) : pane_request(view, pane, size, line_width);
  if (!compares(workspace)) return {{request, 0, size.x}};
  if (style_of(view.comparison, pane) == CompareStyle::Difference)
    return {{difference_request(view, request), 0, size.x}};
  if (style_of(view.comparison, pane) == CompareStyle::SideBySide) {
    return {{side_request(view, request, side_of(pane)), 0, size.x}};
  }
  const auto line = int(std::lround(view.comparison.wipe * size.x));
  return {{side_request(view, request, Side::Left), 0, line}, {side_request(view, request, Side::Right), line, size.x}};
}

Export compose_export(Workspace workspace, ExportChoice choice, std::vector<std::filesystem::path> files) {
  View& view = workspace.view;
  const bool is_mosaic = choice.subject == Subject::Mosaic;
  if (const std::string obstacle = motion_obstacle(view, choice); !obstacle.empty()) fail("{}", obstacle);
  if (is_mosaic && !has_plane(view)) fail("{}", kNoPlane);
  view.scene.background = choice.background.value_or(view.scene.background);
  if (choice.dark_on_light && brightness_on_paper(view.scene.background) <= 0.5) view.scene.background = glm::vec4(1);
  if (is_movie(files.front())) {
    if (choice.motion == Motion::Still) fail("an .mp4 needs a motion: a turntable, a sweep, playback or keyframes");
    if (view.scene.background.a < 1) fail("an .mp4 cannot have a clear background; PNG frames can");
    choice.size += choice.size % 2;  // its colours are stored for squares of four pixels
  }
  const glm::dvec2 plain_size = is_mosaic ? glm::dvec2(mosaic_shape(view, choice)) : kSizeAtScale1;
  if (choice.line_width > 0) workspace.line_width = choice.line_width;
  const double scale = choice.line_width > 0 ? choice.line_width : scale_for_size(1, plain_size, choice.size);
  const auto composer = std::make_shared<Composer>(workspace, choice, scale);
  composer->check();
  return {std::move(files),          choice.size,
          view.scene.background,     motion_frames(view, choice),
          motion_rate(view, choice), [composer](int frame) { return composer->panels(frame); }};
}

}  // namespace voxloupe
