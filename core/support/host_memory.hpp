#pragma once

#include <cstddef>

namespace voxloupe {

/// The bytes that this process could still take, by what the machine has free, its control groups and its own limits.
/// Linux grants more than that, and then kills a process that uses it.
std::size_t available_memory();

/// Has available_memory count down from `bytes` as voxels are held, for the rest of the process.
void limit_voxel_memory(std::size_t bytes);
/// Tells it of voxels that are now held or, if negative, have been freed.
void count_voxel_memory(std::ptrdiff_t bytes);

/// Asking takes as long as filling a megabyte, so smaller allocations do not.
constexpr std::size_t kUncheckedBytes = 64 << 20;

}  // namespace voxloupe
