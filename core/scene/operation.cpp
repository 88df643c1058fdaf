#include "core/scene/operation.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace voxloupe {
namespace {

std::string text_of(const BoxFilter& box) { return fmt::format("box:{}", box.radius); }
std::string text_of(const Gaussian& gaussian) { return fmt::format("gauss:{}", gaussian.sigma); }
std::string text_of(const GradientLength& /*gradient*/) { return "gradient"; }
std::string text_of(const Materials& materials) { return fmt::format("material:{}", fmt::join(materials.levels, ",")); }
std::string text_of(const Subtract& subtract) { return "subtract:" + subtract.other.volume.name; }

std::string text_of(const Crop& crop) {
  const auto& [begin, end] = crop.box;
  return fmt::format("crop:{},{},{},{},{},{}", begin.x, begin.y, begin.z, end.x, end.y, end.z);
}

}  // namespace

std::string describe(const Operation& operation) {
  return std::visit([](const auto& kind) { return text_of(kind); }, operation);
}

}  // namespace voxloupe
