#include "core/engine/masked_source.hpp"

#include "core/scene/shown_values.hpp"
#include "core/support/progress.hpp"
#include "core/volume/block.hpp"
#include "core/volume/label_grid.hpp"
#include "core/volume/pieces.hpp"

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

MaskedSource::WeakLayer::WeakLayer(const Layer& layer)
    : layer_{.volume = layer.volume,
             .frame = layer.frame,
             .channels = layer.channels,
             .style = layer.style,
             .shown_labels = layer.shown_labels},
      source_(std::exchange(layer_.volume.source, nullptr)) {}

Layer MaskedSource::WeakLayer::lock() const {
  Layer layer = layer_;
  layer.volume.source = source_.lock();
  if (!layer.volume.source) throw Cancelled();
  return layer;
}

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
  const Layer whole = image();
  std::vector<StoredLevel> levels = whole.volume.source->levels();
  for (StoredLevel& level : levels) {
    Layer coarse = whole;
    coarse.volume.source = level.source;
    coarse.volume.layout.dims = level.dims;
    glm::dmat4& place = coarse.volume.geometry.world_from_voxel;
    place[3] = place * glm::dvec4(level.offset + (level.scale - 1.0) / 2.0, 1);
    for (int axis = 0; axis < 3; ++axis) place[axis] *= level.scale[axis];
    const auto masked = std::make_shared<MaskedSource>(coarse, labels(), fill_);
    masked->level_ = std::exchange(level.source, masked);
  }
  return levels;
}

}  // namespace voxloupe
