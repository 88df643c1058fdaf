#pragma once

#include "core/engine/shared_engine.hpp"
#include "core/engine/slice.hpp"

namespace voxloupe {

/// Makes a volume's texture, so that the next frame need not. What fails here fails there too, and is told there.
inline void prepare_ahead(const SharedEngine& engine, const Volume& volume) {
  try {
    if (const std::shared_ptr<Engine> started = engine.started()) upload_scene(*started, {.layers = {{volume}}});
  } catch (const Error&) {
    return;
  }
}

}  // namespace voxloupe
