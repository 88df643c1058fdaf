#include "core/volume/region_statistics.hpp"

#include <tbb/enumerable_thread_specific.h>

#include <unordered_map>

#include "core/support/parallel.hpp"
#include "core/volume/block.hpp"
#include "core/volume/label_grid.hpp"
#include "core/volume/rows.hpp"
#include "core/volume/tiling.hpp"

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

struct RunSums : LabelSums {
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
};

void merge(LabelSums& sums, LabelSums other) {
  sums.nonfinite += other.nonfinite;
  sums.longest = std::max(sums.longest, other.longest);
  if (other.count == 0) return;
  if (sums.count == 0) sums.shift = other.shift;
  other.shift_to(sums.shift);
  sums.squares += other.squares;
  sums.sum += other.sum;
  sums.count += other.count;
  sums.above += other.above;
  sums.places += other.places;
  sums.min = std::min(sums.min, other.min);
  sums.max = std::max(sums.max, other.max);
}

/// One thread's sums. Small labels are found by their number, and others by hashing.
class SumsByLabel {
 public:
  std::vector<RunSums> all;

  RunSums& operator[](std::int64_t label) {
    const bool is_small = label >= 0 && label < 1 << 20;
    if (is_small && label >= std::ssize(small_)) small_.resize(2 * label + 1);
    std::uint32_t& place = is_small ? small_[label] : others_[label];
    if (place == 0) {
      all.push_back({{label}});
      place = std::uint32_t(all.size());
    }
    return all[place - 1];
  }

 private:
  std::vector<std::uint32_t> small_;  // one past the index in `all`; 0 for none
  std::unordered_map<std::int64_t, std::uint32_t> others_;
};

/// What one thread has.
class BlockCounter {
 public:
  SumsByLabel sums;

  BlockCounter(const RegionQuery& query, const Volume& labels)
      : query_(query), region_(query.placed_region()), values_(query.values), labels_(labels) {}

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
    if (is_chunked(*volume)) return volume->source->chunk_size();
  }
  return Pieces(values.layout, 512 << 10).box(0).size();
}

LabelSumsMap sum_up(const RegionQuery& query, const Progress& progress) {
  LabelSumsMap total;
  const Box bounds = query.placed_region().bounds();
  if (!query.values.layout.holds(bounds)) return total;
  const Volume labels = query.labels ? labels_on_grid(*query.labels, query.values) : query.values;
  const Tiling blocks(bounds, block_size(query.values, labels));
  tbb::enumerable_thread_specific<BlockCounter> counters([&] { return BlockCounter(query, labels); });
  in_parallel(blocks.count(), progress, [&](std::size_t i) {
    constexpr std::size_t kAhead = 32;
    if (i + kAhead < blocks.count()) query.values.source->prefetch(blocks.box(i + kAhead), 0);
    counters.local().count(blocks.box(i));
  });
  for (const BlockCounter& counter : counters) {
    for (const RunSums& sums : counter.sums.all) merge(total[sums.label], sums);
  }
  return total;
}

RegionStatistics figures_of(const LabelSums& sums, const RegionQuery& query) {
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

std::vector<RegionStatistics> region_statistics(const RegionQuery& query, const Progress& progress,
                                                std::optional<LabelSumsMap> counted) {
  const bool lists_missed = query.labels && !LabelPlacement(*query.labels, query.values).is_same_grid && !query.region;
  if (!counted) counted = sum_up(query, stage(progress, 0, lists_missed ? 0.8 : 1));
  if (!query.labels) return {figures_of((*counted)[0], query)};
  std::map<std::int64_t, RegionStatistics> found;
  for (const auto& [label, sums] : *counted) found[label] = figures_of(sums, query);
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
