#pragma once

#include <array>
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

bool is_npz(std::string_view head);
void read_npz(Reading& reading);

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

bool is_hdf5(std::string_view head);
void read_hdf5(Reading& reading);

bool is_bdv_xml(std::string_view head);
void read_bdv_xml(Reading& reading);

bool is_mgh(std::string_view head);
void read_mgh(Reading& reading);

bool is_zip(std::string_view head);
void read_zip_store(Reading& reading);

struct Format {
  std::string_view endings;
  bool (*recognises)(std::string_view head);
  void (*read)(Reading&);
};

// DICOM comes first, because its preamble may hold a TIFF header.
inline constexpr std::array kFormats{
    Format{".dcm .dcm.gz .dicom .ima dicomdir", is_dicom, read_dicom},
    Format{".nii .nii.gz .hdr .hdr.gz .img .img.gz", is_nifti, read_nifti},
    Format{".nrrd .nhdr", is_nrrd, read_nrrd},
    Format{".npy .npy.gz", is_npy, read_npy},
    Format{".npz", is_npz, read_npz},
    Format{".h5 .hdf5 .hdf .he5 .ims .nxs .nx .nx5 .nc .nc4 .vtkhdf .mnc .mat", is_hdf5, read_hdf5},
    Format{".xml", is_bdv_xml, read_bdv_xml},
    Format{".mha .mhd", is_metaimage, read_metaimage},
    Format{".tif .tiff .btf .tf2 .tf8 .stk", is_tiff, read_tiff},
    Format{".png", is_png, read_png},
    Format{".vtk", is_vtk, read_vtk},
    Format{".vti", is_vti, read_vti},
    Format{".mrc .mrcs .map .ccp4 .rec .st .ali .mrc.gz .mrcs.gz .map.gz .ccp4.gz .rec.gz", is_mrc, read_mrc},
    Format{".mgh .mgz .mgh.gz", is_mgh, read_mgh},
    // After the formats that are zip files of a special kind.
    Format{".zip .ozx", is_zip, read_zip_store},
};

void read_raw(Reading& reading);
/// Zarr and N5, where is_store or is_url holds.
void read_folder_store(Reading& reading);
void read_http_store(Reading& reading);

// These return false where the folder holds nothing of their kind.

bool read_dicom_folder(Reading& reading);
bool read_slice_folder(Reading& reading);
/// Looks in the folders below `folder` too.
bool read_dicom_tree(Reading& reading, const Path& folder);

}  // namespace voxloupe::io
