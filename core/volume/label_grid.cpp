#include "core/volume/label_grid.hpp"

#include "core/volume/block.hpp"
#include "core/volume/pieces.hpp"

namespace voxloupe {
namespace {

class RegriddedLabels final : public VoxelSource {
 public:
  RegriddedLabels(Volume labels, const glm::dmat4& label_from_voxel)
      : labels_(std::move(labels)), label_from_voxel_(label_from_voxel) {}

  void read(const Box& box, int /*frame*/, std::byte* out) const override {
    auto* labels = reinterpret_cast<std::int64_t*>(out);
    std::fill_n(labels, voxel_count(box.size()), 0);
    Block block(labels_);
    fill(box, box, block, labels);
  }

 private:
  /// At most one voxel outside the map. A centre on the face between two voxels takes the upper, despite rounding.
  glm::ivec3 nearest(glm::ivec3 voxel) const {
    const glm::dvec3 place = glm::dvec3(label_from_voxel_ * glm::dvec4(voxel, 1)) + (1.5 + 1e-9);
    return glm::ivec3(glm::clamp(place, glm::dvec3(0), glm::dvec3(labels_.layout.dims) + 1.0)) - 1;
  }

  void fill(const Box& part, const Box& whole, Block& block, std::int64_t* out) const {
    Box under{labels_.layout.dims, glm::ivec3(0)};
    for (int corner = 0; corner < 8; ++corner) {
      const glm::ivec3 at = nearest(part.begin + cell_corner(corner) * (part.size() - 1));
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
        const glm::ivec3 at = nearest(voxel);
        if (at == glm::clamp(at, under.begin, under.end - 1))
          *label = labels[linear_index(at - under.begin, under.size())];
      }
    });
  }

  Volume labels_;
  glm::dmat4 label_from_voxel_;
};

}  // namespace

Volume labels_on_grid(const Volume& labels, const Volume& grid) {
  const glm::dmat4 label_from_voxel = glm::inverse(labels.geometry.world_from_voxel) * grid.geometry.world_from_voxel;
  bool is_same = labels.layout.dims == grid.layout.dims;
  for (int corner = 0; corner < 8; ++corner) {
    const glm::dvec4 voxel(cell_corner(corner) * grid.layout.dims, 1);
    is_same &= glm::distance(label_from_voxel * voxel, voxel) < 0.25;
  }
  if (is_same) return labels;
  return {.name = labels.name,
          .layout = {grid.layout.dims, ScalarType::I64, 1},
          .geometry = grid.geometry,
          .source = std::make_shared<RegriddedLabels>(labels, label_from_voxel)};
}

}  // namespace voxloupe
