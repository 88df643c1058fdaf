#include "tests/engine/fixture.hpp"

namespace voxloupe {
namespace {

/// Random volumes and transfer functions, of the kinds that catch out skipping and long steps.
class RandomScene {
 public:
  explicit RandomScene(int seed) : random_(seed) {}

  RenderRequest request(RenderMode mode, Filter filter) {
    Layer layer{.volume = volume()};
    layer.transfer = transfer();
    layer.window = {low_ + width_ * uniform(-0.1, 0.3), low_ + width_ * uniform(0.6, 1)};
    layer.level = low_ + width_ * uniform(0.2, 0.6);
    Sampler sampler{.filter = filter};
    if (pick(4) == 0)
      sampler = {
          filter, {kCudaModes[pick(4)], kCudaModes[pick(4)], kCudaModes[pick(4)]}, Space::World, float(low_ + width_)};
    const bool along_an_axis = pick(4) == 0;
    const Camera camera{along_an_axis ? 90.0 * pick(4) : uniform(0, 360),
                        along_an_axis ? 0 : uniform(-80, 80),
                        uniform(0.3, 1.4),
                        {},
                        pick(3) == 0};
    const RenderStyle style{mode, pick(3) == 0 ? Light{1, 0, 0} : Light{}, std::array{0.5, 0.5, 0.3, 1.3}[pick(4)]};
    return {{{layer}, sampler}, camera, style, {}, {44, 36}};
  }

 private:
  double uniform(double low, double high) { return std::uniform_real_distribution(low, high)(random_); }
  int pick(int count) { return int(random_() % count); }

  Volume volume() {
    const glm::ivec3 dims{30 + pick(40), 20 + pick(40), 20 + pick(30)};
    const ScalarType type = kTextureTypes[pick(6)];
    const double stored = type == ScalarType::U8 || type == ScalarType::I8 ? 120 : 2000;
    const glm::dvec3 center = glm::dvec3(dims) * glm::dvec3{uniform(0.3, 0.7), uniform(0.3, 0.7), uniform(0.3, 0.7)};
    const glm::dvec3 waves{uniform(0, 0.3), uniform(0, 0.3), uniform(0, 0.3)};
    const double radius = uniform(8, 30);
    const double grain = std::array{0.0, 0.0, 0.02, 0.4}[pick(4)];
    const int sheet_axis = pick(6);  // or none
    const int sheet = 7 + pick(3);   // at or beside a brick's face
    const double specks = pick(2) * 2e-3;
    const bool holes = !is_integer(type) && pick(2) == 0;
    Volume volume = make_volume({dims, type, 1}, [&](glm::ivec3 v, int) {
      if (uniform(0, 1) < specks) return holes ? NAN : stored;
      if (sheet_axis < 3 && v[sheet_axis] == sheet) return 0.9 * stored;
      const double ball = std::exp(-std::pow(glm::distance(glm::dvec3(v), center) / radius, 4));
      return stored * ball * (0.7 + 0.2 * std::sin(glm::dot(waves, glm::dvec3(v)))) * (1 - grain * uniform(0, 1));
    });
    if (pick(2) == 0) volume.geometry = skewed_geometry();
    if (pick(3) == 0) volume.scale = {pick(2) == 0 ? 0.25 : -3, -1024};
    low_ = std::min(volume.scale.real(0), volume.scale.real(stored));
    width_ = std::abs(volume.scale.slope) * stored;
    return volume;
  }

  TransferFunction transfer() {
    const auto point = [&](double place, double opacity) {
      return TransferPoint{low_ + width_ * place, glm::vec3{uniform(0.2, 1), uniform(0.2, 1), uniform(0.2, 1)},
                           float(opacity)};
    };
    const double at = uniform(0.1, 0.6);
    const double peak = std::array{0.01, 0.05, 0.3, 0.9}[pick(4)];
    switch (pick(4)) {
      case 0:  // a narrow spike
        return {{point(0, 0), point(at, 0), point(at + 0.004, 0.9), point(at + 0.008, 0), point(1, 0)}};
      case 1:  // opaque at the low end
        return {{point(at / 2, peak / 4), point(at, 0), point(0.7, 0), point(0.9, peak)}};
      case 2:
        return {{point(0, 0), point(0.3, peak / 3), point(0.5, peak / 9), point(0.9, peak)}};
      default:
        return {{point(at / 2, 0), point(at + 0.3, peak)}};
    }
  }

  std::mt19937 random_;
  double low_ = 0;
  double width_ = 1;
};

// The plain march takes every sample with the hardware's weights. The CPU's quick one has finer weights, so under the
// linear filter it is held to the exact one.
TEST_P(Backends, SkippingAndLongerStepsLeaveThePictureAsThePlainMarchDrawsIt) {
  int lit = 0;
  for (int seed = 0; seed < 150; ++seed) {
    const auto mode =
        std::array{RenderMode::Dvr, RenderMode::Dvr, RenderMode::Dvr, RenderMode::Mip, RenderMode::Iso}[seed % 5];
    const auto filter = std::array{Filter::Point, Filter::Exact, Filter::Cubic, Filter::Linear}[std::min(seed % 9, 3)];
    RenderRequest request = RandomScene(seed).request(mode, filter);
    const auto quick = picture(request);
    request.style.marching = Marching::Plain;
    double quality = psnr(quick, picture(request));
    if (filter == Filter::Linear && GetParam() == BackendChoice::Cpu) {
      request.scene.sampler.filter = Filter::Exact;
      quality = std::max(quality, psnr(quick, picture(request)));
    }
    EXPECT_GT(quality, filter == Filter::Linear ? 42 : 60)
        << "seed " << seed << " " << name_of(mode) << " " << name_of(filter);
    lit += lit_pixels(quick) > 50 ? 1 : 0;
  }
  EXPECT_GT(lit, 120);
}

}  // namespace
}  // namespace voxloupe
