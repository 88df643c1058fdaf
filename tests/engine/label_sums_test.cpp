// The kernel that counts labels is held to the host's counting, which tests/cli/test_answers.py holds to NumPy.

#include "core/engine/label_sums.hpp"

#include "core/scene/shown_values.hpp"
#include "tests/engine/fixture.hpp"

namespace voxloupe {
namespace {

class Counting : public Backends {
 protected:
  static Layer label_map(const VoxelLayout& layout, const std::function<double(glm::ivec3)>& label) {
    return {.volume = make_volume(layout, [&](glm::ivec3 at, int) { return label(at); }), .style = LayerStyle::Labels};
  }

  std::optional<LabelSumsMap> sum(const Layer& values, const Layer& labels, Uploads uploads = Uploads::IfTheyFit) {
    return sum_textures(*engine, {shown_volume(values), shown_volume(labels)}, values, labels, uploads);
  }

  void expect_the_hosts_figures(const Layer& values, const std::optional<Layer>& labels, std::size_t rows,
                                std::optional<Region> region = {}, double above = 20) {
    RegionQuery query{.values = shown_volume(values), .region = region, .above = above};
    if (labels) query.labels = shown_volume(*labels);
    const auto counted = sum_textures(*engine, query, values, labels, Uploads::IfTheyFit);
    ASSERT_TRUE(counted);
    const auto found = region_statistics(query, {}, counted);
    const auto expected = region_statistics(query);
    ASSERT_EQ(found.size(), rows);
    ASSERT_EQ(expected.size(), rows);
    for (std::size_t i = 0; i < rows; ++i) {
      const RegionStatistics &a = found[i], &b = expected[i];
      ASSERT_EQ(std::tie(a.label, a.voxels, a.nonfinite, a.inner_point),
                std::tie(b.label, b.voxels, b.nonfinite, b.inner_point));
      if (b.voxels == 0) continue;
      ASSERT_EQ(std::tie(a.min, a.max, a.fraction_above, a.centroid),
                std::tie(b.min, b.max, b.fraction_above, b.centroid));
      ASSERT_NEAR(a.mean, b.mean, 1e-12 * std::abs(b.max - b.min) + 1e-15 * std::abs(b.mean));
      ASSERT_NEAR(a.sd, b.sd, 1e-10 * b.sd);
    }
  }

  static constexpr glm::ivec3 kDims{37, 22, 19};
  Layer slabs =
      label_map({kDims, ScalarType::I16}, [](glm::ivec3 at) { return (at.x + at.y) / 9 - 2 + at.z / 10 * 100; });
};

INSTANTIATE_TEST_SUITE_P(Each, Counting, testing::Values(BackendChoice::Cpu, BackendChoice::Cuda),
                         [](const auto& choice) { return std::string(name_of(choice.param)); });

TEST_P(Counting, EachTypeAndChannelOfATexture) {
  for (const ScalarType type : kTextureTypes) {
    Layer values{.volume = noise({kDims, type, 3}), .channels = {ChannelMode::Single, 2}};
    values.volume.scale = {-0.1, 3};
    expect_the_hosts_figures(values, slabs, 13, {}, values.volume.scale.real(7));
  }
}

TEST_P(Counting, HiddenLabelsCountAndValuesThatAreNotFiniteDoNot) {
  const Layer values{float_volume(kDims, [&](glm::ivec3 at) { return at.x % 9 == 0 ? NAN : 1e6 + uniform(0, 1); })};
  slabs.shown_labels = LabelChoice::of(false, {1});
  expect_the_hosts_figures(values, slabs, 13);
}

TEST_P(Counting, RegionsAndLabelsOnAnotherGrid) {
  const Layer values{noise({kDims, ScalarType::I16})};
  expect_the_hosts_figures(values, {}, 1, Region::sphere({10, 12, 9}, 11));
  expect_the_hosts_figures(values, {}, 1, Region::box({-50, 0, 0}, {-40, 5, 5}));
  expect_the_hosts_figures(values, slabs, 2, Region::box({0, 0, 0}, {10, 3, 5}));
  slabs.volume.geometry = skewed_geometry();
  expect_the_hosts_figures(values, slabs, 13);
}

TEST_P(Counting, MoreLabelsThanTheFirstTableHolds) {
  const Layer each =
      label_map({kDims, ScalarType::I32}, [](glm::ivec3 at) { return 500 * linear_index(at, kDims) + 1; });
  expect_the_hosts_figures({noise({kDims, ScalarType::U8})}, each, voxel_count(kDims));
}

TEST_P(Counting, WhatATextureHasRoundedIsLeftToTheHost) {
  const Layer values{noise({kDims, ScalarType::U8})};
  EXPECT_FALSE(sum({noise({kDims, ScalarType::F64})}, slabs));
  EXPECT_FALSE(sum(values, label_map({kDims, ScalarType::I32}, [](glm::ivec3 at) { return (1 << 24) + at.x; })));
  EXPECT_FALSE(sum(values, label_map({kDims, ScalarType::F32}, [](glm::ivec3 at) { return at.x * 0.5; })));
}

TEST_P(Counting, TexturesAreUploadedOnlyWhenAsked) {
  const Layer values{noise({kDims, ScalarType::U8})};
  EXPECT_FALSE(sum(values, slabs, Uploads::Never));
  EXPECT_TRUE(sum(values, slabs, Uploads::IfTheyFit));
  EXPECT_TRUE(sum(values, slabs, Uploads::Never));
}

}  // namespace
}  // namespace voxloupe
