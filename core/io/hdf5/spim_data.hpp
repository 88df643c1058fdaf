// The XML file in which BigDataViewer describes its images.
#pragma once

#include <set>
#include <string>
#include <vector>

#include "core/io/bytes/file.hpp"
#include "core/support/host_device.hpp"

namespace voxloupe::io::hdf5 {

/// One channel of one tile, from one angle and with one illumination.
struct ViewSetup {
  std::int64_t id = 0;
  std::string name;
  std::string channel;  // its name
  std::string others;   // its attributes but the channel, as one text to compare
  std::string size;     // likewise
  std::string unit;     // of the world, where the transform shows it to be that of the voxels
  glm::dmat4 world_from_voxel{1};
  bool moves = false;  // other time points have other transforms
};

struct SpimData {
  Path images;  // the HDF5 file
  std::vector<ViewSetup> setups;
  std::vector<std::int64_t> time_points;
  std::set<std::pair<std::int64_t, std::int64_t>> missing;  // time point and setup
};

SpimData read_spim_data(const Path& xml);

}  // namespace voxloupe::io::hdf5
