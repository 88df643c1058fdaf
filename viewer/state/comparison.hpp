#pragma once

#include "core/scene/sampler.hpp"

namespace voxloupe {

/// Samplers shows the scene through two samplers. Source shows a result layer, and the layer that it was made from.
enum class CompareSubject { Samplers, Source };
constexpr auto names_of(CompareSubject) { return std::array{"samplers", "source"}; }

enum class CompareStyle { SideBySide, Wipe, Difference };
constexpr auto names_of(CompareStyle) { return std::array{"side-by-side", "wipe", "difference"}; }

/// What the Compare layout shows. The right side has the scene's sampler, or the result.
struct Comparison {
  CompareSubject subject = CompareSubject::Samplers;
  CompareStyle style = CompareStyle::SideBySide;
  bool in_3d = false;
  double wipe = 0.5;               // the left side's share of the picture
  Sampler sampler{Filter::Point};  // the left side's
  bool own_addressing = false;     // otherwise only the filter of `sampler` counts, and the rest is the scene's

  bool operator==(const Comparison&) const = default;
};

}  // namespace voxloupe
