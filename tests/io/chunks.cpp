#include <gtest/gtest.h>

#include <atomic>
#include <cstring>
#include <numeric>
#include <random>
#include <thread>

#include "core/io/axes.hpp"
#include "core/io/bytes/byte_order.hpp"
#include "core/io/chunks/chunked_array.hpp"
#include "core/io/placement.hpp"
#include "core/support/grid.hpp"
#include "core/volume/chunk_cache.hpp"

namespace voxloupe::io {
namespace {

constexpr std::uint32_t kFill = 0x01020304;

/// Each value is its own place in the array. Chunks whose indices add up to 3 are missing.
class CountingChunks final : public ChunkReader {
 public:
  explicit CountingChunks(ChunkedArray stored) : stored_(std::move(stored)) {}

  bool read(const ChunkIndex& index, std::span<std::byte> out) const override {
    ++reads;
    if (failing) fail("chunk 7 is damaged");
    if (std::reduce(index.begin(), index.end()) == 3) return false;
    for (std::size_t i = 0; i < out.size() / 4; ++i) {
      std::uint32_t value = 0;
      for (std::size_t axis = 0, rest = i, stride = 1; axis < index.size(); rest /= stored_.chunk[axis++]) {
        value += (index[axis] * stored_.chunk[axis] + rest % stored_.chunk[axis]) * stride;
        stride *= stored_.array.axes[axis].size;
      }
      value = stored_.array.big_endian ? swapped(value) : value;
      std::memcpy(&out[4 * i], &value, 4);
    }
    return true;
  }

  mutable std::atomic<int> reads = 0;
  bool failing = false;

 private:
  ChunkedArray stored_;
};

ChunkedArray counting_array(std::vector<Axis> axes, std::vector<std::int64_t> chunk, bool big_endian = false) {
  ChunkedArray stored{{ScalarType::U32, big_endian, std::move(axes)}, std::move(chunk), std::vector<std::byte>(4)};
  const std::uint32_t fill = big_endian ? swapped(kFill) : kFill;
  std::memcpy(stored.fill.data(), &fill, 4);
  stored.reader = std::make_shared<CountingChunks>(stored);
  return stored;
}

CountingChunks& counter_of(const ChunkedArray& stored) {
  return const_cast<CountingChunks&>(static_cast<const CountingChunks&>(*stored.reader));
}

Volume open_pyramid(std::vector<PyramidLevel> levels, const LoadOptions& options = {}) {
  const Progress progress;
  Reading reading{"store", options, progress};
  take_pyramid(reading, std::move(levels));
  return reading.volume();
}

std::vector<std::uint32_t> read_box(const Volume& volume, const Box& box, int frame) {
  std::vector<std::uint32_t> values(voxel_count(box.size()) * volume.layout.channels);
  volume.source->read(box, frame, reinterpret_cast<std::byte*>(values.data()));
  return values;
}

std::uint32_t value_at(const ChunkedArray& stored, glm::ivec3 voxel, int channel, int frame) {
  std::int64_t value = 0;
  std::int64_t stride = 1;
  std::int64_t chunk_sum = 0;
  for (std::size_t i = 0; i < stored.chunk.size(); ++i) {
    const auto [role, size] = stored.array.axes[i];
    const int at = role == 'c' ? channel : role == 't' ? frame : voxel[role - 'x'];
    value += at * std::exchange(stride, stride * size);
    chunk_sum += at / stored.chunk[i];
  }
  return chunk_sum == 3 ? kFill : std::uint32_t(value);
}

TEST(ChunkedArray, ReadsAnyBoxWithItsAxesInAnyOrder) {
  std::mt19937 random(1);
  const auto below = [&](std::int64_t count) { return int(random() % count); };
  std::string roles = "ctxyz";
  do {
    std::vector<Axis> axes;
    std::vector<std::int64_t> chunk;
    for (const char role : roles) {
      axes.push_back({role, 1 + below(7)});
      chunk.push_back(1 + below(5));
    }
    const ChunkedArray stored = counting_array(axes, chunk, below(2) == 0);
    const Volume volume = open_pyramid({{stored}});
    for (int trial = 0; trial < 4; ++trial) {
      // The first box is one chunk, which may be decoded in place.
      Box box{{}, volume.source->chunk_size()};
      for (int axis = 0; trial > 0 && axis < 3; ++axis) {
        box.begin[axis] = below(volume.layout.dims[axis]);
        box.end[axis] = box.begin[axis] + 1 + below(volume.layout.dims[axis] - box.begin[axis]);
      }
      const int frame = below(volume.frames);
      const int single = below(volume.layout.channels);
      std::vector<std::uint32_t> all;
      std::vector<std::uint32_t> one;
      for (std::size_t i = 0; i < voxel_count(box.size()); ++i) {
        const glm::ivec3 voxel = box.begin + place_of(i, box.size());
        for (int c = 0; c < volume.layout.channels; ++c) all.push_back(value_at(stored, voxel, c, frame));
        one.push_back(value_at(stored, voxel, single, frame));
      }
      ASSERT_EQ(read_box(volume, box, frame), all) << roles;
      ASSERT_EQ(read_box(extract_channel(one_frame(volume, frame), single), box, 0), one) << roles;
    }
  } while (std::ranges::next_permutation(roles).found);
}

TEST(ChunkedArray, PlacesItsLevelsAndPassesThemOn) {
  const auto level = [](std::int64_t side, glm::dvec3 step, glm::dvec3 origin) {
    return PyramidLevel{counting_array({{'x', side}, {'y', side}, {'z', 4}, {'c', 2}, {'t', 2}}, {4, 3, 9, 1, 1}),
                        affine(glm::dmat3(scaling(step)), origin)};
  };
  const std::vector levels{level(12, {1, 1, 5}, {}), level(6, {2, 2, 5}, {0.5, 0.5, 0}), level(4, {3, 3, 5}, {})};
  const Volume single = one_frame(extract_channel(open_pyramid(levels), 1), 1);
  EXPECT_EQ(single.source->chunk_size(), glm::ivec3(4, 3, 4));
  const std::vector<StoredLevel> stored = single.source->levels();
  ASSERT_EQ(stored.size(), 2);
  EXPECT_LT(glm::distance(stored[0].scale, {2, 2, 1}) + glm::length(stored[0].offset), 1e-12);
  EXPECT_LT(glm::distance(stored[1].offset, {-1, -1, 0}), 1e-12);
  const Volume coarse{.layout = {stored[1].dims, ScalarType::U32}, .source = stored[1].source};
  EXPECT_EQ(read_voxel(coarse, {1, 2, 3}, 0).front(), value_at(levels[2].array, {1, 2, 3}, 1, 1));

  EXPECT_EQ(open_pyramid(levels, {.resolution = 1}).source->levels().size(), 1);
  EXPECT_THROW(open_pyramid(levels, {.resolution = 3}), Error);
}

TEST(ChunkedArray, RefusesAbsurdChunks) {
  for (const std::int64_t side : {0, -1, 1 << 20}) {
    EXPECT_THROW(open_pyramid({{counting_array({{'x', 4}, {'y', 4}}, {side, side})}}), Error);
  }
}

TEST(ChunkCache, KeepsTheLatestWithinItsLimitAndNoFailure) {
  const std::size_t limit = chunk_cache_limit();
  set_chunk_cache_limit(10000);
  const ChunkedArray stored = counting_array({{'x', 3000}}, {1000});
  const Volume volume = open_pyramid({{stored}});
  for (const int x : {0, 1000, 1, 2000, 2}) read_voxel(volume, {x, 0, 0}, 0);
  EXPECT_EQ(counter_of(stored).reads, 3);
  counter_of(stored).failing = true;
  EXPECT_THROW(read_voxel(volume, {1000, 0, 0}, 0), Error);
  counter_of(stored).failing = false;
  EXPECT_EQ(read_voxel(volume, {1000, 0, 0}, 0).front(), 1000);
  set_chunk_cache_limit(limit);
}

TEST(ChunkCache, FreesItsChunksWithItself) {
  std::optional<ChunkCache> cache(std::in_place, 1);
  const std::weak_ptr chunk = cache->get(0, [](std::span<std::byte>) { return true; });
  EXPECT_FALSE(chunk.expired());
  cache.reset();
  EXPECT_TRUE(chunk.expired());
}

TEST(ChunkCache, DecodesOnceForAllThreads) {
  const ChunkCache cache(1);
  std::atomic<int> arrived = 0;
  std::atomic<int> decodings = 0;
  const auto decode = [&](std::span<std::byte> out) {
    ++decodings;
    while (arrived < 4) std::this_thread::yield();
    out[0] = std::byte{9};
    return true;
  };
  std::vector<std::jthread> threads(4);
  for (std::jthread& thread : threads) {
    thread = std::jthread([&] {
      ++arrived;
      EXPECT_EQ(cache.get(5, decode)[0], std::byte{9});
    });
  }
  threads.clear();
  EXPECT_EQ(decodings, 1);
}

TEST(AxisRoles, FollowTheUserThenTheNamesThenTheShape) {
  const auto roles = [](const std::vector<std::int64_t>& shape, const std::vector<std::string>& names,
                        const std::string& axes = "") {
    const LoadOptions options{.axes = axes};
    const Progress progress;
    Reading reading{"store", options, progress};
    return axis_roles(reading, shape, names);
  };
  EXPECT_EQ(roles({5, 6, 7}, {"x", "Y", "time"}, "zcx"), "zcx");
  EXPECT_EQ(roles({5, 6, 7}, {"x", "Y", "time"}), "xyt");
  EXPECT_EQ(roles({5, 6, 7, 3}, {"time", "depth", "row", "column"}), "tzyx");
  EXPECT_EQ(roles({5, 9, 6, 7, 8}, {"t", "wavelength", "z", "y", "x"}), "tczyx");
  EXPECT_EQ(roles({5, 6, 7, 4}, {}), "zyxc");
  EXPECT_EQ(roles({5, 6, 7, 5}, {}), "tzyx");
  EXPECT_EQ(roles({2, 5, 6, 7, 5}, {}), "tzyxc");
}

}  // namespace
}  // namespace voxloupe::io
