#include "core/volume/summary.hpp"

#include <tbb/blocked_range.h>
#include <tbb/parallel_reduce.h>
#include <algorithm>
#include <array>
#include <mutex>

#include "core/support/progress.hpp"
#include "core/volume/frame_walk.hpp"

namespace voxloupe {
namespace {

constexpr std::size_t kSummaryBlock = 4096;  // values, which stay in the first cache

/// Each lane has its own running figures, so that the compiler may use vectors. A value that is not finite shows in the
/// sum, and only then is each value looked at.
template <class T>
Summary summarize_block(std::span<const T> values) {
  using Number = std::conditional_t<std::is_same_v<T, Half>, float, T>;
  constexpr std::size_t kLanes = 32;
  Summary summary;
  if (values.size() == kSummaryBlock) {
    std::array<Number, kLanes> least, greatest;
    std::array<double, kLanes> sum{};
    least.fill(values[0]);
    greatest.fill(values[0]);
    for (std::size_t first = 0; first < kSummaryBlock; first += kLanes) {
      for (std::size_t lane = 0; lane < kLanes; ++lane) {
        const Number value = values[first + lane];
        least[lane] = value < least[lane] ? value : least[lane];
        greatest[lane] = value > greatest[lane] ? value : greatest[lane];
        sum[lane] += double(value);
      }
    }
    for (std::size_t lane = 0; lane < kLanes; ++lane) {
      summary.merge({double(least[lane]), double(greatest[lane]), sum[lane], kSummaryBlock / kLanes, 0});
    }
    if (std::isfinite(summary.sum)) return summary;
  }
  summary = {};
  for (const T value : values) summary.add(double(value));
  return summary;
}

Summary summarize_here(std::span<const std::byte> bytes, ScalarType type) {
  return with_type(type, [&]<class T>(T) {
    const std::span values(reinterpret_cast<const T*>(bytes.data()), bytes.size() / sizeof(T));
    Summary summary;
    for (std::size_t first = 0; first < values.size(); first += kSummaryBlock) {
      summary.merge(summarize_block(values.subspan(first, std::min(kSummaryBlock, values.size() - first))));
    }
    return summary;
  });
}

}  // namespace

Summary summarize(std::span<const std::byte> values, ScalarType type) {
  using Range = tbb::blocked_range<std::size_t>;
  const std::size_t width = size_of(type);
  const auto merged = [](Summary first, const Summary& second) {
    first.merge(second);
    return first;
  };
  const auto add = [&](const Range& part, const Summary& before) {
    return merged(before, summarize_here(values.subspan(part.begin() * width, part.size() * width), type));
  };
  return tbb::parallel_deterministic_reduce(Range(0, values.size() / width, 128 * kSummaryBlock), Summary{}, add,
                                            merged);
}

Summary summarize_frame(const Volume& volume, int frame, const Progress& progress) {
  std::mutex mutex;
  Summary summary;
  walk_frame(volume, frame, progress, [&](const Box&, std::span<const std::byte> values) {
    const Summary part = summarize_here(values, volume.layout.type);
    const std::scoped_lock lock(mutex);
    summary.merge(part);
  });
  const ValueScale& scale = volume.scale;
  std::tie(summary.least, summary.greatest) = std::minmax({scale.real(summary.least), scale.real(summary.greatest)});
  summary.sum = summary.sum * scale.slope + scale.intercept * double(summary.finite);
  return summary;
}

}  // namespace voxloupe
