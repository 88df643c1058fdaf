#include "core/io/numpy_types.hpp"
#include "core/io/write/writers.hpp"

namespace voxloupe::io {

std::string npy_header(ScalarType type, bool complex, const std::vector<std::size_t>& shape) {
  constexpr std::size_t kPrefixBytes = 10;
  constexpr std::size_t kAlignment = 64;
  std::string text = fmt::format("{{'descr': '{}', 'fortran_order': False, 'shape': (", dtype_string(type, complex));
  for (const std::size_t size : shape) text += fmt::format("{}, ", size);
  text += "), }";
  text.append(kAlignment - 1 - (kPrefixBytes + text.size()) % kAlignment, ' ').push_back('\n');
  return std::string("\x93NUMPY\x01") + '\0' + char(text.size() & 0xff) + char(text.size() >> 8) + text;
}

void write_npy(const Sink& sink, const Volume& volume, const Progress& progress) {
  const ScalarType type = real_type(volume);
  const VoxelLayout& layout = volume.layout;
  const bool complex = volume.channel_kind == ChannelKind::Complex && layout.channels == 2 &&
                       (type == ScalarType::F32 || type == ScalarType::F64);
  std::vector<std::size_t> shape{std::size_t(layout.dims.z), std::size_t(layout.dims.y), std::size_t(layout.dims.x)};
  if (volume.frames > 1) shape.insert(shape.begin(), volume.frames);
  if (layout.channels > 1 && !complex) shape.push_back(layout.channels);
  sink(bytes_of(npy_header(type, complex, shape)));
  write_voxels(sink, volume, type, progress);
}

}  // namespace voxloupe::io
