#pragma once

// Volumes that live in a back end's own texture, and can be changed there.

#include "core/engine/engine.hpp"

namespace voxloupe {

/// A volume of one to four channels, whose voxels are yet to be written. Types wider than 16 bits become f32.
Volume create_resident(Engine& engine, const VoxelLayout& layout);

/// Replaces a box of a resident volume with voxels of `type`, from host memory or, with CUDA, from the device's. The
/// volume's revision rises, and all that was prepared from it is made again when next needed.
void write_box(Engine& engine, Volume& volume, const Box& box, ScalarType type, Pitched<const std::byte> from);

/// Copies a box of a resident volume, in the volume's type, to host memory or, with CUDA, to the device's.
void read_box(Engine& engine, const Volume& volume, const Box& box, Pitched<std::byte> to);

}  // namespace voxloupe
