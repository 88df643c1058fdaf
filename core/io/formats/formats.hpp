#pragma once

#include <string_view>

#include "core/io/reader.hpp"

namespace voxloupe::io {

// `is_*` tells a format by the first kHeadBytes of a file, or all of a shorter one. `read_*` fills in a Reading.

constexpr std::size_t kHeadBytes = 1024;

bool is_nifti(std::string_view head);
void read_nifti(Reading& reading);

bool is_nrrd(std::string_view head);
void read_nrrd(Reading& reading);

bool is_npy(std::string_view head);
void read_npy(Reading& reading);

void read_raw(Reading& reading);

}  // namespace voxloupe::io
