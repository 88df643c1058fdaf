#include "viewer/state/motion.hpp"

#include <fmt/core.h>

#include "viewer/state/folder.hpp"
#include "viewer/state/keyframe_edits.hpp"
#include "viewer/state/linked_planes.hpp"
#include "viewer/state/plane_edits.hpp"
#include "viewer/state/time_edits.hpp"

namespace voxloupe {
namespace {

constexpr int kPastAnyEnd = 1 << 30;  // voxels
constexpr int kTurntableFrames = 180;
constexpr int kFramesBetweenKeyframes = 60;

/// Moves a pane's slice to the volume's first voxels, and returns the steps from there to its last.
int rewind_pane(View& view, PaneId pane) {
  step_pane(view, pane, kPastAnyEnd);
  const SlicePlane last = pane_plane(view, pane);
  step_pane(view, pane, -kPastAnyEnd);
  const glm::dvec3 normal = plane_normal(last);
  const double depth = std::abs(glm::dot(normal, last.center - pane_plane(view, pane).center));
  return int(std::lround(depth / voxel_step(view.base(), normal)));
}

int slices_in(glm::dvec2 range, int steps) { return int(std::lround(std::abs(range.y - range.x) * steps)) + 1; }

}  // namespace

std::string motion_obstacle(const View& view, const ExportChoice& choice) {
  const bool is_mosaic = choice.subject == Subject::Mosaic;
  if (choice.motion == Motion::Turntable &&
      (is_mosaic || (choice.subject == Subject::Pane && !shows_volume(choice.pane))))
    return "a turntable needs the 3D picture";
  if (choice.motion == Motion::Sweep && is_mosaic) return "a mosaic shows its slices at once, and cannot sweep";
  if (choice.motion == Motion::Sweep && !has_plane(view)) return "xDelta and yDelta span no plane to sweep";
  if (choice.motion == Motion::Playback && frame_count(view) == 1) return "playback needs a layer with several frames";
  if (choice.motion == Motion::Keyframes && view.keyframes.size() < 2)
    return fmt::format("a movie between keyframes needs two or more, and the view has {}", view.keyframes.size());
  return "";
}

int motion_frames(const View& view, const ExportChoice& choice) {
  if (choice.motion == Motion::Still) return 1;
  if (choice.frames > 0) return choice.frames;
  if (choice.motion == Motion::Turntable) return kTurntableFrames;
  if (choice.motion == Motion::Playback) return frame_count(view);
  if (choice.motion == Motion::Keyframes) return kFramesBetweenKeyframes * int(view.keyframes.size() - 1) + 1;
  View swept = view;
  return slices_in(choice.slice_range(), rewind_pane(swept, choice.pane));
}

double motion_rate(const View& view, const ExportChoice& choice) {
  if (choice.frames_per_second > 0) return choice.frames_per_second;
  const bool has_few_steps = choice.motion == Motion::Sweep && motion_frames(view, choice) < 90;
  return choice.motion == Motion::Playback || has_few_steps ? 10 : 30;
}

View moved_view(View view, const ExportChoice& choice, int frame) {
  const int frames = motion_frames(view, choice);
  if (choice.motion == Motion::Turntable) {
    view.camera.azimuth += 360.0 * frame / frames;
  } else if (choice.motion == Motion::Playback) {
    set_frame(view, int(std::int64_t(frame) * frame_count(view) / frames));
  } else if (choice.motion == Motion::Keyframes) {
    show_between_keyframes(view, double(frame) / std::max(frames - 1, 1));
  } else if (choice.motion == Motion::Sweep) {
    go_to_place(view, choice.pane, choice.slice_range(), frame, frames);
    // In 3D alone, nothing else would show the plane move.
    if (choice.subject == Subject::Pane && shows_volume(choice.pane) && !view.style.show_plane)
      view.style.cut_at_plane = true;
  }
  return view;
}

void go_to_place(View& view, PaneId pane, glm::dvec2 range, int index, int count) {
  const int steps = rewind_pane(view, pane);
  const double voxels = steps * std::lerp(range.x, range.y, count > 1 ? double(index) / (count - 1) : 0.5);
  if (count <= slices_in(range, steps) || is_side_slice(pane)) return step_pane(view, pane, int(std::lround(voxels)));
  push_plane(view, voxels * voxel_step(view.base(), plane_normal(world_plane(view))));
}

bool is_movie(const std::filesystem::path& path) { return name_ends_with(path.string(), ".mp4"); }

std::vector<std::filesystem::path> export_files(const View& view, const ExportChoice& choice,
                                                const std::filesystem::path& path) {
  if (choice.motion == Motion::Still || is_movie(path)) return {path};
  std::vector<std::filesystem::path> files(motion_frames(view, choice), path);
  const std::size_t digits = std::max<std::size_t>(std::to_string(files.size() - 1).size(), 3);
  for (std::size_t frame = 0; frame < files.size(); ++frame) {
    files[frame].replace_filename(
        fmt::format("{}-{:0{}}{}", path.stem().string(), frame, digits, path.extension().string()));
  }
  return files;
}

}  // namespace voxloupe
