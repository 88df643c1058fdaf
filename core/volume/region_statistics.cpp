#include "core/volume/region_statistics.hpp"

#include <tbb/enumerable_thread_specific.h>
#include <tbb/parallel_for.h>

#include <map>
#include <unordered_map>

#include "core/support/stop_scope.hpp"
#include "core/volume/block.hpp"
#include "core/volume/label_grid.hpp"
#include "core/volume/pieces.hpp"

namespace voxloupe {
namespace {

/// So that a run of 16-bit values sums up within an int.
constexpr int kLongestRun = INT16_MAX;

/// The sums are of the differences from some value.
struct RunMoments {
  double sum, squares, low, high;
};

template <class T>
RunMoments moments_of(std::span<const T> run, double from) {
  if constexpr (std::is_integral_v<T> && sizeof(T) <= 2) {
    int sum = 0;
    std::uint64_t squares = 0;
    T low = run[0], high = run[0];
    for (const T value : run) {
      sum += value;
      squares += unsigned(value) * unsigned(value);
      low = std::min(low, value);
      high = std::max(high, value);
    }
    // All of these are whole, and exact in a double.
    const double offset = from * double(run.size());
    return {sum - offset, double(squares) + from * (offset - 2.0 * sum), double(low), double(high)};
  } else {
    double sum = 0, squares = 0, low = HUGE_VAL, high = -HUGE_VAL;
#pragma omp simd reduction(+ : sum, squares) reduction(min : low) reduction(max : high)
    for (std::size_t i = 0; i < run.size(); ++i) {
      const auto value = double(run[i]);
      sum += value - from;
      squares += (value - from) * (value - from);
      low = value < low ? value : low;
      high = value > high ? value : high;
    }
    return {sum, squares, low, high};
  }
}

/// Of stored values. Sums are of differences from the first value, so that a large mean costs the deviation no digits.
struct RunSums {
  std::int64_t label = 0;
  double count = 0, nonfinite = 0, above = 0;
  double shift = 0, sum = 0, squares = 0;
  double min = HUGE_VAL, max = -HUGE_VAL;
  glm::dvec3 places{0};
  std::array<int, 4> longest{};  // a run's length, and the z, y and x of its middle

  /// The values of voxels that follow one another along x.
  template <class T>
  void add(std::span<const T> run, glm::ivec3 first, const RegionQuery& query) {
    const int length = int(run.size());
    if (length >= longest[0]) longest = std::max(longest, {length, first.z, first.y, first.x + length / 2});
    if (add_finite(run, first, query)) return;
    for (int i = 0; i < length; ++i)
      nonfinite += add_finite(run.subspan(i, 1), first + unit_step(0) * i, query) ? 0 : 1;
  }

  /// Adds nothing unless all are finite.
  template <class T>
  bool add_finite(std::span<const T> run, glm::ivec3 first, const RegionQuery& query) {
    const double from = count == 0 ? double(run[0]) : shift;
    const RunMoments moments = moments_of(run, from);
    if (!std::isfinite(moments.sum)) return false;
    const auto length = double(run.size());
    shift = from;
    count += length;
    sum += moments.sum;
    squares += moments.squares;
    min = std::min(min, moments.low);
    max = std::max(max, moments.high);
    places += glm::dvec3(first.x + (length - 1) / 2, first.y, first.z) * length;
    if (!query.above) return true;
    above += double(std::ranges::count_if(run, [level = *query.above, scale = query.values.scale](T value) {
      return scale.real(double(value)) > level;
    }));
    return true;
  }

  void merge(const RunSums& other) {
    nonfinite += other.nonfinite;
    longest = std::max(longest, other.longest);
    if (other.count == 0) return;
    if (count == 0) shift = other.shift;
    const double apart = other.shift - shift;
    squares += other.squares + 2 * apart * other.sum + other.count * apart * apart;
    sum += other.sum + other.count * apart;
    count += other.count;
    above += other.above;
    places += other.places;
    min = std::min(min, other.min);
    max = std::max(max, other.max);
  }
};

/// One thread's sums. Small labels are found by their number, and others by hashing.
class SumsByLabel {
 public:
  std::vector<RunSums> all;

  RunSums& operator[](std::int64_t label) {
    const bool is_small = label >= 0 && label < 1 << 20;
    if (is_small && label >= std::ssize(small_)) small_.resize(2 * label + 1);
    std::uint32_t& place = is_small ? small_[label] : others_[label];
    if (place == 0) {
      all.push_back({label});
      place = std::uint32_t(all.size());
    }
    return all[place - 1];
  }

 private:
  std::vector<std::uint32_t> small_;  // one past the index in `all`; 0 for none
  std::unordered_map<std::int64_t, std::uint32_t> others_;
};

/// A region among the voxels of a volume.
class PlacedRegion {
 public:
  explicit PlacedRegion(const RegionQuery& query)
      : region_(query.region),
        space_from_voxel_(query.space_from_world * query.values.geometry.world_from_voxel),
        dims_(query.values.layout.dims) {}

  Box bounds() const {
    if (!region_) return {glm::ivec3(0), dims_};
    const glm::dmat4 voxel_from_space = glm::inverse(space_from_voxel_);
    glm::dvec3 low(HUGE_VAL), high(-HUGE_VAL);
    for (int corner = 0; corner < 8; ++corner) {
      const glm::dvec3 point = region_->center + region_->reach * glm::dvec3(2 * cell_corner(corner) - 1);
      const glm::dvec3 voxel = voxel_from_space * glm::dvec4(point, 1);
      low = glm::min(low, voxel);
      high = glm::max(high, voxel);
    }
    const auto within = [&](glm::dvec3 at) { return glm::ivec3(glm::clamp(at, glm::dvec3(0), glm::dvec3(dims_))); };
    return {within(low), within(high + 2.0)};
  }

  /// The region is convex, so it holds one stretch of a row.
  Box clip(Box row) const {
    if (!region_) return row;
    const glm::dvec3 start =
        glm::dvec3(space_from_voxel_ * glm::dvec4(0, row.begin.y, row.begin.z, 1)) - region_->center;
    const glm::dvec3 step = space_from_voxel_[0];
    // Rounding must not put out a centre that lies on the surface.
    const glm::dvec3 reach = region_->reach + 1e-9 * glm::length(step);
    const auto holds = [&](int x) {
      const glm::dvec3 offset = start + step * double(x);
      return region_->shape == RegionShape::Sphere ? glm::dot(offset, offset) <= reach.x * reach.x
                                                   : glm::all(glm::lessThanEqual(glm::abs(offset), reach));
    };
    while (row.begin.x < row.end.x && !holds(row.begin.x)) ++row.begin.x;
    while (row.begin.x < row.end.x && !holds(row.end.x - 1)) --row.end.x;
    return row;
  }

 private:
  std::optional<Region> region_;
  glm::dmat4 space_from_voxel_;
  glm::ivec3 dims_;
};

/// What one thread has.
class BlockCounter {
 public:
  SumsByLabel sums;

  BlockCounter(const RegionQuery& query, const Volume& labels)
      : query_(query), region_(query), values_(query.values), labels_(labels) {}

  void count(const Box& box) {
    values_.load(box);
    if (query_.labels) labels_.load(box);
    row_labels_.resize(box.size().x);
    with_type(query_.values.layout.type, [&]<class T>(T) {
      for_each_row(box, [&](const Box& whole) {
        for (Box row = region_.clip(whole); row.size().x > 0; row.begin.x += kLongestRun) {
          const auto* values = reinterpret_cast<const T*>(values_.stored(row.begin));
          count_row(std::span(values, std::min(row.size().x, kLongestRun)), row.begin);
        }
      });
    });
  }

 private:
  template <class T>
  void count_row(std::span<const T> values, glm::ivec3 first) {
    if (!query_.labels) return sums[0].add(values, first, query_);
    const std::span labels = std::span(row_labels_).first(values.size());
    labels_.labels(first, labels);
    for (auto begin = labels.begin(), end = begin; begin != labels.end(); begin = end) {
      end = std::find_if(begin, labels.end(), [label = *begin](std::int64_t other) { return other != label; });
      const int x = int(begin - labels.begin());
      if (*begin != 0) sums[*begin].add(values.subspan(x, end - begin), first + unit_step(0) * x, query_);
    }
  }

  const RegionQuery& query_;
  PlacedRegion region_;
  Block values_, labels_;
  std::vector<std::int64_t> row_labels_;
};

/// Whole chunks where there are any, and otherwise rows that stay in a core's cache.
glm::ivec3 block_size(const Volume& values, const Volume& labels) {
  for (const Volume* volume : {&values, &labels}) {
    if (volume->source->chunk_size() != glm::ivec3(0))
      return glm::min(volume->source->chunk_size(), values.layout.dims);
  }
  return Pieces(values.layout, 512 << 10).box(0).size();
}

std::map<std::int64_t, RunSums> sum_up(const RegionQuery& query, const Volume& labels, const Progress& progress) {
  std::map<std::int64_t, RunSums> total;
  const Box bounds = PlacedRegion(query).bounds();
  if (!query.values.layout.holds(bounds)) return total;
  const glm::ivec3 size = block_size(query.values, labels);
  const glm::ivec3 first = bounds.begin / size;
  const glm::ivec3 counts = (bounds.end - 1) / size + 1 - first;
  const std::size_t count = voxel_count(counts);
  const auto box_of = [&](std::size_t block) {
    const glm::ivec3 begin = (first + place_of(block, counts)) * size;
    return Box{glm::max(begin, bounds.begin), begin + glm::min(size, bounds.end - begin)};
  };
  tbb::enumerable_thread_specific<BlockCounter> counters([&] { return BlockCounter(query, labels); });
  std::atomic<std::size_t> next = 0;  // so that a file is read from its start to its end
  tbb::parallel_for(std::size_t{0}, count, [&](std::size_t) {
    constexpr std::size_t kAhead = 32;
    const StopScope scope(progress.stop);
    const std::size_t block = next++;
    progress.report(double(block) / double(count));
    if (block + kAhead < count) query.values.source->prefetch(box_of(block + kAhead), 0);
    // A read may have a parallel loop of its own, in which this thread must not take up another block.
    tbb::this_task_arena::isolate([&] { counters.local().count(box_of(block)); });
  });
  for (const BlockCounter& counter : counters) {
    for (const RunSums& sums : counter.sums.all) total[sums.label].merge(sums);
  }
  return total;
}

RegionStatistics figures_of(const RunSums& sums, const RegionQuery& query) {
  const glm::dmat4& world_from_voxel = query.values.geometry.world_from_voxel;
  RegionStatistics figures{
      .voxels = std::uint64_t(sums.count),
      .nonfinite = std::uint64_t(sums.nonfinite),
      .volume = sums.count * std::abs(glm::determinant(glm::dmat3(world_from_voxel))),
      .inner_point = world_from_voxel * glm::dvec4(sums.longest[3], sums.longest[2], sums.longest[1], 1)};
  if (query.above) figures.fraction_above = sums.count > 0 ? sums.above / sums.count : NAN;
  if (sums.count == 0) return figures;
  const double offset = sums.sum / sums.count;
  const ValueScale scale = query.values.scale;
  figures.mean = scale.real(sums.shift + offset);
  figures.sd = std::abs(scale.slope) * std::sqrt(std::max(sums.squares / sums.count - offset * offset, 0.0));
  figures.min = std::min(scale.real(sums.min), scale.real(sums.max));
  figures.max = std::max(scale.real(sums.min), scale.real(sums.max));
  figures.centroid = world_from_voxel * glm::dvec4(sums.places / sums.count, 1);
  return figures;
}

}  // namespace

std::vector<RegionStatistics> region_statistics(const RegionQuery& query, const Progress& progress) {
  if (!query.labels) return {figures_of(sum_up(query, query.values, progress)[0], query)};
  const Volume labels = labels_on_grid(*query.labels, query.values);
  const bool lists_missed = labels.source != query.labels->source && !query.region;
  std::map<std::int64_t, RegionStatistics> found;
  for (const auto& [label, sums] : sum_up(query, labels, stage(progress, 0, lists_missed ? 0.8 : 1)))
    found[label] = figures_of(sums, query);
  if (lists_missed) {
    // A label may lie outside the scan, or between its voxels' centres.
    for (const RegionStatistics& own : region_statistics({*query.labels, query.labels}, stage(progress, 0.8, 1)))
      found.try_emplace(own.label.value_or(0), figures_of({}, query)).first->second.inner_point = own.inner_point;
  }
  std::vector<RegionStatistics> all;
  all.reserve(found.size());
  for (const auto& [label, figures] : found) all.emplace_back(figures).label = label;
  return all;
}

}  // namespace voxloupe
