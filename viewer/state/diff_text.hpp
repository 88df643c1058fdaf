#pragma once

#include "core/volume/diff.hpp"

namespace voxloupe {

/// Such as "12 of 4096 values differ".
std::string diff_verdict(const Diff& diff);

/// Such as "voxel 3, 4, 5, channel 1: 0.5 against 0.25", with the digits that tell the two apart. The frame and the
/// channel are named where `a` has several.
std::string pair_text(const ValuePair& pair, const Volume& a, const Volume& b);

}  // namespace voxloupe
