#include <cstring>

#include "core/io/bytes/byte_order.hpp"
#include "core/io/bytes/compression.hpp"
#include "core/io/formats/formats.hpp"
#include "core/io/placement.hpp"
#include "core/io/stored_array.hpp"

namespace voxloupe::io {
namespace {

constexpr std::size_t kMghHeaderBytes = 284;

/// The start of the header, which is big-endian.
struct MghShape {
  std::int32_t version;  // above its lowest byte, FreeSurfer 7 keeps what the values stand for
  std::array<std::int32_t, 4> sizes;
  std::int32_t type;
  std::int32_t degrees_of_freedom;
};

/// What follows a 16-bit flag that says whether it is filled in. These defaults are FreeSurfer's coronal slices.
struct MghPlace {
  glm::vec3 spacing{1};
  glm::mat3 directions{-1, 0, 0, 0, 0, -1, 0, 1, 0};
  glm::vec3 centre{0};
};

template <class Words>
Words mgh_words(std::string_view header, std::size_t offset) {
  Words words{};
  const std::span<std::byte> bytes = std::as_writable_bytes(std::span(&words, 1));
  std::memcpy(bytes.data(), &header[offset], bytes.size());
  swap_bytes(bytes, 4);
  return words;
}

std::optional<ScalarType> mgh_type(std::int32_t code) {
  switch (code) {
    case 0:
      return ScalarType::U8;
    case 1:
      return ScalarType::I32;
    case 3:
      return ScalarType::F32;
    case 4:
      return ScalarType::I16;
    case 10:
      return ScalarType::U16;
    default:
      return std::nullopt;
  }
}

void place_mgh(Reading& reading, std::string_view header) {
  MghPlace place;
  if (header[sizeof(MghShape)] != 0 || header[sizeof(MghShape) + 1] != 0) {
    place = mgh_words<MghPlace>(header, sizeof(MghShape) + 2);
  } else {
    reading.warn("The header gives no directions, so coronal slices of 1 mm are assumed, as FreeSurfer does.");
  }
  const glm::dmat3 steps = glm::dmat3(place.directions) * glm::dmat3(scaling(usable_spacing(reading, place.spacing)));
  const glm::dvec3 middle = glm::dvec3(reading.volume().layout.dims) / 2.0;
  place_in_ras(reading, affine(steps, glm::dvec3(place.centre) - steps * middle), "mm");
}

}  // namespace

// There is no signature, so the numbers have to make sense.
bool is_mgh(std::string_view head) {
  if (head.size() < kMghHeaderBytes) return false;
  const auto shape = mgh_words<MghShape>(head, 0);
  return shape.version == 1 && mgh_type(shape.type) && head[sizeof shape] == 0 && head[sizeof shape + 1] == 1 &&
         std::ranges::all_of(shape.sizes, [](std::int32_t size) { return size > 0 && size < 1 << 24; });
}

void read_mgh(Reading& reading) {
  const StreamPtr stream = open_maybe_gzipped(reading.path);
  const std::string header = stream->read_text(kMghHeaderBytes, "the header");
  const auto shape = mgh_words<MghShape>(header, 0);
  if ((shape.version & 0xff) != 1) fail("it does not start with an MGH header");
  const std::optional<ScalarType> type = mgh_type(shape.type);
  if (!type) fail("MGH data type {} is not supported", shape.type);
  StoredArray array{*type, true};
  for (int axis = 0; axis < 4; ++axis) array.axes.push_back({"xyzt"[axis], shape.sizes[axis]});

  reading.loaded.format = "MGH";
  read_array(reading, *stream, array);
  place_mgh(reading, header);
}

}  // namespace voxloupe::io
