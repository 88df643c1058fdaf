#include "core/io/checksum.hpp"

#include <isa-l/crc64.h>

#include "core/volume/sample.hpp"
#include "core/volume/tiling.hpp"

namespace voxloupe {

std::string voxel_checksum(const Volume& volume, int frame, const Progress& progress) {
  const Volume sample = sample_of(volume);
  const Pieces pieces(sample.layout, 1 << 20);
  std::vector<std::byte> bytes(pieces.bytes(pieces.box(0)));
  std::uint64_t sum = 0;
  for (std::size_t i = 0; i < pieces.count(); ++i) {
    progress.report(double(i) / double(pieces.count()));
    sample.source->read(pieces.box(i), frame, bytes.data());
    sum = crc64_ecma_refl(sum, reinterpret_cast<const unsigned char*>(bytes.data()), pieces.bytes(pieces.box(i)));
  }
  return fmt::format("{:016x}", sum);
}

}  // namespace voxloupe
