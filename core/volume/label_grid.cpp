#include "core/volume/label_grid.hpp"

#include "core/volume/block.hpp"
#include "core/volume/rows.hpp"

namespace voxloupe {
namespace {

class RegriddedLabels final : public VoxelSource {
 public:
  RegriddedLabels(Volume labels, const LabelPlacement& placement) : labels_(std::move(labels)), placement_(placement) {}

  void read(const Box& box, int /*frame*/, std::byte* out) const override {
    auto* labels = reinterpret_cast<std::int64_t*>(out);
    std::fill_n(labels, voxel_count(box.size()), 0);
    Block block(labels_);
    fill(box, box, block, labels);
  }

 private:
  void fill(const Box& part, const Box& whole, Block& block, std::int64_t* out) const {
    Box under{labels_.layout.dims, glm::ivec3(0)};
    for (int corner = 0; corner < 8; ++corner) {
      const glm::ivec3 at = placement_.nearest(part.begin + cell_corner(corner) * (part.size() - 1));
      under = {glm::min(under.begin, glm::max(at, 0)), glm::max(under.end, glm::min(at + 1, labels_.layout.dims))};
    }
    if (!labels_.layout.holds(under)) return;
    // A turned or a finer map has far more voxels under a box than the box has.
    constexpr std::size_t kMostVoxels = 2 << 20;
    if (voxel_count(under.size()) > kMostVoxels) {
      const glm::ivec3 size = part.size();
      const int axis = size.x >= std::max(size.y, size.z) ? 0 : size.y >= size.z ? 1 : 2;
      Box first = part;
      Box second = part;
      first.end[axis] = second.begin[axis] = part.begin[axis] + size[axis] / 2;
      fill(first, whole, block, out);
      return fill(second, whole, block, out);
    }
    block.load(under);
    std::vector<std::int64_t> labels(voxel_count(under.size()));
    for_each_row(under, [&](const Box& row) {
      block.labels(row.begin, {&labels[linear_index(row.begin - under.begin, under.size())], size_t(row.size().x)});
    });
    for_each_row(part, [&](const Box& row) {
      std::int64_t* label = out + linear_index(row.begin - whole.begin, whole.size());
      for (glm::ivec3 voxel = row.begin; voxel.x < row.end.x; ++voxel.x, ++label) {
        const glm::ivec3 at = placement_.nearest(voxel);
        if (at == glm::clamp(at, under.begin, under.end - 1))
          *label = labels[linear_index(at - under.begin, under.size())];
      }
    });
  }

  Volume labels_;
  LabelPlacement placement_;
};

}  // namespace

Volume labels_on_grid(const Volume& labels, const Volume& grid) {
  const LabelPlacement placement(labels, grid);
  if (placement.is_same_grid) return labels;
  return {.name = labels.name,
          .layout = {grid.layout.dims, ScalarType::I64, 1},
          .geometry = grid.geometry,
          .source = std::make_shared<RegriddedLabels>(labels, placement)};
}

}  // namespace voxloupe
