#include <algorithm>

#include "core/io/write/writers.hpp"

namespace voxloupe::io {
namespace {

template <class Real>
void write_real(const Sink& sink, const Volume& volume, std::span<const std::byte> stored) {
  with_type(volume.layout.type, [&]<class T>(T) {
    const std::span<const T> values(reinterpret_cast<const T*>(stored.data()), stored.size() / sizeof(T));
    std::vector<Real> reals(values.size());
    std::ranges::transform(values, reals.begin(), [&](T value) { return Real(volume.scale.real(double(value))); });
    sink(std::as_bytes(std::span(reals)));
  });
}

}  // namespace

ScalarType real_type(const Volume& volume) {
  const ScalarType own = volume.layout.type;
  if (volume.scale == ValueScale{}) return own;
  return size_of(own) <= 2 || own == ScalarType::F32 ? ScalarType::F32 : ScalarType::F64;
}

void write_voxels(const Sink& sink, const Volume& volume, ScalarType type, const Progress& progress) {
  const glm::ivec3 dims = volume.layout.dims;
  const std::size_t slice_bytes = volume.layout.frame_bytes() / dims.z;
  const int depth = int(std::clamp<std::size_t>((8 << 20) / slice_bytes, 1, dims.z));
  std::vector<std::byte> slab;
  for (int frame = 0; frame < volume.frames; ++frame) {
    for (int z = 0; z < dims.z; z += depth) {
      const int end = std::min(z + depth, dims.z);
      slab.resize(slice_bytes * (end - z));
      volume.source->read({{0, 0, z}, {dims.x, dims.y, end}}, frame, slab.data());
      if (type == volume.layout.type && (volume.scale == ValueScale{} || is_integer(type))) {
        sink(slab);
      } else if (type == ScalarType::F32) {
        write_real<float>(sink, volume, slab);
      } else {
        write_real<double>(sink, volume, slab);
      }
      progress.report((frame + double(end) / dims.z) / volume.frames);
    }
  }
}

}  // namespace voxloupe::io
