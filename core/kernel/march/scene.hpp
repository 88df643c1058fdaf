#pragma once

// A 3D picture as the marcher sees it. Scene space has the world's axes, and the smallest spacing of the visible layers
// as its unit.

#include "core/kernel/bricks.hpp"
#include "core/kernel/macrocells.hpp"
#include "core/kernel/paint.hpp"
#include "core/kernel/transfer_table.hpp"
#include "core/scene/requests.hpp"

namespace voxloupe {

/// Rays stop once they are this opaque.
constexpr float kOpaque = 0.99F;

/// A box that may be rotated and sheared: the points that its map takes into 0..size.
struct SceneBox {
  glm::mat3 from_scene;
  glm::vec3 offset;
  glm::vec3 size;

  bool operator==(const SceneBox&) const = default;
};

struct KeyLight {
  glm::vec3 travel;          // the way that its light goes
  bool is_headlight = true;  // then it goes along each ray
};

/// Where a layer's gradients come from, from the dearest to the cheapest.
enum class Normals : std::uint8_t {
  Filtered,   // central differences under the layer's own filter
  Trilinear,  // central differences under a trilinear filter
  Stored,     // one fetch from the texture that NormalJob makes
  None,       // the picture is not lit
};

/// The work that the marcher may save on one layer. core/engine/march_quality.hpp chooses it by measuring the error.
struct MarchQuality {
  Normals normals;
  bool double_steps;  // two samples take their colour and opacity from one value, midway between them
  float run_weight;   // successive samples share a normal until they add this much opacity to the pixel
};

struct MarchLayer {
  Field field;               // of a streamed layer, the atlas
  const BrickTable* bricks;  // null unless it is streamed
  Macrocells macrocells;
  TransferTable table;  // for DVR of an image
  Paint paint;
  // CUDA's objects, which clamp and take texel coordinates. Each filters linearly, or takes the nearest texel under
  // the point filter and for labels that are not smooth.
  unsigned long long clamped;
  unsigned long long normals;
  SceneBox box;          // maps to texels
  float step;            // in the layer's smallest spacing
  float stride;          // as BrickLevel::stride, for a whole texture beside streamed layers
  float opacity;         // of a surface, or of one step through a label
  float level;           // of the isosurface
  float gradient_scale;  // brings differences near 1, where their squares neither overflow nor vanish
  float boundary_scale;  // from the length of such a gradient to the share of the opacity; 0 for none
  int surface_color;     // from pack_color30
  RenderMode mode;
  bool object_below;  // the isosurface encloses the values below its level
  bool smooth_labels;
  bool has_edges;  // an address mode differs from clamping

  VL_KERNEL bool labelled() const { return paint.style != LayerStyle::Image; }
  VL_KERNEL bool colored() const { return field.mode == ChannelMode::Color; }
  /// The texture unit does all the filtering and addressing, so that a sample is one fetch.
  VL_KERNEL bool is_fetched() const {
    return !has_edges && boundary_scale == 0 && (field.filter == Filter::Point || field.filter == Filter::Linear);
  }
  VL_KERNEL int channels_read() const {
    const ChannelMode reduction = field.mode;
    return reduction == ChannelMode::Single
               ? 1
               : glm::min(field.channels, colored() ? 3 : (reduction == ChannelMode::Phase ? 2 : 4));
  }
};

/// The layers of a 3D picture, and the part of space that is drawn.
struct MarchScene {
  float step;
  Light light;
  KeyLight key;
  bool cropped;
  bool cut;
  bool streamed;  // some layer is
  SceneBox crop;
  glm::vec4 plane;  // a unit normal and an offset; the cut leaves out the positive side
  int layer_count;
  MarchQuality qualities[kMaxLayers];
  MarchLayer layers[kMaxLayers];
};

/// One pass's rays through the pixels of a picture.
struct RayGrid {
  glm::vec3 eye;
  glm::vec3 forward;  // of length 1
  glm::vec3 right;    // for each pixel: a change of the direction or, if orthographic, of the origin
  glm::vec3 down;
  glm::vec2 to_offset;  // from a pixel to its offset from the centre, jitter included
  float unit;           // of scene space, in the world
  bool orthographic;
  bool jitter;
  int pass;
};

}  // namespace voxloupe
