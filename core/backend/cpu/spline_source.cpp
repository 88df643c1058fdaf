#include "core/backend/cpu/spline_source.hpp"

#include <cstring>

#include "core/backend/backend.hpp"
#include "core/backend/cpu/simulated_unit.hpp"
#include "core/kernel/filter_jobs.hpp"
#include "core/volume/pieces.hpp"

namespace voxloupe {
namespace {

constexpr int kSplineBrick = 32;
constexpr int kApron = kPrefilterReach + InpaintJob::kReach;

/// `count` places from `place` on stand for the texels from `texel` on.
struct AddressedRun {
  int place;
  int texel;
  int count;
};

std::vector<AddressedRun> addressed_runs(int begin, int end, int size, Address mode) {
  std::vector<AddressedRun> runs;
  for (int index = begin; index < end; ++index) {
    const int texel = address_index(index, size, mode);
    if (runs.empty() || runs.back().texel + runs.back().count != texel) runs.push_back({index - begin, texel, 0});
    ++runs.back().count;
  }
  return runs;
}

/// The prefilter along one axis of a block, which loses its apron there. `size` counts each channel as a step in x.
std::vector<float> prefilter_axis(const std::vector<float>& from, glm::ivec3& size, int axis, int channels) {
  const int step = axis == 0 ? channels : 1;
  const glm::ivec3 before = size;
  size[axis] -= 2 * kApron * step;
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

std::vector<std::byte> SplineSource::gather(const Box& box, int frame) const {
  const std::size_t texel = layout_.voxel_bytes();
  std::vector<std::byte> block(voxel_count(box.size()) * texel);
  const auto runs = [&](int a) { return addressed_runs(box.begin[a], box.end[a], layout_.dims[a], edges_[a]); };
  std::vector<std::byte> part;
  for (const AddressedRun& z : runs(2)) {
    for (const AddressedRun& y : runs(1)) {
      for (const AddressedRun& x : runs(0)) {
        const glm::ivec3 first(x.texel, y.texel, z.texel);
        const glm::ivec3 size(x.count, y.count, z.count);
        part.resize(voxel_count(size) * texel);
        texels_->read({first, first + size}, frame, part.data());
        std::byte* corner = &block[linear_index({x.place, y.place, z.place}, box.size()) * texel];
        copy_rows(size, texel, packed<const std::byte>(part.data(), size, texel), packed(corner, box.size(), texel));
      }
    }
  }
  return block;
}

std::vector<float> SplineSource::solve(const Box& brick, int frame) const {
  glm::ivec3 size = brick.size() + 2 * kApron;
  std::vector<std::byte> block = gather({brick.begin - kApron, brick.end + kApron}, frame);
  std::vector<float> values(voxel_count(size) * layout_.channels);
  InpaintJob job{size, {.texture = {size, layout_.type, layout_.channels}}, {size, ScalarType::F32, layout_.channels}};
  job.field.texture.voxels = block.data();
  job.out.voxels = reinterpret_cast<std::byte*>(values.data());
  for_each_row({{}, size}, [&](const Box& row) {
    for (glm::ivec3 at = row.begin; at.x < row.end.x; ++at.x) job.run<SimulatedUnit>(at);
  });
  size.x *= layout_.channels;
  for (const int axis : {2, 1, 0}) values = prefilter_axis(values, size, axis, layout_.channels);
  return values;
}

void SplineSource::read(const Box& box, int frame, std::byte* out) const {
  const std::size_t texel = layout_.channels * sizeof(float);
  for_each_row(box, [&](const Box& row) {
    for (glm::ivec3 at = row.begin; at.x < box.end.x;) {
      const glm::ivec3 corner = at / kSplineBrick * kSplineBrick;
      const Box brick{corner, glm::min(corner + kSplineBrick, layout_.dims)};
      const auto values =
          bricks_.get({corner, frame}, [&] { return std::make_shared<std::vector<float>>(solve(brick, frame)); });
      const int count = std::min(brick.end.x, box.end.x) - at.x;
      std::memcpy(out, &(*values)[linear_index(at - corner, brick.size()) * layout_.channels], count * texel);
      out += count * texel;
      at.x += count;
    }
  });
}

}  // namespace voxloupe
