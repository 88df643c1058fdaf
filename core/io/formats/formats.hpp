#pragma once

#include <string_view>

#include "core/io/reader.hpp"

namespace voxloupe::io {

constexpr std::string_view kRawEndings = ".raw .raw.gz .bin .dat .vol";

// `is_*` tells a format by the first kHeadBytes of a file, or all of a shorter one. `read_*` fills in a Reading.

constexpr std::size_t kHeadBytes = 1024;

bool is_nifti(std::string_view head);
void read_nifti(Reading& reading);

bool is_nrrd(std::string_view head);
void read_nrrd(Reading& reading);

bool is_npy(std::string_view head);
void read_npy(Reading& reading);

bool is_metaimage(std::string_view head);
void read_metaimage(Reading& reading);

bool is_mrc(std::string_view head);
void read_mrc(Reading& reading);

bool is_vtk(std::string_view head);
void read_vtk(Reading& reading);

bool is_vti(std::string_view head);
void read_vti(Reading& reading);

bool is_tiff(std::string_view head);
void read_tiff(Reading& reading);

bool is_png(std::string_view head);
void read_png(Reading& reading);

bool is_dicom(std::string_view head);
void read_dicom(Reading& reading);

void read_raw(Reading& reading);

// These return false where the folder holds nothing of their kind.

bool read_dicom_folder(Reading& reading);
bool read_slice_folder(Reading& reading);
/// Looks in the folders below `folder` too.
bool read_dicom_tree(Reading& reading, const Path& folder);

}  // namespace voxloupe::io
