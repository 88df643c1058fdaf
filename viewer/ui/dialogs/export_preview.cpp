#include "viewer/ui/dialogs/export_preview.hpp"

#include "core/support/failure.hpp"
#include "viewer/ui/figure.hpp"
#include "viewer/ui/widgets.hpp"

namespace voxloupe {
namespace {

constexpr int kMostPreviewPaths = 16;  // for each pixel

double fitting_factor(glm::dvec2 size, glm::dvec2 room) { return std::min(room.x / size.x, room.y / size.y); }

}  // namespace

void ExportPreview::start(Ui& ui, Workspace workspace, ExportChoice choice, double share, glm::dvec2 room) {
  problem_.clear();
  task_ = {};
  compose_export(workspace, choice, {"preview.png"});  // what is wrong at the true size is what the user needs to know
  // It is drawn at twice the size at which it is shown, so that small text keeps its shape.
  const double factor = std::min(1.0, 2 * fitting_factor(choice.size, room));
  choice.size = glm::max(glm::round(glm::dvec2(choice.size) * factor), 1.0);
  choice.line_width = std::max(choice.line_width * factor, 0.25);
  workspace.view.style.jitter = false;  // it would take many passes, and show no difference at this size
  int& paths = workspace.view.style.path.samples;
  if (paths == 0 || paths > kMostPreviewPaths) paths = kMostPreviewPaths;
  Export what = compose_export(std::move(workspace), choice, {"preview.png"});
  const auto frame = int(std::lround(share * (what.frames - 1)));
  task_ = ui.controller.preview_export(std::move(what), frame);
}

void ExportPreview::draw(Ui& ui, const Workspace& workspace, const ExportChoice& choice, double share,
                         const Rect& area) {
  try {
    if (task_.done()) picture_ = task_.take();
    // Playback and pushes may change the view more quickly than it is drawn, and then it would never be.
    if (const std::tuple question(choice, share, area.size); asked_ != question || (!task_ && asked_of_ != ui.view())) {
      asked_ = question;
      asked_of_ = ui.view();
      start(ui, workspace, choice, share, area.size);
    }
  } catch (const std::exception& error) {
    problem_ = sentence_of(error);
    picture_.reset();
  }

  const Canvas canvas = window_canvas(area);
  ui.texts["export.preview"] = task_ ? "Drawing…" : problem_;
  if (!picture_) {
    ImGui::SetCursorScreenPos(to_imgui(area.origin));
    return wrapped_text(ui.texts["export.preview"]);
  }
  const glm::dvec2 pixels = glm::dvec3(picture_->layout.dims);
  const glm::dvec2 size = glm::max(glm::round(pixels * fitting_factor(pixels, area.size)), 1.0);
  const glm::dvec2 corner = glm::round((area.size - size) / 2.0);
  const Rect& shown = ui.rects["export.preview"] = {area.origin + corner, size};
  canvas.box(corner - double(px(1)), corner + size + double(px(1)), color::kSelected);
  const SlicePlane plane{{pixels / 2.0, 0.5}, {pixels.x / size.x, 0, 0}, {0, pixels.y / size.y, 0}};
  const Scene scene{{Layer{.volume = *picture_, .window = {0, 255}}}, {Filter::Linear}};
  ui.services.draw_picture("export.preview", SliceRequest{scene, plane, {}, size}, {}, canvas.list, shown);
  if (task_) canvas.plate(corner + double(px(6)), {0, 0}, "Drawing…", color::kText);
}

}  // namespace voxloupe
