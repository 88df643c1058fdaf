#pragma once

#include <cstdint>
#include <map>
#include <vector>

namespace voxloupe::io::dicom {

/// Pixels of one segment that follow one another in a slice.
struct SegmentRun {
  std::uint32_t begin = 0;
  std::uint32_t end = 0;
  std::uint16_t segment = 0;
};

/// A channel for each segment that shares a pixel with another, so that no two such have the same. All others may be
/// in channel 0. It sorts each slice's runs.
std::map<int, int> separate_overlaps(std::vector<std::vector<SegmentRun>>& slices);

}  // namespace voxloupe::io::dicom
