#include "core/volume/statistics.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <random>

#include "tests/io/volume_of.hpp"

namespace voxloupe {
namespace {

TEST(Statistics, NarrowValuesHaveABinEachUnderANegativeSlope) {
  Volume volume = volume_of<std::int16_t>(ScalarType::I16, {-5, 7, 7, 7, 7, 7, 7, 7, 7, 7, 300});
  volume.scale = {-2, 1};
  const Statistics statistics = compute_statistics(volume);
  EXPECT_EQ(statistics.min, -599);
  EXPECT_EQ(statistics.max, 11);
  EXPECT_DOUBLE_EQ(statistics.mean, 358.0 / 11 * -2 + 1);
  EXPECT_EQ(statistics.quantile(0), -599);
  EXPECT_EQ(statistics.quantile(0.5), -13);
  EXPECT_EQ(statistics.quantile(1), 11);
  EXPECT_EQ(statistics.histogram(-13, 11, 2), (std::vector<double>{9, 1}));
}

TEST(Statistics, NonfiniteValuesAreOnlyCounted) {
  const Statistics some =
      compute_statistics(volume_of<Half>(ScalarType::F16, {Half(NAN), Half(-1.5F), Half(INFINITY)}));
  EXPECT_EQ(some.nonfinite, 2U);
  EXPECT_EQ(some.max, -1.5);
  const Statistics none = compute_statistics(volume_of<float>(ScalarType::F32, {NAN, NAN}));
  EXPECT_EQ(none.finite, 0U);
  EXPECT_TRUE(std::isnan(none.min) && std::isnan(none.mean) && std::isnan(none.quantile(0.5)));
}

TEST(Statistics, AnOutlierCostsNoResolution) {
  std::vector<float> values(100'000);
  std::mt19937 random(1);
  std::normal_distribution<float> around(10'000, 1);
  for (float& value : values) value = around(random);
  values[0] = 1e30F;
  const Statistics statistics = compute_statistics(volume_of(ScalarType::F32, values));
  std::ranges::sort(values);
  for (const double fraction : {0.005, 0.25, 0.5, 0.995}) {
    EXPECT_NEAR(statistics.quantile(fraction), values[std::size_t(fraction * 100'000)], 0.02);
  }
  const std::vector<double> counts = statistics.histogram(9990, 10'010, 64);
  EXPECT_NEAR(std::reduce(counts.begin(), counts.end()), 99'999, 1e-6);
}

}  // namespace
}  // namespace voxloupe
