#include <algorithm>
#include <cstring>
#include <glm/gtc/type_ptr.hpp>

#include "core/io/formats/nifti_types.hpp"
#include "core/io/placement.hpp"
#include "core/io/write/writers.hpp"

namespace voxloupe::io {
namespace {

// Whole numbers keep their type where the header's floats hold the scale exactly.
ScalarType scalar_for(const Volume& volume) {
  const auto [slope, intercept] = volume.scale;
  if (is_integer(volume.layout.type) && float(slope) == slope && float(intercept) == intercept)
    return volume.layout.type;
  return real_type(volume) == ScalarType::F16 ? ScalarType::F32 : real_type(volume);
}

NiftiType type_for(const Volume& volume) {
  const ScalarType scalar = scalar_for(volume);
  const auto packed = std::ranges::find_if(kNiftiTypes, [&](const NiftiType& type) {
    return type.scalar == scalar && type.channels == volume.layout.channels && type.kind == volume.channel_kind &&
           volume.scale == ValueScale{};
  });
  return packed != kNiftiTypes.end() ? *packed : *std::ranges::find(kNiftiTypes, scalar, &NiftiType::scalar);
}

/// Returns false, and sets nothing, for a matrix with shear, which a qform cannot hold.
template <class Header>
bool set_qform(Header& header, const glm::dmat4& matrix) {
  if (!is_usable(matrix)) return false;
  for (int axis = 0; axis < 3; ++axis) {
    if (std::abs(glm::dot(glm::normalize(matrix[axis]), glm::normalize(matrix[(axis + 1) % 3]))) > 1e-4) return false;
  }
  nifti_dmat44 rows;
  std::memcpy(rows.m, glm::value_ptr(glm::transpose(matrix)), sizeof rows.m);
  glm::dvec3 quaternion;
  glm::dvec3 offset;
  glm::dvec4 sizes;  // the handedness, and then the spacing
  nifti_dmat44_to_quatern(rows, &quaternion.x, &quaternion.y, &quaternion.z, &offset.x, &offset.y, &offset.z, &sizes[1],
                          &sizes[2], &sizes[3], &sizes[0]);
  header.quatern_b = quaternion.x;
  header.quatern_c = quaternion.y;
  header.quatern_d = quaternion.z;
  header.qoffset_x = offset.x;
  header.qoffset_y = offset.y;
  header.qoffset_z = offset.z;
  for (int i = 0; i < 4; ++i) header.pixdim[i] = sizes[i];
  return true;
}

template <class Header>
void set_geometry(Header& header, const Geometry& geometry) {
  const glm::dmat4& matrix = geometry.world_from_voxel;
  const auto unit = std::ranges::find(kNiftiUnits, geometry.unit);
  header.xyzt_units = unit == kNiftiUnits.end() ? 0 : unit - kNiftiUnits.begin();
  const glm::dvec3 spacing = geometry.spacing();
  for (int i = 0; i < 8; ++i) header.pixdim[i] = i >= 1 && i <= 3 ? spacing[i - 1] : 1;
  // A form claims an orientation, so an unoriented volume gets one only where pixdim cannot place it.
  if (!geometry.oriented && matrix == scaling(spacing)) return;
  if (geometry.oriented) {
    const NiftiForms& forms = geometry.forms;
    if (forms.qform_code > 0 && set_qform(header, forms.qform_from_world * matrix))
      header.qform_code = forms.qform_code;
    header.sform_code = forms.sform_code;
    if (header.sform_code == 0 && header.qform_code == 0)
      header.sform_code = std::max(forms.qform_code, NIFTI_XFORM_SCANNER_ANAT);
  } else {
    header.sform_code = NIFTI_XFORM_ALIGNED_ANAT;
    std::ranges::copy(kNiftiUnoriented, header.descrip);
  }
  for (int i = 0; i < 4; ++i) {
    header.srow_x[i] = matrix[i].x;
    header.srow_y[i] = matrix[i].y;
    header.srow_z[i] = matrix[i].z;
  }
}

template <class Header>
void write_header(const Sink& sink, const Volume& volume, const NiftiType& type, std::string_view magic) {
  const int components = volume.layout.channels / type.channels;
  const glm::ivec3 dims = volume.layout.dims;
  const int rank = components > 1 ? 5 : volume.frames > 1 ? 4 : 3;
  const std::array sizes{rank, dims.x, dims.y, dims.z, volume.frames, components, 1, 1};
  Header header{};
  header.sizeof_hdr = sizeof header;
  std::memcpy(header.magic, magic.data(), sizeof header.magic);
  for (std::size_t i = 0; i < sizes.size(); ++i) header.dim[i] = sizes[i];
  header.intent_code = components > 1 ? NIFTI_INTENT_VECTOR : NIFTI_INTENT_NONE;
  if (volume.holds_labels) header.intent_code = NIFTI_INTENT_LABEL;
  header.datatype = type.code;
  header.bitpix = 8 * size_of(type.scalar) * type.channels;
  header.vox_offset = sizeof header + 4;
  const ValueScale scale = is_integer(type.scalar) ? volume.scale : ValueScale{};
  header.scl_slope = scale.slope;
  header.scl_inter = scale.intercept;
  if (volume.channel_looks.size() == 1 && volume.channel_looks[0].window) {
    header.cal_min = volume.channel_looks[0].window->x;
    header.cal_max = volume.channel_looks[0].window->y;
  }
  set_geometry(header, volume.geometry);
  if (volume.frame_seconds > 0) {
    header.pixdim[4] = volume.frame_seconds;
    header.xyzt_units |= NIFTI_UNITS_SEC;
  }
  sink(std::as_bytes(std::span(&header, 1)));
  sink(std::array<std::byte, 4>{});  // no extensions
}

}  // namespace

void write_nifti(const Sink& sink, const Volume& volume, const Progress& progress) {
  using namespace std::string_view_literals;
  const NiftiType type = type_for(volume);
  const VoxelLayout& layout = volume.layout;
  if (std::max({layout.dims.x, layout.dims.y, layout.dims.z, layout.channels, volume.frames}) <= INT16_MAX) {
    write_header<nifti_1_header>(sink, volume, type, "n+1\0"sv);
  } else {
    write_header<nifti_2_header>(sink, volume, type, "n+2\0\r\n\x1a\n"sv);
  }
  if (type.channels == layout.channels) return write_voxels(sink, volume, type.scalar, progress);
  for (int channel = 0; channel < layout.channels; ++channel) {
    write_voxels(sink, extract_channel(volume, channel), type.scalar, nth_stage(progress, channel, layout.channels));
  }
}

}  // namespace voxloupe::io
