#include "core/volume/reduced.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>

#include "core/volume/rows.hpp"

namespace voxloupe {
namespace {

constexpr std::size_t kStretchBytes = 1 << 20;

/// From a cell's first voxel to the place that its value stands for.
glm::dvec3 cell_middle(const Reduction& reduction) {
  return reduction.picks ? glm::dvec3(reduction.factor / 2) : glm::dvec3(reduction.factor - 1) / 2.0;
}

/// The original voxels of a box of cells.
Box cell_voxels(const Reduction& reduction, const Box& cells) {
  const auto corner = [&](glm::ivec3 cell) {
    return glm::ivec3(
        glm::min(glm::i64vec3(cell) * glm::i64vec3(reduction.factor), glm::i64vec3(reduction.box.size())));
  };
  return {reduction.box.begin + corner(cells.begin), reduction.box.begin + corner(cells.end)};
}

void pick_row(const Volume& volume, const Reduction& reduction, const Box& cells, int frame, std::byte* out) {
  const Box voxels = cell_voxels(reduction, cells);
  const glm::ivec3 first = glm::min(voxels.begin + reduction.factor / 2, voxels.end - 1);
  const std::size_t voxel = volume.layout.voxel_bytes();
  const int count = cells.size().x;
  const auto x = [&](int cell) {
    return int(std::min<std::int64_t>(first.x + std::int64_t(cell) * reduction.factor.x, voxels.end.x - 1));
  };
  std::vector<std::byte> row((x(count - 1) - first.x + 1) * voxel);
  volume.source->read({first, {x(count - 1) + 1, first.y + 1, first.z + 1}}, frame, row.data());
  for (int cell = 0; cell < count; ++cell) std::memcpy(out + cell * voxel, &row[(x(cell) - first.x) * voxel], voxel);
}

template <class T>
T stored_mean(double mean) {
  if constexpr (std::is_integral_v<T>) {
    constexpr T kMost = std::numeric_limits<T>::max();
    return mean >= double(kMost) ? kMost : T(std::floor(mean + 0.5));
  } else {
    return T(mean);
  }
}

/// Sums the rows of a row of cells as they lie, which vectorises, and only then each cell's columns.
template <class T>
class RowMeans {
 public:
  RowMeans(const Volume& volume, const Reduction& reduction, int frame)
      : volume_(volume), reduction_(reduction), frame_(frame) {}

  T* write(const Box& cells, T* out) {
    const Box voxels = cell_voxels(reduction_, cells);
    const glm::ivec3 size = voxels.size();
    const std::size_t channels = volume_.layout.channels;
    const std::size_t length = size.x * channels;
    sums_.assign(length, 0);
    missing_.assign(kFloat ? length : 0, 0);
    rows_.resize(length * size.y);
    for (int z = voxels.begin.z; z < voxels.end.z; ++z) {
      volume_.source->read({{voxels.begin.x, voxels.begin.y, z}, {voxels.end.x, voxels.end.y, z + 1}}, frame_,
                           reinterpret_cast<std::byte*>(rows_.data()));
      for (int y = 0; y < size.y; ++y) add(&rows_[y * length], length);
    }
    for (std::size_t x = 0; x < std::size_t(size.x); x += reduction_.factor.x) {
      const std::size_t end = std::min<std::size_t>(x + reduction_.factor.x, size.x);
      for (std::size_t c = 0; c < channels; ++c) {
        double sum = 0;
        double count = double(end - x) * size.y * size.z;
        for (std::size_t i = x * channels + c; i < end * channels; i += channels) {
          sum += sums_[i];
          if constexpr (kFloat) count -= missing_[i];
        }
        *out++ = stored_mean<T>(sum / count);  // NaN where none is finite
      }
    }
    return out;
  }

 private:
  static constexpr bool kFloat = !std::is_integral_v<T>;

  void add(const T* row, std::size_t length) {
    double* __restrict sums = sums_.data();
    for (std::size_t i = 0; i < length; ++i) {
      const auto value = double(row[i]);
      const bool finite = !kFloat || std::abs(value) < HUGE_VAL;
      sums[i] += finite ? value : 0;
      if constexpr (kFloat) missing_[i] += finite ? 0 : 1;
    }
  }

  const Volume& volume_;
  const Reduction& reduction_;
  int frame_;
  std::vector<T> rows_;
  std::vector<double> sums_;
  std::vector<double> missing_;
};

/// As for_each_row, with the rows cut so that each part reads about a megabyte at a time, where a cell takes `bytes`.
template <class Function>
void for_each_stretch(const Box& box, std::size_t bytes, Function function) {
  const int longest = int(std::max<std::size_t>(kStretchBytes / bytes, 1));
  for_each_row(box, [&](Box part) {
    for (; part.begin.x < box.end.x; part.begin.x = part.end.x) {
      part.end.x = part.begin.x + std::min(longest, box.end.x - part.begin.x);
      function(part);
    }
  });
}

class ReducedSource final : public VoxelSource {
 public:
  ReducedSource(Volume original, const Reduction& reduction) : original_(std::move(original)), reduction_(reduction) {}

  void read(const Box& box, int frame, std::byte* out) const override;

 private:
  Volume original_;
  Reduction reduction_;
};

void ReducedSource::read(const Box& box, int frame, std::byte* out) const {
  if (reduction_.factor == glm::ivec3(1)) return original_.source->read(cell_voxels(reduction_, box), frame, out);
  const std::size_t voxel = original_.layout.voxel_bytes();
  const std::size_t stride = reduction_.factor.x * voxel;
  if (reduction_.picks) {
    // Reading past what is not wanted is quicker than a call for each voxel, up to some pages of it.
    return for_each_stretch(box, stride > 16384 ? kStretchBytes : stride, [&](const Box& cells) {
      pick_row(original_, reduction_, cells, frame, out);
      out += cells.size().x * voxel;
    });
  }
  with_type(original_.layout.type, [&]<class T>(T) {
    RowMeans<T> means(original_, reduction_, frame);
    T* next = reinterpret_cast<T*>(out);
    for_each_stretch(box, stride * reduction_.factor.y, [&](const Box& cells) { next = means.write(cells, next); });
  });
}

}  // namespace

Volume reduced(const Volume& volume, const Reduction& reduction) {
  Volume result = volume;
  result.layout.dims = reduction.dims();
  result.source = std::make_shared<ReducedSource>(volume, reduction);
  glm::dmat4& matrix = result.geometry.world_from_voxel;
  matrix[3] = matrix * glm::dvec4(glm::dvec3(reduction.box.begin) + cell_middle(reduction), 1);
  for (int axis = 0; axis < 3; ++axis) matrix[axis] *= reduction.factor[axis];
  return result;
}

}  // namespace voxloupe
