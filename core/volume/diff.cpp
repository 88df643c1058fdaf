#include "core/volume/diff.hpp"

#include <tbb/enumerable_thread_specific.h>
#include <tbb/task_arena.h>
#include <algorithm>
#include <cmath>
#include <mutex>

#include "core/support/grid.hpp"
#include "core/support/parallel.hpp"
#include "core/volume/tiling.hpp"

namespace voxloupe {
namespace {

constexpr std::size_t kDiffBoxBytes = 1 << 20;
constexpr int kMostDiffThreads = 16;  // more would take memory, and wait for it

auto memory_order_of(const ValuePair& pair) {
  return std::tuple(pair.frame, pair.voxel.z, pair.voxel.y, pair.voxel.x, pair.channel);
}

/// The pair with the highest score so far.
struct Farthest {
  long double score = 0;
  std::optional<ValuePair> pair;

  void merge(const Farthest& other) {
    if (!other.pair || other.score < score) return;
    if (!pair || other.score > score || memory_order_of(*other.pair) < memory_order_of(*pair)) *this = other;
  }
};

struct DiffSums {
  std::uint64_t finite = 0;  // pairs of two finite values
  std::uint64_t too_far = 0;
  std::uint64_t nonfinite = 0;
  long double squares = 0;  // which no double's square overflows
  Farthest any, differing, first_nonfinite;

  void merge(const DiffSums& other) {
    finite += other.finite;
    too_far += other.too_far;
    nonfinite += other.nonfinite;
    squares += other.squares;
    any.merge(other.any);
    differing.merge(other.differing);
    first_nonfinite.merge(other.first_nonfinite);
  }
};

/// A box that both volumes read quickly: of whole chunks, and long in the axes that each stores fastest.
glm::ivec3 diff_box_size(const Volume& a, const Volume& b) {
  const glm::ivec3 dims = a.layout.dims;
  const std::size_t most = kDiffBoxBytes / std::max(a.layout.voxel_bytes(), b.layout.voxel_bytes());
  glm::ivec3 size = glm::clamp(glm::max(a.source->chunk_size(), b.source->chunk_size()), glm::ivec3(1), dims);
  for (int turn = 0; size != dims && 2 * voxel_count(size) <= most; ++turn) {
    const glm::ivec3 order = (turn % 2 == 0 ? a : b).source->axis_order();
    const int axis = size[order[0]] < dims[order[0]] ? order[0] : size[order[1]] < dims[order[1]] ? order[1] : order[2];
    size[axis] = std::min(2 * size[axis], dims[axis]);
  }
  return size;
}

/// Compares boxes on one thread. `Real` holds the values of both volumes exactly.
template <class Real>
class BoxComparer {
 public:
  BoxComparer(const Volume& a, const Volume& b, Tolerance tolerance, std::optional<int> channel)
      : sides_{Side{&a}, Side{&b}}, tolerance_(tolerance), channel_(channel) {}

  DiffSums compare(const Box& box, int frame) {
    const std::size_t voxels = voxel_count(box.size());
    const int kept = channel_ ? 1 : sides_[0].volume->layout.channels;
    for (Side& side : sides_) {
      side.stored.resize(voxels * side.volume->layout.voxel_bytes());
      side.volume->source->read(box, frame, side.stored.data());
    }
    DiffSums sums;
    for (std::size_t first = 0; first < voxels * kept; first += kBlock) {
      const std::size_t count = std::min(kBlock, voxels * kept - first);
      for (Side& side : sides_) convert(side, first, count);
      compare_block(sums, count, [&](std::size_t i) {
        return ValuePair{box.begin + place_of((first + i) / kept, box.size()), frame,
                         channel_.value_or(int((first + i) % kept)), sides_[0].reals[i], sides_[1].reals[i]};
      });
    }
    return sums;
  }

 private:
  static constexpr std::size_t kBlock = 1024;

  struct Side {
    const Volume* volume;
    std::vector<std::byte> stored;
    std::array<Real, kBlock> reals;
  };

  void convert(Side& side, std::size_t first, std::size_t count) const {
    const std::size_t stride = channel_ ? side.volume->layout.channels : 1;
    with_type(side.volume->layout.type, [&]<class T>(T) {
      const T* stored = reinterpret_cast<const T*>(side.stored.data()) + first * stride + channel_.value_or(0);
      for (std::size_t i = 0; i < count; ++i) side.reals[i] = Real(stored[i * stride]);
    });
    const ValueScale scale = side.volume->scale;
    for (std::size_t i = 0; scale != ValueScale{} && i < count; ++i) side.reals[i] = scale.real(double(side.reals[i]));
  }

  template <class PairAt>
  void compare_block(DiffSums& sums, std::size_t count, const PairAt& pair_at) const {
    long double squares = 0;
    std::size_t finite = 0;
    auto farthest = Real(sums.any.score);
    auto farthest_differing = Real(sums.differing.score);
    for (std::size_t i = 0; i < count; ++i) {
      const Real a = sides_[0].reals[i];
      const Real b = sides_[1].reals[i];
      const Real distance = std::abs(a - b);
      if (distance == 0) {
        ++finite;
      } else if (std::isfinite(a) && std::isfinite(b)) {
        ++finite;
        squares += static_cast<long double>(distance) * distance;
        if (distance > farthest) sums.any = {farthest = distance, pair_at(i)};
        if (distance <= tolerance_.absolute + tolerance_.relative * std::abs(b)) continue;
        ++sums.too_far;
        if (distance > farthest_differing) sums.differing = {farthest_differing = distance, pair_at(i)};
      } else if (a != b && !(std::isnan(a) && std::isnan(b)) && sums.nonfinite++ == 0) {
        sums.first_nonfinite.pair = pair_at(i);
      }
    }
    sums.squares += squares;
    sums.finite += finite;
  }

  std::array<Side, 2> sides_;
  Tolerance tolerance_;
  std::optional<int> channel_;
};

template <class Real>
DiffSums compare_boxes(const Volume& a, const Volume& b, Tolerance tolerance, DiffPart part, const Progress& progress) {
  const Tiling tiles(a.layout.box(), diff_box_size(a, b));
  tbb::enumerable_thread_specific<BoxComparer<Real>> comparers(BoxComparer<Real>(a, b, tolerance, part.channel));
  std::mutex mutex;
  DiffSums total;
  tbb::task_arena(std::min(tbb::this_task_arena::max_concurrency(), kMostDiffThreads)).execute([&] {
    in_parallel(tiles.count() * (part.frame ? 1 : a.frames), progress, [&](std::size_t i) {
      const int frame = part.frame.value_or(int(i / tiles.count()));
      const DiffSums sums = comparers.local().compare(tiles.box(i % tiles.count()), frame);
      const std::scoped_lock lock(mutex);
      total.merge(sums);
    });
  });
  return total;
}

bool exceeds_double(const Volume& volume) { return is_integer(volume.layout.type) && size_of(volume.layout.type) == 8; }

}  // namespace

Diff diff_volumes(const Volume& a, const Volume& b, Tolerance tolerance, DiffPart part, const Progress& progress) {
  if (a.layout.dims != b.layout.dims || (!part.channel && a.layout.channels != b.layout.channels) ||
      (!part.frame && a.frames != b.frames)) {
    fail("the shapes differ: {} has {}, and {} has {}", a.name, shape_text(a), b.name, shape_text(b));
  }
  for (const Volume* volume : {&a, &b}) {
    check_frame(*volume, part.frame.value_or(0));
    check_channel(*volume, part.channel.value_or(0));
  }
  const auto compare = exceeds_double(a) || exceeds_double(b) ? compare_boxes<long double> : compare_boxes<double>;
  const DiffSums sums = compare(a, b, tolerance, part, progress);
  const std::optional<ValuePair>& first_nonfinite = sums.first_nonfinite.pair;
  return {.values = voxel_count(a.layout.dims) * (part.channel ? 1 : a.layout.channels) * (part.frame ? 1 : a.frames),
          .differing = sums.too_far + sums.nonfinite,
          .nonfinite = sums.nonfinite,
          .max_abs = double(sums.any.score),
          .rms = sums.finite > 0 ? double(std::sqrt(sums.squares / sums.finite)) : 0,
          .worst = sums.differing.pair ? sums.differing.pair
                   : first_nonfinite   ? first_nonfinite
                                       : sums.any.pair,
          .first_nonfinite = first_nonfinite};
}

std::string shape_text(const Volume& volume) {
  const glm::ivec3 dims = volume.layout.dims;
  std::string text = fmt::format("{} x {} x {} voxels", dims.x, dims.y, dims.z);
  if (volume.layout.channels > 1) text += fmt::format(", {} channels", volume.layout.channels);
  if (volume.frames > 1) text += fmt::format(", {} frames", volume.frames);
  return text;
}

}  // namespace voxloupe
