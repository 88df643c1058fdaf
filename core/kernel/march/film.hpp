#pragma once

#include "core/kernel/paint.hpp"

namespace voxloupe {

/// Where rays leave their colour and depth. It keeps the sum of the passes' colours and the nearest of their depths.
struct FilmView {
  glm::vec4* sums;        // null where one pass is the whole picture, which then goes straight to `pixels`
  float* depths;          // null where they are not wanted
  std::uint32_t* pixels;  // over the background
  glm::vec4 background;
  int passes_before;
  float* squares;  // of the paths' luminance; null unless they are traced

  VL_KERNEL void resolve(std::size_t index, glm::vec4 mean) const {
    pixels[index] = pack_color(over(mean, background));
  }

  VL_KERNEL void expose(std::size_t index, glm::vec4 color, float depth) const {
    if (depths != nullptr) depths[index] = passes_before == 0 ? depth : lesser(depth, depths[index]);
    if (sums == nullptr) {
      resolve(index, color);
    } else {
      sums[index] = passes_before == 0 ? color : sums[index] + color;
    }
  }

  VL_KERNEL void expose_paths(std::size_t index, glm::vec4 sum, float square) const {
    sums[index] = passes_before == 0 ? sum : sums[index] + sum;
    squares[index] = passes_before == 0 ? square : squares[index] + square;
  }
};

/// Turns a film whose latest pass is complete into the picture.
struct ResolveJob {
  glm::ivec3 extent;
  FilmView film;
  float* depths;  // a copy of the film's; null for none

  template <class Unit>
  VL_KERNEL void run(glm::ivec3 at) const {
    const std::size_t index = linear_index(at, extent);
    film.resolve(index, film.sums[index] / float(film.passes_before + 1));
    if (depths != nullptr) depths[index] = film.depths[index];
  }
};

}  // namespace voxloupe
