#pragma once

#include <cmath>
#include <optional>

#include "core/scene/colormap.hpp"
#include "core/scene/transfer_function.hpp"
#include "core/volume/label_choice.hpp"
#include "core/volume/volume.hpp"

namespace voxloupe {

/// Color keeps the channels: pictures show the first three as red, green and blue, and 3D takes its opacity from the
/// largest of them. The other modes make one value of them, after filtering.
enum class ChannelMode : std::uint8_t { Color, Single, Sum, Magnitude, Phase };
constexpr auto names_of(ChannelMode) { return std::array{"color", "single", "sum", "magnitude", "phase"}; }

/// For Sum, Magnitude and Phase, with 0 in the channels that are absent.
VL_KERNEL_CALL float combine_channels(ChannelMode mode, glm::vec4 v) {
  if (mode == ChannelMode::Sum) return v.x + v.y + v.z + v.w;
  if (mode == ChannelMode::Phase) return atan2f(v.y, v.x);
  return float(glm::length(glm::dvec4(v)));  // in double, where the squares cannot overflow
}

/// A volume of one channel ignores Color and Sum. One of more than four cannot be combined.
struct Channels {
  ChannelMode mode = ChannelMode::Color;
  int index = 0;  // for Single

  bool operator==(const Channels&) const = default;
};

/// Labels are never interpolated. Each has its file's colour or else its label_color, and 0 is empty.
enum class LayerStyle : std::uint8_t { Image, Labels, LabelOutlines };
constexpr auto names_of(LayerStyle) { return std::array{"image", "labels", "label-outlines"}; }

/// How a layer covers those before it in a slice or a MIP. Threshold leaves out values at or below the window's low
/// end.
enum class Blend : std::uint8_t { Over, Threshold, Add };
constexpr auto names_of(Blend) { return std::array{"over", "threshold", "add"}; }

/// How a layer is drawn in 3D: direct volume rendering, maximum intensity projection, or an isosurface.
enum class RenderMode : std::uint8_t { Dvr, Mip, Iso };
constexpr auto names_of(RenderMode) { return std::array{"dvr", "mip", "iso"}; }

/// What slices draw of a layer whose first channels are the components of vectors, along the grid's x, y and z.
enum class VectorStyle : std::uint8_t { None, Arrows, Streamlines };

constexpr auto names_of(VectorStyle) { return std::array{"none", "arrows", "streamlines"}; }

struct ValueRange {
  double low = 0;
  double high = 1;

  bool operator==(const ValueRange&) const = default;
};

/// Names a layer for as long as the program runs, wherever it moves in its list. 0 is that of no layer.
enum class LayerId : std::uint64_t {};

struct DataSet;  // viewer/state/data_set.hpp

/// A volume, and how it is shown. All values are real values.
struct Layer {
  Volume volume;
  int frame = 0;
  Channels channels;
  LayerStyle style = LayerStyle::Image;
  bool visible = true;
  float opacity = 1;
  Blend blend = Blend::Over;
  bool blend_hides_in_3d =
      true;              // what Blend::Threshold leaves out; views of the first release have it in slices alone
  double threshold = 0;  // an image is clear, in slices and in 3D, where its value is nearer to zero

  ValueRange window;  // for slices and MIP
  Colormap colormap = Colormap::Gray;
  std::optional<glm::vec3> tint;  // a map from black to this takes the colour map's place
  bool inverted = false;
  double gamma = 1;
  bool log_scale = false;
  double contour_spacing = 0;    // slices draw a line at each multiple, and a bold one at zero; 0 for none
  bool mark_nonfinite = false;   // slices show NaN and infinity in colours of their own; otherwise they are empty
  bool nonfinite_in_3d = false;  // 3D shows them as solids of those colours; otherwise they are clear
  VectorStyle vectors = VectorStyle::None;
  double vector_spacing = 24;  // between arrows, and at most between streamlines, in pixels at a line width of 1

  TransferFunction transfer;  // for DVR
  double boundaries = 0;      // opacity falls in proportion where the value changes by less than this in a voxel
  double level = 0;           // for the isosurface
  glm::vec3 surface_color{0.93F, 0.88F, 0.78F};
  std::optional<RenderMode> mode;  // without one, it follows RenderStyle::mode

  SharedList<LabelLook> label_looks;  // in the order of their labels; each replaces the file's for its label
  LabelChoice shown_labels;
  bool masks_in_3d = false;  // 3D draws the image layers only within the shown labels, and not the labels themselves

  // These two are the viewer's, and change no picture.
  LayerId id{};
  std::shared_ptr<const DataSet> data;  // where `volume` is from, and what is known of it

  bool operator==(const Layer&) const = default;
};

/// The most layers that are visible at once.
constexpr int kMaxLayers = 8;

}  // namespace voxloupe
