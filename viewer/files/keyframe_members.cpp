#include "viewer/files/view_members.hpp"

namespace voxloupe {
namespace {

void keyframe_look_members(Record& record, View& view, Keyframe::Look& look) {
  record.require("layer");
  layer_reference(record, "layer", view, look.layer);
  record.number("opacity", look.opacity, {0, 1});
  window_member(record, look.window);
  transfer_member(record, look.transfer);
  record.number("level", look.level, {-DBL_MAX, DBL_MAX});
}

void one_keyframe_members(Record& record, View& view, Keyframe& keyframe) {
  for (const char* name : {"camera", "center", "x_delta", "y_delta"}) record.require(name);
  record.object("camera", [&](Record& inner) { camera_members(inner, keyframe.camera); });
  record.vector("render_size", keyframe.volume_size, kPictureSide);
  record.vector("center", keyframe.plane.center);
  record.vector("x_delta", keyframe.plane.x_delta);
  record.vector("y_delta", keyframe.plane.y_delta);
  record.vector("slice_size", keyframe.slice_size, kPictureSide);
  crop_members(record, keyframe.crop_low, keyframe.crop_high);
  record.flag("show_plane", keyframe.show_plane);
  record.flag("cut_at_plane", keyframe.cut_at_plane);
  std::erase_if(keyframe.looks, [&](const Keyframe::Look& look) { return !view.index_of(look.layer); });
  record.list("looks", keyframe.looks,
              [&](Record& inner, Keyframe::Look& look) { keyframe_look_members(inner, view, look); });
}

}  // namespace

void keyframe_members(Record& record, View& view) {
  if (!record.takes("keyframes", !view.keyframes.empty())) return;
  record.list("keyframes", view.keyframes.edit(),
              [&](Record& inner, Keyframe& keyframe) { one_keyframe_members(inner, view, keyframe); });
}

}  // namespace voxloupe
