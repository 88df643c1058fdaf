#include "core/io/images/ome_looks.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "core/io/looks.hpp"
#include "core/io/units.hpp"

namespace voxloupe::io {
namespace {

std::vector<ChannelLook> ome_channel_looks(pugi::xml_node pixels) {
  std::vector<ChannelLook> looks;
  for (const pugi::xml_node channel : children_named(pixels, "Channel")) {
    const Fields fields = attributes_of(channel);
    ChannelLook& look = looks.emplace_back();
    look.name = fields.text("Name");
    if (look.name.empty()) look.name = fields.text("Fluor");
    if (const auto rgba = to_integer(fields.text("Color"))) {
      look.color = color_from({*rgba >> 24 & 255, *rgba >> 16 & 255, *rgba >> 8 & 255}, 255);
    }
  }
  // White is the schema's default, which some writers spell out.
  if (std::ranges::count(looks, std::optional(glm::vec3(1)), &ChannelLook::color) == std::ssize(looks)) {
    for (ChannelLook& look : looks) look.color.reset();
  }
  return looks;
}

double ome_frame_seconds(pugi::xml_node pixels) {
  const Fields fields = attributes_of(pixels);
  const double stated =
      step_in_seconds(fields.real_or_nan("TimeIncrement"), fields.find("TimeIncrementUnit").value_or("s"));
  if (stated > 0) return stated;
  std::map<double, double> times;  // of each frame's first plane
  for (const pugi::xml_node node : children_named(pixels, "Plane")) {
    const Fields plane = attributes_of(node);
    const double frame = plane.real_or_nan("TheT");
    const double time = plane.real_or_nan("DeltaT");
    if (plane.real_or_nan("TheZ") != 0 || plane.real_or_nan("TheC") != 0 || !std::isfinite(frame + time)) continue;
    times[frame] = time * step_in_seconds(1, plane.find("DeltaTUnit").value_or("s"));
  }
  if (times.size() < 2) return 0;
  const auto [first, start] = *times.begin();
  const auto [last, end] = *times.rbegin();
  return step_in_seconds((end - start) / (last - first), "s");
}

}  // namespace

void take_ome_looks(pugi::xml_node pixels, Volume& volume) {
  volume.channel_looks = ome_channel_looks(pixels);
  volume.frame_seconds = ome_frame_seconds(pixels);
}

}  // namespace voxloupe::io
