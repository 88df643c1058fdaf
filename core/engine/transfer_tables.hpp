#pragma once

#include "core/engine/binder.hpp"

namespace voxloupe {

std::shared_ptr<PreparedTable> transfer_table(Binder& binder, const TableKey& key);

}  // namespace voxloupe
