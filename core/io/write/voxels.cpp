#include <algorithm>

#include "core/io/voxel_types.hpp"
#include "core/io/write/writers.hpp"
#include "core/volume/tiling.hpp"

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
  return volume.scale == ValueScale{} ? volume.layout.type : float_type_for(volume.layout.type);
}

void write_voxels(const Sink& sink, const Volume& volume, ScalarType type, const Progress& progress) {
  const Pieces pieces(volume.layout, 8 << 20);
  std::vector<std::byte> stored;
  for (int frame = 0; frame < volume.frames; ++frame) {
    for (std::size_t piece = 0; piece < pieces.count(); ++piece) {
      const Box box = pieces.box(piece);
      stored.resize(pieces.bytes(box));
      volume.source->read(box, frame, stored.data());
      if (type == volume.layout.type && (volume.scale == ValueScale{} || is_integer(type))) {
        sink(stored);
      } else if (type == ScalarType::F32) {
        write_real<float>(sink, volume, stored);
      } else {
        write_real<double>(sink, volume, stored);
      }
      progress.report((frame + double(piece + 1) / double(pieces.count())) / volume.frames);
    }
  }
}

}  // namespace voxloupe::io
