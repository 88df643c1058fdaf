#include "core/scene/transfer_function.hpp"

#include <algorithm>

namespace voxloupe {

glm::vec4 TransferFunction::at(double value) const {
  if (points.empty()) return glm::vec4(0);
  const auto rgba = [](const TransferPoint& point) { return glm::vec4(point.color, point.opacity); };
  const auto above = std::ranges::upper_bound(points, value, {}, &TransferPoint::value);
  if (above == points.begin()) return rgba(points.front());
  if (above == points.end()) return rgba(points.back());
  const TransferPoint& below = *(above - 1);
  return glm::mix(rgba(below), rgba(*above), float((value - below.value) / (above->value - below.value)));
}

}  // namespace voxloupe
