#pragma once

#include <cstring>

#include "core/volume/summary.hpp"

namespace voxloupe {

/// Summarises scalars in the back end's memory, or merges the summaries of an earlier run. Place i of n takes items i,
/// i + n, i + 2n and so on, so that a warp reads neighbours.
struct SummaryJob {
  glm::ivec3 extent;
  std::size_t count;
  const void* scalars;
  ScalarType type;
  const Summary* parts;  // in place of `scalars`
  Summary* out;

  template <class T>
  VL_KERNEL void add_scalars(Summary& summary, std::size_t first) const {
    VL_UNROLL_BY(4)
    for (std::size_t i = first; i < count; i += extent.x) summary.add(double(static_cast<const T*>(scalars)[i]));
  }

  template <class Unit>
  VL_KERNEL void run(glm::ivec3 at) const {
    Summary summary;
    if (parts != nullptr) {
      for (std::size_t i = at.x; i < count; i += extent.x) summary.merge(parts[i]);
    } else {
      // clang-format off
      switch (type) {
        case ScalarType::U8: add_scalars<std::uint8_t>(summary, at.x); break;
        case ScalarType::I8: add_scalars<std::int8_t>(summary, at.x); break;
        case ScalarType::U16: add_scalars<std::uint16_t>(summary, at.x); break;
        case ScalarType::I16: add_scalars<std::int16_t>(summary, at.x); break;
        case ScalarType::F16: add_scalars<Half>(summary, at.x); break;
        case ScalarType::F32: add_scalars<float>(summary, at.x); break;
        case ScalarType::U32: add_scalars<std::uint32_t>(summary, at.x); break;
        case ScalarType::I32: add_scalars<std::int32_t>(summary, at.x); break;
        case ScalarType::U64: add_scalars<std::uint64_t>(summary, at.x); break;
        case ScalarType::I64: add_scalars<std::int64_t>(summary, at.x); break;
        case ScalarType::F64: add_scalars<double>(summary, at.x); break;
      }
      // clang-format on
    }
    out[at.x] = summary;
  }
};

}  // namespace voxloupe
