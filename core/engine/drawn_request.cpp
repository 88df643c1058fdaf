#include "core/engine/drawn_request.hpp"

#include "core/engine/label_masks.hpp"
#include "core/engine/nonfinite_layers.hpp"

namespace voxloupe {

RenderRequest as_drawn(Engine& engine, const RenderRequest& asked, const std::stop_token& stop) {
  RenderRequest request = with_label_masks(engine, with_nonfinite_layers(engine, asked, stop));
  RenderStyle& style = request.style;
  if (style.path.enabled) {
    style.light = {};
    style.step = RenderStyle{}.step;
    style.jitter = style.shadows = style.occlusion = false;
    style.marching = Marching::Quick;
    style.key_light = {};
  }
  return request;
}

}  // namespace voxloupe
