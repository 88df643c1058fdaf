#pragma once

#include "core/scene/layer.hpp"
#include "core/scene/sampler.hpp"

namespace voxloupe {

/// Samplers shows the scene through two samplers. Source shows a result layer, and the layer that it was made from.
/// Layers shows any two, A and B.
enum class CompareSubject { Samplers, Source, Layers };
constexpr auto names_of(CompareSubject) { return std::array{"samplers", "source", "layers"}; }

/// All is the two sides, and their difference beside them.
enum class CompareStyle { SideBySide, Wipe, Difference, All };
constexpr auto names_of(CompareStyle) { return std::array{"side-by-side", "wipe", "difference", "all"}; }

/// What the Compare layout shows. The right side has the scene's sampler, the result, or B.
struct Comparison {
  CompareSubject subject = CompareSubject::Samplers;
  CompareStyle style = CompareStyle::SideBySide;
  bool in_3d = false;
  double wipe = 0.5;               // the left side's share of the picture
  Sampler sampler{Filter::Point};  // the left side's
  bool own_addressing = false;     // otherwise only the filter of `sampler` counts, and the rest is the scene's
  LayerId a{}, b{};                // where one is not in the view, the first other layer stands in
  double gain = 1;                 // the difference's colours end at its largest value, divided by this

  bool operator==(const Comparison&) const = default;
};

}  // namespace voxloupe
