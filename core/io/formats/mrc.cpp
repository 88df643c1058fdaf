#include <algorithm>
#include <array>
#include <cmath>

#include "core/io/bytes/byte_order.hpp"
#include "core/io/bytes/compression.hpp"
#include "core/io/bytes/text.hpp"
#include "core/io/formats/formats.hpp"
#include "core/io/paths.hpp"
#include "core/io/placement.hpp"
#include "core/io/stored_array.hpp"
#include "core/support/letters.hpp"

namespace voxloupe::io {
namespace {

/// MRC2014, with IMOD's two fields. Triples are in X, Y, Z order unless they say "stored": column, row, section.
struct Header {
  std::array<std::int32_t, 3> stored_size;
  std::int32_t mode;
  std::array<std::int32_t, 3> stored_start;
  std::array<std::int32_t, 3> cell_samples;
  std::array<float, 3> cell_lengths;
  std::array<float, 3> cell_degrees;
  std::array<std::int32_t, 3> stored_axis;  // 1 for X
  float min, max, mean;
  std::int32_t space_group;
  std::int32_t extension_bytes;
  std::array<std::int32_t, 2> extra;
  std::array<char, 4> extension_type;
  std::int32_t version;
  std::array<std::int32_t, 10> unused;
  std::int32_t imod_stamp;
  std::int32_t imod_flags;
  std::array<std::int32_t, 9> more_unused;
  std::array<float, 3> origin;
  std::array<std::uint8_t, 4> signature;
  std::array<std::uint8_t, 4> machine_stamp;
  std::array<char, 808> labels;
};
static_assert(sizeof(Header) == 1024);

constexpr std::int32_t kImodStamp = 1146047817;
constexpr std::int32_t kImodSignedBytes = 1;
constexpr std::int32_t kImodStandardOrigin = 4;
constexpr std::int32_t kNibbleMode = 101;

/// Two voxels to a byte, the first in the low bits; each row starts a new byte.
class NibbleStream final : public Stream {
 public:
  NibbleStream(StreamPtr packed, std::size_t width) : packed_(std::move(packed)), width_(width), next_(width) {}

  double most() const override { return 2 * packed_->most() + double(width_ - next_); }
  void finish() override { packed_->finish(); }

  std::size_t read_some(std::span<std::byte> out) override {
    if (next_ == width_) {
      row_.resize((width_ + 1) / 2);
      packed_->read(row_, kVoxelData);
      next_ = 0;
    }
    out = out.first(std::min(out.size(), width_ - next_));
    for (std::byte& voxel : out) {
      voxel = row_[next_ / 2] >> next_ % 2 * 4 & std::byte{15};
      ++next_;
    }
    return out.size();
  }

 private:
  StreamPtr packed_;
  std::size_t width_;
  std::size_t next_;
  std::vector<std::byte> row_;
};

// The machine stamp is often missing or wrong, whereas these small numbers are large in the other byte order.
bool is_big_endian(const Header& header) {
  for (const std::int32_t small : {header.mode, header.stored_axis[0]}) {
    if (small != 0) return std::uint32_t(small) > 0xffff;
  }
  if (header.machine_stamp[0] != 0) return header.machine_stamp[0] == 0x11;
  return std::uint32_t(swapped(header.stored_size[0])) < std::uint32_t(header.stored_size[0]);
}

ScalarType byte_type(Reading& reading, const Header& header) {
  const bool imod = header.imod_stamp == kImodStamp;
  const bool is_unsigned = imod ? (header.imod_flags & kImodSignedBytes) == 0 : header.min >= 0 && header.max > 127;
  reading.note("The bytes are read as {}, as {}.", is_unsigned ? "unsigned" : "signed",
               imod          ? "IMOD's flag says"
               : is_unsigned ? "the range in the header shows"
                             : "MRC2014 lays down");
  return is_unsigned ? ScalarType::U8 : ScalarType::I8;
}

StoredArray voxel_of(Reading& reading, const Header& header) {
  switch (header.mode) {
    case 0:
      return {byte_type(reading, header)};
    case 1:
      return {ScalarType::I16};
    case 2:
      return {ScalarType::F32};
    case 3:
    case 4:
      reading.volume().channel_kind = ChannelKind::Complex;
      return {.type = header.mode == 3 ? ScalarType::I16 : ScalarType::F32, .axes = {{'c', 2}}};
    case 6:
      return {ScalarType::U16};
    case 12:
      return {ScalarType::F16};
    case 16:
      reading.volume().channel_kind = ChannelKind::Color;
      return {.type = ScalarType::U8, .axes = {{'c', 3}}};
    case kNibbleMode:
      reading.loaded.file_type = "u4";
      return {ScalarType::U8};
    default:
      fail("MRC mode {} is not known", header.mode);
  }
}

// The crystallographers' convention: a along x, and b in the xy plane.
glm::dmat3 cell_directions(Reading& reading, const Header& header) {
  const glm::dvec3 degrees(header.cell_degrees[0], header.cell_degrees[1], header.cell_degrees[2]);
  if (degrees == glm::dvec3(90) || degrees == glm::dvec3(0)) return glm::dmat3(1);
  const glm::dvec3 cosines = glm::sin(glm::radians(90.0 - degrees));  // exactly 0 at a right angle
  const double sine = std::sin(glm::radians(degrees.z));
  const double c_y = (cosines.x - cosines.y * cosines.z) / sine;
  const glm::dmat3 directions({1, 0, 0}, {cosines.z, sine, 0},
                              {cosines.y, c_y, std::sqrt(1 - cosines.y * cosines.y - c_y * c_y)});
  if (!is_usable(glm::dmat4(directions))) {
    reading.warn("The cell's angles are impossible, so right angles are assumed.");
    return glm::dmat3(1);
  }
  reading.note("The cell is skewed, with angles of {:g}, {:g} and {:g} degrees.", degrees.x, degrees.y, degrees.z);
  return directions;
}

void place(Reading& reading, const Header& header) {
  glm::dvec3 spacing;
  glm::dvec3 start;
  glm::dvec3 origin;
  for (int i = 0; i < 3; ++i) {
    const int samples = header.cell_samples[i] > 0 ? header.cell_samples[i] : reading.volume().layout.dims[i];
    spacing[i] = std::abs(double(header.cell_lengths[i])) / samples;
    start[header.stored_axis[i] - 1] = header.stored_start[i];
    origin[i] = std::isfinite(header.origin[i]) ? header.origin[i] : 0;
  }
  if (origin != glm::dvec3(0) && header.imod_stamp == kImodStamp && (header.imod_flags & kImodStandardOrigin) == 0) {
    if (header.version / 10 == 2014) {
      reading.warn("ORIGIN is read as MRC2014 lays down, but IMOD's flags say that it has the opposite sign.");
    } else {
      reading.note("ORIGIN has IMOD's old sign, and is negated.");
      origin = -origin;
    }
  }
  const glm::dmat3 steps = cell_directions(reading, header) * glm::dmat3(scaling(usable_spacing(reading, spacing)));
  if (start != glm::dvec3(0)) {
    reading.note("{}", origin == glm::dvec3(0) ? "ORIGIN is zero, so NSTART places the map."
                                               : "ORIGIN places the map; NSTART is set too, and is ignored.");
  }
  place_unoriented(reading, affine(steps, origin == glm::dvec3(0) ? steps * start : origin),
                   spacing == glm::dvec3(0) ? "" : "angstrom");
}

// Space group 0 means images, but older programs give it to their maps too, which are cubes. Tomograms have the space
// group of a map, and are known by what wrote them.
bool is_density_map(const Reading& reading, const Header& header) {
  const auto [columns, rows, sections] = header.stored_size;
  const bool cube = columns == rows && rows == sections && header.cell_samples[2] == sections;
  const std::string labels = lower_case({header.labels.data(), header.labels.size()});
  const auto mentions = [&](std::string_view word) { return labels.find(word) != std::string::npos; };
  const std::string_view extension(header.extension_type.data(), 4);
  const bool tomography = header.imod_stamp == kImodStamp || mentions("tomo") || mentions("tilt") ||
                          is_one_of(extension, {"SERI", "AGAR", "FEI1", "FEI2"}) ||
                          has_ending(reading.path, ".rec .rec.gz .st .ali .mrcs .mrcs.gz");
  const VoxelLayout& layout = reading.loaded.volume.layout;
  return layout.channels == 1 && layout.dims.z > 1 && (header.space_group > 0 || cube) &&
         (!tomography || mentions("emdatabank"));
}

}  // namespace

bool is_mrc(std::string_view head) { return head.size() >= sizeof(Header) && head.substr(208, 4) == "MAP "; }

void read_mrc(Reading& reading) {
  StreamPtr stream = open_maybe_gzipped(reading.path);
  auto header = stream->read_value<Header>("the header");
  const bool big_endian = is_big_endian(header);
  if (big_endian) {
    swap_bytes(std::as_writable_bytes(std::span(&header, 1)).first(offsetof(Header, signature)), 4);
    std::ranges::reverse(header.extension_type);  // text, which is not swapped
  }

  constexpr std::array kUsualAxes{1, 2, 3};
  if (header.stored_axis == std::array{0, 0, 0}) header.stored_axis = kUsualAxes;
  if (!std::ranges::is_permutation(header.stored_axis, kUsualAxes)) fail("the MRC header's order of axes is not valid");
  StoredArray array = voxel_of(reading, header);
  array.big_endian = big_endian;
  for (int i = 0; i < 3; ++i) array.axes.push_back({"xyz"[header.stored_axis[i] - 1], header.stored_size[i]});
  if (header.stored_axis != kUsualAxes) {
    reading.note("Columns, rows and sections run along {}, {} and {}, and are put in x, y, z order.",
                 array.axes.end()[-3].role, array.axes.end()[-2].role, array.axes.back().role);
  }
  const std::int32_t sections = header.cell_samples[2];
  if (header.space_group > 400 && header.space_group <= 630 && sections > 0 && header.stored_size[2] % sections == 0) {
    array.axes.back().size = sections;
    array.axes.push_back({'t', header.stored_size[2] / sections});
  }

  reading.loaded.format = "MRC";
  take_shape(reading, array);
  place(reading, header);
  if (is_density_map(reading, header)) reading.volume().modality = Modality::DensityMap;
  stream->skip(std::uint32_t(header.extension_bytes), "the extended header");
  if (header.mode == kNibbleMode) stream = std::make_shared<NibbleStream>(stream, header.stored_size[0]);
  read_array(reading, *stream, array);
}

}  // namespace voxloupe::io
