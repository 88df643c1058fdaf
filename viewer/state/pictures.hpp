#pragma once

#include <variant>

#include "viewer/state/view.hpp"

namespace voxloupe {

/// The picture of `right` less `left`.
template <class Request>
struct DifferenceRequest {
  Request left, right;
  glm::ivec2 size;
  double gain = 1;

  bool operator==(const DifferenceRequest&) const = default;
};

/// Of a difference that has been drawn: real values in a slice, and levels from 0 to 255 in 3D.
struct DifferenceFigures {
  double largest;  // in size
  double rms;
  std::size_t pixels;  // where both sides are finite
  Colormap colormap;   // which runs from -reach to reach
  double reach;
};

/// What a pane asks to have drawn. viewer/pictures/passes.cpp says how each kind is.
using PictureRequest =
    std::variant<SliceRequest, RenderRequest, DifferenceRequest<SliceRequest>, DifferenceRequest<RenderRequest>>;

// These leave what is empty transparent, so that a pane can put the view's background beneath the picture.

inline SliceRequest slice_request(const View& view, const Sampler& sampler, glm::ivec2 size, double scale) {
  return {{view.scene.layers, sampler, glm::vec4(0)}, view.plane, view.slab, size, float(scale)};
}

inline RenderRequest render_request(const View& view, glm::ivec2 size) {
  RenderRequest request{{view.scene.layers, view.scene.sampler, glm::vec4(0)}, view.camera, view.style, {}, size};
  if (!spans_a_plane(view.plane)) request.style.show_plane = request.style.cut_at_plane = false;
  if (request.style.show_plane || request.style.cut_at_plane) request.plane = view.plane;
  return request;
}

}  // namespace voxloupe
