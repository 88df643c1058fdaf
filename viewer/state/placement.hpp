#pragma once

// Edits of where a layer's voxels lie in the world. They become part of how its file is read, and so are saved.

#include "viewer/state/data_set.hpp"
#include "viewer/state/view.hpp"

namespace voxloupe {

/// Results and live layers have no file of their own to be read in another way.
bool can_be_placed(const Layer& layer);

/// Sets the spacing of a layer, and of all that share its grid.
void set_spacing(View& view, std::size_t index, glm::dvec3 spacing);

/// Of a layer, and of those that share its data set. It must not be a result.
void set_geometry(View& view, std::size_t index, const Geometry& geometry);

/// Whether a layer has no geometry, and the shape of a first layer that has one.
bool could_take_geometry(const View& view, std::size_t index);
/// Gives it the first layer's.
void take_geometry(View& view, std::size_t index);

/// A warning where `other` was most likely meant to lie over `base`, and does not. That of an overlay says how to
/// line it up.
std::optional<std::string> misplacement(const Volume& base, const Volume& other, bool is_overlay = true);

}  // namespace voxloupe
