#include "core/volume/block.hpp"

#include <algorithm>
#include <cmath>

#include "core/support/error.hpp"
#include "core/support/grid.hpp"

namespace voxloupe {

void Block::load(const Box& box) {
  box_ = volume_.layout.box();
  voxels_ = volume_.source->resident(0);
  if (voxels_ != nullptr) return;
  box_ = box;
  copy_.resize(std::max(copy_.size(), voxel_count(box.size()) * volume_.layout.voxel_bytes()));
  volume_.source->read(box, 0, copy_.data());
  voxels_ = copy_.data();
}

const std::byte* Block::stored(glm::ivec3 voxel) const {
  return voxels_ + linear_index(voxel - box_.begin, box_.size()) * volume_.layout.voxel_bytes();
}

void Block::real_values(glm::ivec3 first, std::span<double> out) const {
  with_type(volume_.layout.type, [&]<class T>(T) {
    const auto* row = reinterpret_cast<const T*>(stored(first));
    std::transform(row, row + out.size(), out.begin(),
                   [scale = volume_.scale](T value) { return scale.real(double(value)); });
  });
}

void Block::labels(glm::ivec3 first, std::span<std::int64_t> out) const {
  with_type(volume_.layout.type, [&]<class T>(T) {
    const auto* row = reinterpret_cast<const T*>(stored(first));
    if constexpr (std::is_integral_v<T>) {
      if (volume_.scale == ValueScale{}) return void(std::copy_n(row, out.size(), out.begin()));
    }
    // A slope may have left a label a little off.
    const double slack = volume_.scale == ValueScale{} ? 1e-3 : 0.05;
    std::transform(row, row + out.size(), out.begin(), [&, scale = volume_.scale](T value) -> std::int64_t {
      const double real = scale.real(double(value));
      if (std::isnan(real)) return 0;
      const auto label = std::abs(real) < 0x1p62 ? std::int64_t(real + std::copysign(0.5, real)) : 0;
      if (std::abs(real - double(label)) > slack)
        fail("{} is not a label map, since it holds {:g}, which is no whole number", volume_.name, real);
      return label;
    });
  });
}

void Block::mark_shown(glm::ivec3 first, const LabelChoice& choice, std::span<std::uint8_t> out) const {
  std::vector<std::int64_t> row(out.size());
  labels(first, row);
  for (auto begin = row.begin(), end = begin; begin != row.end(); begin = end) {
    end = std::find_if(begin, row.end(), [label = *begin](std::int64_t other) { return other != label; });
    std::fill_n(out.begin() + (begin - row.begin()), end - begin, *begin != 0 && choice.shows(*begin) ? 1 : 0);
  }
}

}  // namespace voxloupe
