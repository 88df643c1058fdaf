#include "core/engine/masked_source.hpp"

#include "core/scene/shown_values.hpp"
#include "core/volume/block.hpp"
#include "core/volume/label_grid.hpp"
#include "core/volume/rows.hpp"

namespace voxloupe {
namespace {

/// Overwrites the voxels of a box that lie outside the mask. `fill` is the bytes of one whole voxel.
void fill_outside(const Layer& mask, const Volume& grid, const Box& box, std::span<const std::byte> fill,
                  std::byte* voxels) {
  const Volume labels = labels_on_grid(shown_volume(mask), grid);
  Block block(labels);
  block.load(box);
  std::vector<std::uint8_t> inside(box.size().x);
  std::vector<std::byte> filled_row;
  for (int x = 0; x < box.size().x; ++x) filled_row.insert(filled_row.end(), fill.begin(), fill.end());
  for_each_row(box, [&](const Box& row) {
    block.mark_shown(row.begin, mask.shown_labels, inside);
    for (auto end = inside.begin(); end != inside.end();) {
      const auto begin = std::find(end, inside.end(), 0);
      end = std::find(begin, inside.end(), 1);
      std::copy_n(filled_row.begin(), (end - begin) * fill.size(), voxels + (begin - inside.begin()) * fill.size());
    }
    voxels += filled_row.size();
  });
}

}  // namespace

void MaskedSource::read(const Box& box, int frame, std::byte* out) const {
  Volume volume = image().volume;
  if (volume.layout.type == fill_.type) {
    volume.source->read(box, frame, out);
  } else {
    volume.scale = {};
    std::ranges::copy(read_real(volume, box, frame), reinterpret_cast<float*>(out));
  }
  with_type(fill_.type, [&]<class T>(T) {
    const std::vector<T> voxel(volume.layout.channels, T(fill()));
    fill_outside(labels(), volume, box, std::as_bytes(std::span(voxel)), out);
  });
}

std::vector<StoredLevel> MaskedSource::levels() const {
  std::vector<StoredLevel> levels = image_.source()->levels();
  for (StoredLevel& level : levels)
    level.source = std::make_shared<MaskedSource>(image_.at_level(level), labels_, fill_);
  return levels;
}

}  // namespace voxloupe
