#pragma once

#include <nifti2_io.h>

#include <array>

#include "core/volume/volume.hpp"

namespace voxloupe::io {

struct NiftiType {
  int code;
  ScalarType scalar;
  int channels = 1;
  ChannelKind kind = ChannelKind::Components;
};

inline constexpr std::array kNiftiTypes{
    NiftiType{DT_UINT8, ScalarType::U8},
    NiftiType{DT_INT8, ScalarType::I8},
    NiftiType{DT_UINT16, ScalarType::U16},
    NiftiType{DT_INT16, ScalarType::I16},
    NiftiType{DT_UINT32, ScalarType::U32},
    NiftiType{DT_INT32, ScalarType::I32},
    NiftiType{DT_UINT64, ScalarType::U64},
    NiftiType{DT_INT64, ScalarType::I64},
    NiftiType{DT_FLOAT32, ScalarType::F32},
    NiftiType{DT_FLOAT64, ScalarType::F64},
    NiftiType{DT_COMPLEX64, ScalarType::F32, 2, ChannelKind::Complex},
    NiftiType{DT_COMPLEX128, ScalarType::F64, 2, ChannelKind::Complex},
    NiftiType{DT_RGB24, ScalarType::U8, 3, ChannelKind::Color},
    NiftiType{DT_RGBA32, ScalarType::U8, 4, ChannelKind::Color},
};

/// In `descrip`. Only a form can hold an origin, and NIfTI has no code for one that says nothing of left and right.
inline constexpr std::string_view kNiftiUnoriented = "voxloupe: not oriented";

/// Indexed by the space bits of xyzt_units.
inline constexpr std::array<std::string_view, 8> kNiftiUnits{"", "m", "mm", "um"};

}  // namespace voxloupe::io
