#include "core/engine/texel_reader.hpp"

#include <algorithm>
#include <span>

#include "core/backend/backend.hpp"
#include "core/kernel/filter_jobs.hpp"
#include "core/volume/rows.hpp"

namespace voxloupe {
namespace {

/// Along one axis of a box, `count` places from `place` on stand for the texels from `texel` on.
struct AddressedRun {
  int place;
  int texel;
  int count;
};

/// The runs that one reading serves: the first, and those whose texels lie within its own.
using Stretch = std::vector<AddressedRun>;

std::vector<Stretch> stretches_along(int begin, int end, int size, Address mode) {
  std::vector<AddressedRun> runs;
  for (int index = begin; index < end; ++index) {
    const int texel = address_index(index, size, mode);
    if (texel < 0) continue;
    if (runs.empty() || runs.back().texel + runs.back().count != texel) runs.push_back({index - begin, texel, 0});
    ++runs.back().count;
  }
  std::ranges::sort(runs, std::greater(), &AddressedRun::count);
  std::vector<Stretch> stretches;
  for (const AddressedRun& run : runs) {
    const auto holder = std::ranges::find_if(stretches, [&](const Stretch& stretch) {
      return run.texel >= stretch[0].texel && run.texel + run.count <= stretch[0].texel + stretch[0].count;
    });
    (holder == stretches.end() ? stretches.emplace_back() : *holder).push_back(run);
  }
  return stretches;
}

void read_stretches(const TexelReader& reader, const Stretch& xs, const Stretch& ys, const Stretch& zs,
                    glm::ivec3 block_size, std::byte* block) {
  const std::size_t texel = reader.layout.voxel_bytes();
  const glm::ivec3 first(xs[0].texel, ys[0].texel, zs[0].texel);
  const glm::ivec3 size(xs[0].count, ys[0].count, zs[0].count);
  if (size == block_size) return reader.read({first, first + size}, block);
  std::vector<std::byte> part(voxel_count(size) * texel);
  reader.read({first, first + size}, part.data());
  for (const AddressedRun& z : zs) {
    for (const AddressedRun& y : ys) {
      for (const AddressedRun& x : xs) {
        const std::byte* from = &part[linear_index(glm::ivec3(x.texel, y.texel, z.texel) - first, size) * texel];
        std::byte* to = block + linear_index({x.place, y.place, z.place}, block_size) * texel;
        copy_rows({x.count, y.count, z.count}, texel, packed(from, size, texel), packed(to, block_size, texel));
      }
    }
  }
}

constexpr int kSplineApron = kPrefilterReach + InpaintJob::kReach;

/// The Unit of core/kernel/texture_view.hpp for InpaintJob, on floats in host memory.
struct FloatUnit {
  static float* at(const TextureView& view, glm::ivec3 index) {
    return reinterpret_cast<float*>(view.voxels) + linear_index(index, view.size) * view.channels;
  }

  template <class Value>
  static Value texel(const TextureView& view, glm::ivec3 index) {
    Value values(0);
    for (int c = 0; c < view.channels; ++c) values[c] = at(view, index)[c];
    return values;
  }

  static void store(const TextureView& view, glm::ivec3 index, glm::vec4 values) {
    for (int c = 0; c < view.channels; ++c) at(view, index)[c] = values[c];
  }
};

std::vector<float> inpainted(std::vector<float> values, glm::ivec3 size, int channels) {
  if (std::ranges::all_of(values, [](float value) { return is_finite(value); })) return values;
  std::vector<float> finite(values.size());
  InpaintJob job{size, {.texture = {size, ScalarType::F32, channels}}, {size, ScalarType::F32, channels}};
  job.field.texture.voxels = reinterpret_cast<std::byte*>(values.data());
  job.out.voxels = reinterpret_cast<std::byte*>(finite.data());
  for_each_row({{}, size}, [&](const Box& row) {
    for (glm::ivec3 at = row.begin; at.x < row.end.x; ++at.x) job.run<FloatUnit>(at);
  });
  return finite;
}

/// The prefilter along one axis of a block, which loses its apron there. `size` counts each channel as a step in x.
std::vector<float> prefilter_axis(const std::vector<float>& from, glm::ivec3& size, int axis, int channels) {
  const int step = axis == 0 ? channels : 1;
  const glm::ivec3 before = size;
  size[axis] -= 2 * kSplineApron * step;
  const std::vector<float> weights = prefilter_weights();
  std::vector<float> to(voxel_count(size));
  for_each_row({{}, size}, [&](const Box& row) {
    const glm::ivec3 at = row.begin;
    float* __restrict sums = &to[linear_index(at, size)];
    for (int k = 0; k < int(weights.size()); ++k) {
      const float* values = &from[linear_index(at + unit_step(axis) * step * (InpaintJob::kReach + k), before)];
      for (int x = 0; x < size.x; ++x) sums[x] += weights[k] * values[x];
    }
  });
  return to;
}

}  // namespace

std::vector<std::byte> read_addressed(const TexelReader& reader, const Box& box, const AddressModes& address,
                                      float border) {
  const VoxelLayout& layout = reader.layout;
  std::vector<std::byte> block(voxel_count(box.size()) * layout.voxel_bytes());
  if (border != 0 && !layout.holds(box)) {
    with_type(layout.type, [&]<class T>(T) {
      std::fill_n(reinterpret_cast<T*>(block.data()), block.size() / sizeof(T), T(border));
    });
  }
  const auto along = [&](int a) { return stretches_along(box.begin[a], box.end[a], layout.dims[a], address[a]); };
  for (const Stretch& zs : along(2)) {
    for (const Stretch& ys : along(1)) {
      for (const Stretch& xs : along(0)) read_stretches(reader, xs, ys, zs, box.size(), block.data());
    }
  }
  return block;
}

AddressModes spline_edges(AddressModes address) {
  std::ranges::replace_if(
      address, [](Address edge) { return edge != Address::Wrap; }, Address::Mirror);
  return address;
}

std::vector<std::byte> solve_spline(const TexelReader& reader, const Box& box, const AddressModes& edges) {
  const int channels = reader.layout.channels;
  glm::ivec3 size = box.size() + 2 * kSplineApron;
  const std::vector<std::byte> block =
      read_addressed(reader, {box.begin - kSplineApron, box.end + kSplineApron}, edges);
  std::vector<float> values(voxel_count(size) * channels);
  with_type(reader.layout.type, [&]<class T>(T) {
    std::transform(reinterpret_cast<const T*>(block.data()), reinterpret_cast<const T*>(block.data()) + values.size(),
                   values.begin(), [](T value) { return float(value); });
  });
  if (!is_integer(reader.layout.type)) values = inpainted(std::move(values), size, channels);
  size.x *= channels;
  for (const int axis : {2, 1, 0}) values = prefilter_axis(values, size, axis, channels);
  const std::span bytes = std::as_bytes(std::span(values));
  return {bytes.begin(), bytes.end()};
}

}  // namespace voxloupe
