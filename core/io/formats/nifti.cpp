#include <algorithm>
#include <cmath>
#include <glm/gtc/type_ptr.hpp>

#include "core/io/bytes/byte_order.hpp"
#include "core/io/bytes/compression.hpp"
#include "core/io/color_table.hpp"
#include "core/io/formats/formats.hpp"
#include "core/io/formats/nifti_types.hpp"
#include "core/io/looks.hpp"
#include "core/io/paths.hpp"
#include "core/io/placement.hpp"
#include "core/io/raw_array.hpp"
#include "core/io/stored_array.hpp"
#include "core/io/units.hpp"
#include "core/support/grid.hpp"

namespace voxloupe::io {
namespace {

// A pair's two files differ in their last ending but for ".gz".
std::optional<Path> partner_of(const Path& path, std::string_view ending) {
  const std::string stem = (has_ending(path, ".gz") ? path.stem() : path).stem().string() + std::string(ending);
  const std::optional<Path> plain = find_beside(path, stem);
  return plain ? plain : find_beside(path, stem + ".gz");
}

template <class Header>
StoredArray array_of(Reading& reading, const Header& header, bool big_endian) {
  const auto type = std::ranges::find(kNiftiTypes, header.datatype, &NiftiType::code);
  if (type == kNiftiTypes.end()) fail("NIfTI data type {} is not supported", int(header.datatype));
  const std::int64_t rank = header.dim[0];
  if (rank < 1 || rank > 7) fail("the header claims {} axes, where 1 to 7 are allowed", rank);
  StoredArray array{type->scalar, big_endian, {{'c', type->channels}}};
  for (int i = 1; i <= rank; ++i) {
    // Some writers count an unused fourth or later axis, and leave its size at zero.
    array.axes.push_back({"xyztccc"[i - 1], i > 3 && header.dim[i] == 0 ? 1 : header.dim[i]});
  }
  if (array.extent('c') == type->channels) reading.volume().channel_kind = type->kind;
  if (header.intent_code == NIFTI_INTENT_RGB_VECTOR || header.intent_code == NIFTI_INTENT_RGBA_VECTOR) {
    if (array.extent('c') == 3 || array.extent('c') == 4) reading.volume().channel_kind = ChannelKind::Color;
  }
  return array;
}

template <class Header>
ValueScale scale_of(const Header& header, bool analyze) {
  const double slope = header.scl_slope;
  const double intercept = header.scl_inter;
  const bool color = header.datatype == DT_RGB24 || header.datatype == DT_RGBA32;
  if (color || slope == 0 || !std::isfinite(slope)) return {};
  // SPM keeps its scale in the same two fields, which Analyze leaves unused and others may leave unset.
  if (analyze && !std::isnormal(float(slope))) return {};
  return {slope, std::isfinite(intercept) ? intercept : 0};
}

template <class Header>
glm::dvec3 spacing_of(Reading& reading, const Header& header) {
  return usable_spacing(reading, glm::abs(glm::dvec3(header.pixdim[1], header.pixdim[2], header.pixdim[3])));
}

template <class Header>
glm::dmat4 qform_of(const Header& header, glm::dvec3 spacing) {
  const nifti_dmat44 rows =
      nifti_quatern_to_dmat44(header.quatern_b, header.quatern_c, header.quatern_d, header.qoffset_x, header.qoffset_y,
                              header.qoffset_z, spacing.x, spacing.y, spacing.z, header.pixdim[0] < 0 ? -1 : 1);
  return glm::transpose(glm::make_mat4(&rows.m[0][0]));
}

template <class Header>
glm::dmat4 sform_of(const Header& header, glm::ivec3 dims) {
  glm::dmat4 matrix(1);
  for (int i = 0; i < 4; ++i) matrix[i] = {header.srow_x[i], header.srow_y[i], header.srow_z[i], i / 3};
  return with_flat_axes_filled(matrix, dims);
}

void compare_forms(Reading& reading, const glm::dmat4& sform, const glm::dmat4& qform) {
  const glm::dvec3 dims(reading.volume().layout.dims);
  double apart = 0;  // in voxels, at the corners
  for (int corner = 0; corner < 8; ++corner) {
    const glm::dvec4 voxel(glm::dvec3(cell_corner(corner)) * dims, 1);
    apart = std::max(apart, glm::distance(glm::inverse(sform) * qform * voxel, voxel));
  }
  if (glm::determinant(sform) * glm::determinant(qform) < 0) {
    reading.warn("The sform places the volume; the qform disagrees, and would swap left and right.");
  } else if (apart > 0.1) {
    reading.note("The sform places the volume; the qform disagrees by up to {:.3g} voxels.", apart);
  } else {
    reading.note("The sform places the volume, and the qform agrees.");
  }
}

// A program that has since oriented the volume may have kept the description, but sets other codes.
template <class Header>
bool is_marked_unoriented(const Header& header) {
  return header.sform_code == NIFTI_XFORM_ALIGNED_ANAT && header.qform_code == 0 &&
         std::string_view(header.descrip, sizeof header.descrip).starts_with(kNiftiUnoriented);
}

template <class Header>
void place(Reading& reading, const Header& header) {
  const std::string_view unit = kNiftiUnits[XYZT_TO_SPACE(header.xyzt_units)];
  const glm::dmat4 sform = sform_of(header, reading.volume().layout.dims);
  if (header.sform_code > 0 && is_usable(sform)) {
    if (is_marked_unoriented(header)) {
      reading.note("The sform places the volume, which was saved without an orientation.");
      return place_unoriented(reading, sform, unit);
    }
    const glm::dmat4 qform = qform_of(header, {header.pixdim[1], header.pixdim[2], header.pixdim[3]});
    const bool both = header.qform_code > 0 && is_usable(qform);
    if (both) {
      compare_forms(reading, sform, qform);
    } else {
      reading.note("The sform places the volume; there is no qform.");
    }
    place_in_ras(reading, sform, unit);
    Geometry& geometry = reading.geometry();
    geometry.forms = {header.sform_code, both ? header.qform_code : 0};
    const glm::dmat4 in_millimetres = geometry.world_from_voxel * glm::inverse(sform);
    if (both) geometry.forms.qform_from_world = in_millimetres * qform * glm::inverse(geometry.world_from_voxel);
    return;
  }
  if (header.sform_code > 0) reading.warn("The sform cannot be inverted, and is ignored.");
  const glm::dvec3 spacing = spacing_of(reading, header);
  if (header.qform_code > 0) {
    reading.note("The qform places the volume.");
    place_in_ras(reading, qform_of(header, spacing), unit);
    reading.geometry().forms.qform_code = header.qform_code;
    return;
  }
  reading.warn("There is no sform or qform, so left and right are not known.");
  place_unoriented(reading, scaling(spacing), unit);
}

template <class Header>
void take_meaning(Volume& volume, const Header& header) {
  const int intent = header.intent_code;
  if (intent == NIFTI_INTENT_LABEL || intent == NIFTI_INTENT_NEURONAME) mark_as_labels(volume);
  // SPM names its statistic in the description alone.
  if ((intent >= NIFTI_FIRST_STATCODE && intent <= NIFTI_LAST_STATCODE) ||
      std::string_view(header.descrip, sizeof header.descrip).starts_with("SPM{")) {
    volume.modality = Modality::Statistic;
  }
  const auto window = window_between(header.cal_min, header.cal_max);
  if (window && volume.channel_kind == ChannelKind::Components) {
    volume.channel_looks.assign(volume.layout.channels, {.window = window});
  }
  const int unit = XYZT_TO_TIME(header.xyzt_units);
  if (volume.frames > 1) volume.frame_seconds = step_in_seconds(header.pixdim[4], nifti_units_string(unit));
}

/// Reads the bytes between the header and the voxels, and returns the labels that an extension there names.
std::vector<LabelLook> read_extensions(Stream& stream, std::uint64_t bytes, bool big_endian) {
  constexpr std::string_view kWhat = "the header's extensions";
  constexpr std::uint32_t kLargestTable = 64 << 20;
  std::vector<LabelLook> looks;
  const bool extended = stream.read_value<std::array<char, 4>>(kWhat)[0] != 0;
  for (bytes -= 4; extended && bytes >= 8 && looks.empty();) {
    const std::uint32_t stated = stream.read_value<std::array<std::uint32_t, 2>>(kWhat)[0];
    const std::uint32_t size = big_endian ? swapped(stated) : stated;
    bytes -= 8;
    if (size <= 8 || size - 8 > bytes || size > kLargestTable) break;
    bytes -= size - 8;
    looks = xml_label_table(stream.read_text(size - 8, kWhat));
  }
  stream.skip(bytes, kWhat);
  return looks;
}

template <class Header>
void read_with(Reading& reading, const Path& header_path, StreamPtr stream, bool big_endian) {
  constexpr int kVersion = std::is_same_v<Header, nifti_1_header> ? 1 : 2;
  Header header{};
  stream->read(std::as_writable_bytes(std::span(&header, 1)).subspan(4), "the header");
  if (big_endian) swap_nifti_header(&header, kVersion);
  const bool analyze = NIFTI_VERSION(header) != kVersion;
  const bool single = !analyze && NIFTI_ONEFILE(header);
  if (analyze && (kVersion == 2 || has_ending(header_path, ".nii .nii.gz"))) fail("the NIfTI signature is missing");
  reading.loaded.format = analyze ? "Analyze 7.5" : fmt::format("NIfTI-{}", kVersion);
  if (analyze) header.intent_code = 0;

  const StoredArray array = array_of(reading, header, big_endian);
  const auto offset = double(header.vox_offset);
  if (!(offset >= 0 && offset < 0x1p60)) fail("the voxel data cannot start at byte {}", offset);
  std::vector<LabelLook> looks;
  if (single) {
    looks = read_extensions(*stream, std::uint64_t(std::max(offset - double(sizeof header), 4.0)), big_endian);
  } else {
    const std::optional<Path> image = partner_of(header_path, ".img");
    if (!image) fail("the .img file with its voxels is missing");
    for (const Path& part : {header_path, *image}) reading.uses(part);
    stream = naming(image->filename(), [&] { return open_raw(*image, std::uint64_t(offset)); });
  }
  reading.volume().scale = scale_of(header, analyze);
  read_array(reading, *stream, array);
  take_label_looks(reading.volume(), std::move(looks));
  if (reading.volume().label_looks) mark_as_labels(reading.volume());

  if (analyze) {
    reading.warn("Analyze files store no reliable orientation, so left and right are not known.");
    place_unoriented(reading, scaling(spacing_of(reading, header)), "mm");
  } else {
    place(reading, header);
    take_meaning(reading.volume(), header);
  }
}

}  // namespace

bool is_nifti(std::string_view head) {
  using namespace std::string_view_literals;
  return head.size() >= sizeof(nifti_1_header) && (head.substr(344, 4) == "n+1\0"sv || head.substr(4, 4) == "n+2\0"sv);
}

void read_nifti(Reading& reading) {
  const Path path =
      has_ending(reading.path, ".img .img.gz") ? partner_of(reading.path, ".hdr").value_or(reading.path) : reading.path;
  StreamPtr stream = open_maybe_gzipped(path);
  const auto size = stream->read_value<std::uint32_t>("the header");
  if (size == sizeof(nifti_1_header) || swapped(size) == sizeof(nifti_1_header)) {
    read_with<nifti_1_header>(reading, path, std::move(stream), size != sizeof(nifti_1_header));
  } else if (size == sizeof(nifti_2_header) || swapped(size) == sizeof(nifti_2_header)) {
    read_with<nifti_2_header>(reading, path, std::move(stream), size != sizeof(nifti_2_header));
  } else if (has_ending(path, ".img .img.gz")) {
    throw NeedsRawLayout("its .hdr file is missing; to read it as raw voxels, give --dims and --type");
  } else {
    fail("it does not start with a NIfTI or Analyze header");
  }
}

}  // namespace voxloupe::io
