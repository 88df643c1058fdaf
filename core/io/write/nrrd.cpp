#include "core/io/formats/slicer_segments.hpp"
#include "core/io/write/writers.hpp"

namespace voxloupe::io {
namespace {

std::string_view kind_of_channels(const Volume& volume) {
  const int channels = volume.layout.channels;
  if (volume.channel_kind == ChannelKind::Complex && channels == 2) return "complex";
  if (volume.channel_kind == ChannelKind::Color && channels == 3) return "RGB-color";
  if (volume.channel_kind == ChannelKind::Color && channels == 4) return "RGBA-color";
  return "vector";
}

std::string type_name(ScalarType type) {
  if (!is_integer(type)) return type == ScalarType::F32 ? "float" : "double";
  return fmt::format("{}int{}", name_of(type).starts_with('u') ? "u" : "", 8 * size_of(type));
}

/// NRRD has one escape, \" for a quote. It has none for a line's end, or for a backslash before the closing quote.
std::string quoted_string(std::string_view words) {
  std::string field = "\"";
  for (const char letter : words) {
    if (letter == '"') field += '\\';
    field += static_cast<unsigned char>(letter) < ' ' ? ' ' : letter;
  }
  return field + (words.ends_with('\\') ? " \"" : "\"");
}

}  // namespace

void write_nrrd(const Sink& sink, const Volume& volume, const Progress& progress) {
  const ScalarType type = real_type(volume) == ScalarType::F16 ? ScalarType::F32 : real_type(volume);
  const Geometry& geometry = volume.geometry;
  const auto column = [&](int i) {
    const glm::dvec4 vector = geometry.world_from_voxel[i];
    return fmt::format("({},{},{})", vector.x, vector.y, vector.z);
  };
  int rank = 0;
  std::string sizes;
  std::string kinds;
  std::string directions;
  const auto add_axis = [&](int size, std::string_view kind, std::string_view direction) {
    ++rank;
    sizes += fmt::format(" {}", size);
    kinds += fmt::format(" {}", kind);
    directions += fmt::format(" {}", direction);
  };
  const std::string segments = segment_lines(volume);
  if (volume.layout.channels > 1)
    add_axis(volume.layout.channels, segments.empty() ? kind_of_channels(volume) : "list", "none");
  for (int axis = 0; axis < 3; ++axis) add_axis(volume.layout.dims[axis], "domain", column(axis));
  if (volume.frames > 1) add_axis(volume.frames, "list", "none");

  std::string header =
      fmt::format("NRRD0004\ntype: {}\ndimension: {}\n{}\nsizes:{}\nkinds:{}\nspace directions:{}\nspace origin: {}\n",
                  type_name(type), rank, geometry.oriented ? "space: right-anterior-superior" : "space dimension: 3",
                  sizes, kinds, directions, column(3));
  if (!geometry.unit.empty()) {
    header +=
        fmt::format("space units: {0} {0} {0}\n", quoted_string(geometry.unit == "Å" ? "angstrom" : geometry.unit));
  }
  sink(bytes_of(header + "endian: little\nencoding: raw\n" + segments + "\n"));
  write_voxels(sink, volume, type, progress);
}

}  // namespace voxloupe::io
