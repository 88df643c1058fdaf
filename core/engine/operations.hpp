#pragma once

#include "core/engine/engine.hpp"
#include "core/scene/operation.hpp"

namespace voxloupe {

/// One frame of `source`, with its channels as the layer reduces them, after an operation. The result keeps the
/// geometry. It stays in the back end's memory, or in the host's where the back end cannot hold the source. The
/// sampler's address modes all work, whatever its space, and None clamps; its filter serves Subtract.
Volume apply_operation(Engine& engine, const Layer& source, const Sampler& sampler, const Operation& operation,
                       const std::stop_token& stop = {});

}  // namespace voxloupe
