#pragma once

#include "core/engine/frame_resources.hpp"

namespace voxloupe {

std::shared_ptr<PreparedTable> transfer_table(FrameResources& resources, const TableKey& key);

}  // namespace voxloupe
