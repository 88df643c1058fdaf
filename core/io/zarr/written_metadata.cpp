#include "core/io/zarr/written_metadata.hpp"

#include <fmt/core.h>

#include "core/io/looks.hpp"
#include "core/io/numpy_types.hpp"
#include "core/io/units.hpp"
#include "core/io/zarr/own_attributes.hpp"
#include "core/support/progress.hpp"
#include "core/volume/summary.hpp"

namespace voxloupe::io::zarr {
namespace {

/// A list with an entry for each of the written_axes.
template <class T>
Json along_axes(const Volume& volume, T frames, T channels, glm::vec<3, T> space) {
  Json list = Json::array();
  for (const char axis : written_axes(volume))
    list.push_back(axis == 't' ? frames : axis == 'c' ? channels : space[axis - 'x']);
  return list;
}

Json axes_of(const Volume& volume) {
  Json axes = Json::array();
  for (const char name : written_axes(volume)) {
    Json axis{{"name", std::string{name}}, {"type", name == 't' ? "time" : name == 'c' ? "channel" : "space"}};
    if (name >= 'x' && !volume.geometry.unit.empty()) axis["unit"] = unit_in_full(volume.geometry.unit);
    if (name == 't' && volume.frame_seconds > 0) axis["unit"] = "second";
    axes.push_back(std::move(axis));
  }
  return axes;
}

// The schema demands a colour and a window, so a channel that lacks them gets a usual colour and its range.
Json omero_channel(const ChannelLook& look, const Volume& coarsest, int channel) {
  constexpr std::array kColors{"00FF00", "FF00FF", "0000FF", "FFFF00", "FF0000", "00FFFF"};
  const char* usual = coarsest.layout.channels == 1 ? "FFFFFF" : kColors[channel % kColors.size()];
  std::optional<glm::dvec2> window = look.window;
  if (!window) {
    const Summary values = summarize_frame(extract_channel(coarsest, channel), 0, {});
    window = window_between(values.min(), values.max());
  }
  const glm::dvec2 ends = window.value_or(glm::dvec2(0, 1));
  return {{"label", look.name},
          {"active", look.visible},
          {"color", look.color ? color_hex(*look.color) : usual},
          {"window", {{"min", ends.x}, {"max", ends.y}, {"start", ends.x}, {"end", ends.y}}}};
}

/// It has no place for a label's channel.
Json image_label_of(const Volume& volume) {
  Json image_label{{"version", "0.4"}};
  if (!volume.label_looks || volume.layout.channels > 1) return image_label;
  for (const LabelLook& look : *volume.label_looks) {
    if (look.color) {
      const glm::ivec3 bytes = color_bytes(*look.color);
      image_label["colors"].push_back({{"label-value", look.label}, {"rgba", {bytes.r, bytes.g, bytes.b, 255}}});
    }
    if (!look.name.empty()) image_label["properties"].push_back({{"label-value", look.label}, {"name", look.name}});
  }
  return image_label;
}

}  // namespace

std::string written_axes(const Volume& volume) {
  return fmt::format("{}{}zyx", volume.frames > 1 ? "t" : "", volume.layout.channels > 1 ? "c" : "");
}

Json array_metadata(const Volume& volume, ScalarType type, const PlannedLevel& level) {
  return {
      {"zarr_format", 2},
      {"shape", along_axes(volume, volume.frames, volume.layout.channels, level.reduction.dims())},
      {"chunks", along_axes(volume, 1, 1, level.chunk)},
      {"dtype", dtype_string(type)},
      {"compressor", {{"id", "blosc"}, {"cname", "zstd"}, {"clevel", kBloscLevel}, {"shuffle", 1}, {"blocksize", 0}}},
      {"filters", nullptr},
      {"fill_value", 0},
      {"order", "C"},
      {"dimension_separator", "/"}};
}

Json image_attributes(const Volume& volume, const std::vector<PlannedLevel>& levels, const Volume& coarsest) {
  const double time_step = volume.frame_seconds > 0 ? volume.frame_seconds : 1;
  Json datasets = Json::array();
  for (const PlannedLevel& level : levels) {
    const Json scale{{"type", "scale"},
                     {"scale", along_axes(volume, time_step, 1.0, Geometry{level.ome_from_voxel}.spacing())}};
    const Json translation{{"type", "translation"},
                           {"translation", along_axes(volume, 0.0, 0.0, glm::dvec3(level.ome_from_voxel[3]))}};
    datasets.push_back(
        {{"path", std::to_string(datasets.size())}, {"coordinateTransformations", Json::array({scale, translation})}});
  }
  const Json multiscale{{"version", "0.4"},
                        {"name", volume.name},
                        {"type", volume.holds_labels ? "nearest" : "mean"},
                        {"axes", axes_of(volume)},
                        {"datasets", datasets}};
  Json attributes{{"multiscales", Json::array({multiscale})}, {kOwnAttribute, own_attributes(volume)}};
  if (volume.holds_labels && is_integer(volume.layout.type)) attributes["image-label"] = image_label_of(volume);
  for (int i = 0; i < std::ssize(volume.channel_looks); ++i)
    attributes["omero"]["channels"].push_back(omero_channel(volume.channel_looks[i], coarsest, i));
  return attributes;
}

}  // namespace voxloupe::io::zarr
