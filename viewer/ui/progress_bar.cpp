#include "viewer/ui/progress_bar.hpp"

#include "viewer/ui/widgets.hpp"

namespace voxloupe {

void progress_bar(double fraction) {
  const Rect bar{from_imgui(ImGui::GetCursorScreenPos()), {ImGui::GetContentRegionAvail().x, px(4)}};
  ImGui::Dummy(to_imgui(bar.size));
  // Work that has not said how far it is gets a piece that goes to and fro.
  const double from = fraction > 0 ? 0 : 0.375 * (1 - std::cos(3 * ImGui::GetTime()));
  const double to = fraction > 0 ? std::min(fraction, 1.0) : from + 0.25;
  ImDrawList& list = *ImGui::GetWindowDrawList();
  list.AddRectFilled(to_imgui(bar.origin), to_imgui(bar.end()), color::kHovered, px(2));
  list.AddRectFilled(to_imgui(bar.origin + bar.size * glm::dvec2(from, 0)),
                     to_imgui(bar.origin + bar.size * glm::dvec2(to, 1)), color::kAccent, px(2));
}

}  // namespace voxloupe
