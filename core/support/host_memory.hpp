#pragma once

#include <cstddef>

namespace voxloupe {

/// The bytes that this process could still take, by what the machine has free, its control groups and its own limits.
/// Linux grants more than that, and then kills a process that uses it.
std::size_t available_memory();

/// Asking takes as long as filling a megabyte, so smaller allocations do not.
constexpr std::size_t kUncheckedBytes = 64 << 20;

}  // namespace voxloupe
