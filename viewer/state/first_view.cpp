#include "viewer/state/first_view.hpp"

#include "core/scene/color.hpp"
#include "core/scene/presets.hpp"
#include "viewer/state/camera_edits.hpp"
#include "viewer/state/curve_edits.hpp"
#include "viewer/state/plane_edits.hpp"
#include "viewer/state/voxel_search.hpp"

namespace voxloupe {
namespace {

void suit_modality(View& view) {
  Layer& base = view.scene.layers.front();
  if (base.style != LayerStyle::Image) return;
  const Modality modality = base.volume.modality;
  const bool alone = std::ranges::none_of(view.scene.layers, [](const Layer& layer) { return layer.data->overlay; });
  if (modality == Modality::Statistic && looks_signed(base.volume, statistics_of(base)))
    apply_preset(base, Preset::Signed, statistics_of(base));
  if (alone && (modality == Modality::Emission || modality == Modality::Dose)) set_colormap(base, Colormap::Inferno);
  if (modality == Modality::DensityMap) base.surface_color = rgb(0x86b6e8);
  if (!alone) return;
  if (modality == Modality::DensityMap) view.style.mode = RenderMode::Iso;
  if (modality == Modality::Emission || base.blend == Blend::Add) view.style.mode = RenderMode::Mip;
  // A slice would hide half of a surface, and outshine a thin stack's projection.
  view.style.show_plane = view.style.mode == RenderMode::Dvr;
}

}  // namespace

View first_view(const std::vector<Layer>& layers, const View& previous, Automatic automatic) {
  View view{
      .neurological = previous.neurological, .slice_size = previous.slice_size, .volume_size = previous.volume_size};
  // Not quite black, so that the edge of a volume with a black background can be seen.
  view.scene.background = glm::vec4(rgb(0x0d0e10), 1);
  view.style.show_plane = true;
  view.style.jitter = true;
  add_layers(view, layers);
  if (automatic.look) suit_modality(view);
  if (let_overlays_show(view.scene.layers)) view.style.show_plane = false;  // it would hide half of each
  reset_plane(view);
  if (const Layer& top = view.scene.layers.back(); top.data->labelled_voxel)
    go_to_voxel(view, top.volume, {*top.data->labelled_voxel});
  frame_camera(view, automatic.camera ? suited_camera(view.base()) : Camera{});
  return view;
}

View plain_view(const std::vector<Layer>& layers, const View& previous, Automatic automatic) {
  View view{.scene = {layers}, .slice_size = previous.slice_size, .volume_size = previous.volume_size};
  let_overlays_show(view.scene.layers);
  view.plane = fitted_plane(view.base(), view.scene.sampler.space, 2, view.slice_size);
  if (automatic.camera) view.camera = suited_camera(view.base());
  view.camera.distance = fitted_distance(view.camera, view.base(), view.volume_size);
  return view;
}

bool let_overlays_show(std::vector<Layer>& layers, bool live_too) {
  Layer& base = layers.front();
  const auto lies_over = [](const Layer& layer) { return layer.visible && layer.data->overlay; };
  if (std::ranges::none_of(layers, lies_over) || base.data->shown.empty() || (base.data->is_pushed() && !live_too))
    return false;
  if (base.style != LayerStyle::Image || base.transfer.points.empty() || shows_bone(base, statistics_of(base)))
    return false;
  if (base.transfer != base.data->shown_as(base.channels).look.transfer) return false;
  // A path through the whole then takes about half of the light.
  const auto faint = float(3.5 * base.volume.geometry.smallest_spacing() / box_diagonal(base.volume));
  const float densest = std::ranges::max(base.transfer.points, {}, &TransferPoint::opacity).opacity;
  for (TransferPoint& point : base.transfer.points) point.opacity *= std::min(faint / densest, 1.0F);
  return true;
}

}  // namespace voxloupe
