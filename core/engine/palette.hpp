#pragma once

#include <vector>

#include "core/scene/layer.hpp"

namespace voxloupe {

/// A layer's Palette, with the labels that follow it.
std::vector<std::byte> palette_bytes(const Layer& layer);

/// Paint::is_shaped
bool is_shaped(const Layer& layer, const std::vector<std::byte>& palette);

}  // namespace voxloupe
