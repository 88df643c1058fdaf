#pragma once

#include "core/io/write/output_file.hpp"
#include "core/support/progress.hpp"
#include "core/volume/volume.hpp"

namespace voxloupe::io {

/// The volume's own type or, where it has a scale, a float type that holds its real values.
ScalarType real_type(const Volume& volume);

/// Writes all frames as `type`, which is the volume's own for stored values, or f32 or f64 for real ones.
void write_voxels(const Sink& sink, const Volume& volume, ScalarType type, const Progress& progress);

/// `shape` is slowest first.
std::string npy_header(ScalarType type, bool complex, const std::vector<std::size_t>& shape);

void write_npy(const Sink& sink, const Volume& volume, const Progress& progress);
void write_nrrd(const Sink& sink, const Volume& volume, const Progress& progress);
void write_nifti(const Sink& sink, const Volume& volume, const Progress& progress);
void write_png(const Sink& sink, glm::ivec2 size, std::span<const std::uint32_t> rgba, bool transparent);

/// Passes what `produce` gives its sink on to `sink` as one gzip member.
void write_gzipped(const Sink& sink, const std::function<void(const Sink&)>& produce);

}  // namespace voxloupe::io
