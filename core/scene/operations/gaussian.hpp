#pragma once

#include "core/scene/operations/kind.hpp"

namespace voxloupe {

/// Separable, and cut at 4 sigma.
struct Gaussian {
  double sigma = 1;  // in voxels

  static constexpr About kAbout{.name = "gauss",
                                .form = "SIGMA",
                                .button = "Gaussian",
                                .title = "Gaussian",
                                .tip = "Smooth",
                                .words = "Smooths along each axis in turn, out to four times sigma.",
                                .reads_past_edges = true,
                                .smooths = true};

  std::vector<Parameter> parameters() {
    return {{&sigma, "sigma", "Sigma", "In voxels. Drag, or click and type.", 0, kLargestFilterRadius / 4.0, true}};
  }

  std::vector<double> weights() const {
    const int radius = int(std::lround(4 * sigma));
    std::vector<double> all;
    for (int k = -radius; k <= radius; ++k) all.push_back(std::exp(-0.5 * std::pow(k / sigma, 2)));
    return all;
  }
};

}  // namespace voxloupe
