#include "viewer/ui/chrome.hpp"
#include "viewer/ui/widgets.hpp"

namespace voxloupe {
namespace {

void draw_waiting(Ui& ui, const Canvas& canvas) {
  const glm::dvec2 middle = glm::round(canvas.size() / 2.0);
  canvas.text(middle - glm::dvec2(0, px(64)), {0.5, 0.5}, ui.texts["waiting"] = "Waiting for a program's volumes",
              color::kText, true);
  canvas.box(middle - glm::dvec2(px(220), px(38)), middle + glm::dvec2(px(220), px(38)), color::kPanel);
  const auto line = [&](double down, const char* language, const char* call) {
    canvas.text(middle + glm::dvec2(-px(200), px(down)), {0, 0.5}, language, color::kDim);
    canvas.text(middle + glm::dvec2(-px(136), px(down)), {0, 0.5}, call, color::kText);
  };
  line(-14, "Python", "voxloupe.show(array, name=\"phi\")");
  line(14, "C++", "voxloupe::live::show(\"phi\", d_phi, {nx, ny, nz});");
  canvas.text(middle + glm::dvec2(0, px(62)), {0.5, 0.5}, "Listening at " + ui.controller.listening_at().string(),
              color::kDim);
}

}  // namespace

void draw_empty_view(Ui& ui, const Rect& area) {
  const Canvas canvas = window_canvas(area);
  canvas.box({0, 0}, area.size, color::kCanvas);
  if (ui.controller.tasks().has({TaskList::Kind::Open})) return;
  if (!ui.controller.listening_at().empty()) return draw_waiting(ui, canvas);
  canvas.text(area.size / 2.0, {0.5, 1.2}, "Drop a volume here", color::kText, true);
  canvas.text(area.size / 2.0, {0.5, -0.2}, "or press Ctrl+O to open one", color::kDim);
}

}  // namespace voxloupe
