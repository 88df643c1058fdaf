#pragma once

#include "core/scene/requests.hpp"
#include "core/support/shared_list.hpp"
#include "core/volume/region.hpp"
#include "viewer/state/comparison.hpp"
#include "viewer/state/export_choice.hpp"
#include "viewer/state/keyframe.hpp"
#include "viewer/state/measurement.hpp"

namespace voxloupe {

/// What the user is looking at. Input edits it, the command line parses into it, and the panes derive requests from it.
struct View {
  Scene scene;
  SlicePlane plane;
  Slab slab;
  Camera camera;
  RenderStyle style;

  glm::dvec3 crosshair{0};         // in the world; see crosshair_on_plane
  double crosshair_angle = 0;      // degrees from x_delta towards y_delta, of the lines along which the side slices cut
  glm::dvec3 side_pan{0};          // from the box's centre to the world point that the side slices are centred on
  std::optional<int> turned_from;  // the standard plane that the plane has been tilted from, which side slices keep to
  bool neurological = false;       // standard planes have the patient's right on the right
  SharedList<Measurement> measurements;
  SharedList<Keyframe> keyframes;
  std::optional<ExportChoice> export_choice;  // the latest figure or movie
  SharedList<Region> regions;                 // in the world
  std::optional<double> above;                // the tables give the share of values above this
  Comparison comparison;
  std::optional<glm::dvec3> loupe_pin;  // in the world; without one the loupe follows the pointer
  glm::ivec2 slice_size{512};           // the picture that the plane's deltas are framed for
  glm::ivec2 volume_size{512};          // the picture that the camera's distance is framed for

  bool empty() const { return scene.layers.empty(); }
  /// The volume that gives the sampler's coordinates and the box. The view must not be empty.
  const Volume& base() const { return scene.layers.front().volume; }
  /// None once the layer has been removed.
  std::optional<std::size_t> index_of(LayerId id) const {
    const auto found = std::ranges::find(scene.layers, id, &Layer::id);
    return found == scene.layers.end() ? std::nullopt : std::optional<std::size_t>(found - scene.layers.begin());
  }

  bool operator==(const View&) const = default;
};

}  // namespace voxloupe
