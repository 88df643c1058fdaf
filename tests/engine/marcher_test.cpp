// Holds the marcher to the plain march. --gtest_random_seed=N tries other scenes.

#include <ranges>

#include "core/kernel/texture_view.hpp"
#include "tests/engine/fixture.hpp"
#include "tests/engine/random_scene.hpp"

namespace voxloupe {
namespace {

using Picture = std::vector<glm::dvec3>;

/// The PSNR without the three worst pixels, since a ray that grazes a surface may hit or miss it by rounding alone.
double likeness(Picture got, const Picture& want) {
  for (int turn = 0; turn < 3; ++turn) {
    const auto error = [&](std::size_t i) { return glm::distance(got[i], want[i]); };
    const std::size_t worst = std::ranges::max(std::views::iota(std::size_t{0}, got.size()), {}, error);
    got[worst] = want[worst];
  }
  return psnr(got, want);
}

class Marcher : public Backends {
 protected:
  static int seed(int scene) { return 1000 * GTEST_FLAG_GET(random_seed) + scene; }

  /// Where the marcher has other weights than the slices' filters, these differ by up to 1/256. A narrow spike of
  /// opacity magnifies that, so the picture may then change about as much as it does when the eye moves by 1/128 of a
  /// voxel.
  double rounding_limit(RenderRequest plain_request, const Picture& plain) const {
    const Sampler& sampler = plain_request.scene.sampler;
    const bool addressed = sampler.filter == Filter::Linear && sampler.space == Space::World;
    if (!addressed && !(sampler.filter == Filter::Cubic && GetParam() == BackendChoice::Cuda)) return HUGE_VAL;
    plain_request.camera.pan += 1.0 / 128 / box_diagonal(plain_request.scene.layers[0].volume);
    return likeness(picture(plain_request), plain);
  }

  void expect_as_plain(RenderRequest request) {
    SCOPED_TRACE(describe(request));
    const Picture quick = picture(request);
    request.style.marching = Marching::EveryStep;
    const Picture every_step = picture(request);
    request.style.marching = Marching::Plain;
    const Picture plain = picture(request);
    const double limit = likeness(every_step, plain) > 48 ? HUGE_VAL : rounding_limit(request, plain) - 1;
    EXPECT_GT(likeness(every_step, plain), std::min(48.0, limit));
    // Qualities are chosen by their error over a whole volume, which a view of a small part of it may exceed.
    EXPECT_GT(likeness(quick, plain), std::min(28.0, limit));
    if (likeness(quick, plain) < std::min(42.0, limit)) inexact.push_back(describe(request));
    lit += lit_pixels(plain) > 50 ? 1 : 0;
  }

  int lit = 0;
  std::vector<std::string> inexact;
};

INSTANTIATE_TEST_SUITE_P(Each, Marcher, testing::Values(BackendChoice::Cpu, BackendChoice::Cuda),
                         [](const auto& choice) { return std::string(name_of(choice.param)); });

TEST_P(Marcher, DrawsOneLayerAsThePlainMarchDoes) {
  for (int scene = 0; scene < 120; ++scene) {
    SCOPED_TRACE(seed(scene));
    const auto mode =
        std::array{RenderMode::Dvr, RenderMode::Dvr, RenderMode::Dvr, RenderMode::Mip, RenderMode::Iso}[scene % 5];
    const auto filter = std::array{Filter::Point, Filter::Exact, Filter::Cubic, Filter::Linear}[std::min(scene % 6, 3)];
    expect_as_plain(RandomScene(seed(scene)).single(mode, filter));
  }
  EXPECT_LE(inexact.size(), 1) << testing::PrintToString(inexact);
  EXPECT_GT(lit, 85);
}

TEST_P(Marcher, DrawsMixesOfLayersAsThePlainMarchDoes) {
  for (int scene = 0; scene < 150; ++scene) {
    SCOPED_TRACE(seed(scene));
    const int layers = scene % 25 == 0 ? kMaxLayers - scene / 25 % 4 : 1 + scene % 4;
    expect_as_plain(RandomScene(seed(scene)).mixed(layers));
  }
  EXPECT_LE(inexact.size(), 1) << testing::PrintToString(inexact);
  EXPECT_GT(lit, 110);
}

// What lies inside counts for nothing in the choice of a quality, until a cut shows it.
TEST_P(Marcher, DrawsWhatACutUncoversAsThePlainMarchDoes) {
  const Volume geode = float_volume(glm::ivec3(64), [&](glm::ivec3 v) {
    const double radius = glm::length(glm::dvec3(v) - 31.5);
    return radius < 18 ? uniform(0, 0.3) : saturate_unit(float(30 - radius) / 4);
  });
  const Layer layer{.volume = geode, .transfer = {{{0, {1, 1, 1}, 0}, {0.3, {1, 1, 1}, 0.08F}, {1, {1, 1, 1}, 1}}}};
  RenderRequest request{{{layer}}, {10, 10, 0.8}, {}, {glm::dvec3(32), {1, 0, 0}, {0, 0, 1}}, {48, 48}};
  expect_as_plain(request);
  request.style.cut_at_plane = true;
  expect_as_plain(request);
  EXPECT_EQ(lit, 2);
  EXPECT_EQ(inexact.size(), 0);
}

}  // namespace
}  // namespace voxloupe
