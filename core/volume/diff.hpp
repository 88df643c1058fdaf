// Whether two volumes hold the same values, and where they do not.

#pragma once

#include <optional>

#include "core/support/progress.hpp"
#include "core/volume/volume.hpp"

namespace voxloupe {

/// Two values agree where abs(a - b) <= absolute + relative * abs(b). An infinity agrees only with itself, and NaN with
/// NaN.
struct Tolerance {
  double absolute = 0;
  double relative = 0;
};

/// A value of the first volume, and that of the second in the same place. A long double holds any 64-bit integer.
struct ValuePair {
  glm::ivec3 voxel{0};
  int frame = 0;
  int channel = 0;
  long double a = 0;
  long double b = 0;
};

struct Diff {
  std::uint64_t values = 0;
  std::uint64_t differing = 0;
  std::uint64_t nonfinite = 0;  // those of `differing` where either value is NaN or infinite
  double max_abs = 0;           // where both are finite, as `rms` is
  double rms = 0;
  /// The finite pair that is farthest apart, among those that differ. Failing that it is `first_nonfinite`, or else the
  /// farthest within the tolerance. None where all are equal. Of equal ones it is the first in memory.
  std::optional<ValuePair> worst;
  std::optional<ValuePair> first_nonfinite;
};

/// One frame, or one channel, of each volume. Without one, all are compared.
struct DiffPart {
  std::optional<int> frame;
  std::optional<int> channel;
};

/// Compares real values voxel by voxel, in their own precision and in a few megabytes. Throws Error, with both shapes,
/// where they differ.
Diff diff_volumes(const Volume& a, const Volume& b, Tolerance tolerance = {}, DiffPart part = {},
                  const Progress& progress = {});

/// Such as "64 x 64 x 32 voxels, 3 channels".
std::string shape_text(const Volume& volume);

}  // namespace voxloupe
