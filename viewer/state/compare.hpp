#pragma once

#include "viewer/state/pictures.hpp"
#include "viewer/state/workspace.hpp"

namespace voxloupe {

enum class Side { Left, Right };

constexpr Side side_of(PaneId id) {
  return id == PaneId::Compared || id == PaneId::ComparedVolume ? Side::Left : Side::Right;
}
inline bool compares(const Workspace& workspace) { return workspace.arrangement.layout == Layout::Compare; }

struct ComparedLayers {
  std::size_t left;   // a source, or A
  std::size_t right;  // its result, or B
};

/// The topmost result whose source is in the view; a visible one if there is any.
std::optional<ComparedLayers> result_and_source(const View& view);

/// The two that Compare shows. Without them it shows two samplers.
std::optional<ComparedLayers> compared_layers(const View& view);

/// Enters Compare with this result on the right.
void compare_with_source(Workspace& workspace, std::size_t result);

/// Enters Compare with two layers and their difference. A is selected, since its look serves for both.
void compare_layers(Workspace& workspace, std::size_t a, std::size_t b);

/// How a pane shows the comparison. All is made of panes of the other styles.
CompareStyle style_of(const Comparison& comparison, PaneId pane);

/// The panes of the Compare layout, from the left.
std::vector<PaneId> compare_panes(const Comparison& comparison);

/// The view's scene, as one side shows it.
Scene side_scene(const View& view, Side side);

/// What one side shows of a slice or a 3D picture of the view.
PictureRequest side_request(const View& view, PictureRequest request, Side side);

/// The right side less the left; but of two layers, A less B, as Subtract and `voxloupe diff` have it.
PictureRequest difference_request(const View& view, const PictureRequest& request);

/// Such as "Linear  −  Point".
std::string difference_label(const View& view);

/// What sets a side apart from the other, such as "Linear, wrap".
std::string side_label(const View& view, Side side);

/// Such as "clamp", or "wrap, clamp, border" where the axes differ.
std::string address_label(const AddressModes& modes);

}  // namespace voxloupe
