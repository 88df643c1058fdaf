#include "core/scene/colormap.hpp"

#include <algorithm>
#include <charconv>

#include "core/scene/color.hpp"
#include "core/scene/published_colormaps.hpp"

namespace voxloupe {
namespace {

/// Evenly spaced colours, of six hexadecimal digits each.
std::string_view stops_of(Colormap map) {
  // clang-format off
  switch (map) {
    case Colormap::Gray: break;
    case Colormap::Bone: return "000000" "38384e" "707b8f" "a9c7c7" "ffffff";
    case Colormap::Hot: return "000000" "e60000" "ffd200" "ffffff";
    case Colormap::Viridis: return published::kViridis;
    case Colormap::Magma: return published::kMagma;
    case Colormap::Inferno: return published::kInferno;
    case Colormap::Plasma: return published::kPlasma;
    case Colormap::Cividis: return published::kCividis;
    case Colormap::Coolwarm: return published::kCoolwarm;
    // For signed values over a grey scan, against which all but the middle stands out.
    case Colormap::ColdHot:
      return "80ffff" "00d0ff" "0094ff" "1060ff" "2038e0" "404040" "e02010" "ff4800" "ff8400" "ffc400" "ffff60";
    // Cyclic, and of nearly even lightness.
    case Colormap::Phase: return "2aa7b8" "6f93e8" "c277cc" "e8706f" "bd9227" "5fab5c" "2aa7b8";
    case Colormap::Red: return "000000" "ff0000";
    case Colormap::Green: return "000000" "00ff00";
    case Colormap::Blue: return "000000" "2a5cff";
    case Colormap::Cyan: return "000000" "00ffff";
    case Colormap::Magenta: return "000000" "ff00ff";
    case Colormap::Yellow: return "000000" "ffff00";
  }
  return "000000" "ffffff";
  // clang-format on
}

}  // namespace

glm::vec3 colormap_color(Colormap map, float position) {
  const std::string_view stops = stops_of(map);
  const auto stop = [&](std::size_t index) {
    unsigned hex = 0;
    std::from_chars(stops.data() + 6 * index, stops.data() + 6 * index + 6, hex, 16);
    return rgb(hex);
  };
  const std::size_t last = stops.size() / 6 - 1;
  const float place = (position > 0 ? std::min(position, 1.0F) : 0) * float(last);
  const std::size_t below = std::min(std::size_t(place), last - 1);
  return glm::mix(stop(below), stop(below + 1), place - float(below));
}

}  // namespace voxloupe
