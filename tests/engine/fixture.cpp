#include "tests/engine/fixture.hpp"

#include <algorithm>

#include "core/volume/memory_source.hpp"
#include "tests/engine/machine.hpp"

namespace voxloupe {
namespace {

std::vector<glm::dvec3> unpack(const std::vector<std::uint32_t>& pixels) {
  std::vector<glm::dvec3> colors(pixels.size());
  std::ranges::transform(pixels, colors.begin(),
                         [](std::uint32_t p) { return glm::dvec3(p & 255, (p >> 8) & 255, (p >> 16) & 255); });
  return colors;
}

constexpr std::uint32_t kUnwritten = 0x12345678;

}  // namespace

void Backends::SetUp() {
  if (GetParam() == BackendChoice::Cuda && !why_no_gpu_tests().empty()) GTEST_SKIP() << why_no_gpu_tests();
  // Where CUDA does not start, this throws, and the test fails with the reason.
  const ChosenBackend chosen = choose_backend({GetParam()});
  ASSERT_EQ(chosen.backend->kind(), GetParam());
  engine = std::make_unique<Engine>(chosen.backend);
}

INSTANTIATE_TEST_SUITE_P(Each, Backends, testing::Values(BackendChoice::Cpu, BackendChoice::Cuda),
                         [](const auto& choice) { return std::string(name_of(choice.param)); });

INSTANTIATE_TEST_SUITE_P(Only, Hardware, testing::Values(BackendChoice::Cuda), [](const auto&) { return "cuda"; });

float Backends::sample(const Volume& volume, const Sampler& sampler, glm::dvec3 point) const {
  return sample_points(*engine, {.volume = volume}, sampler, {&point, 1}).front();
}

std::vector<glm::dvec3> Backends::picture(const SliceRequest& request) const {
  std::vector<std::uint32_t> pixels(voxel_count({request.size, 1}), kUnwritten);
  draw_slice(*engine, request, {pixels.data()});
  return unpack(pixels);
}

std::vector<glm::dvec3> Backends::picture(const RenderRequest& request) const {
  std::vector<std::uint32_t> pixels(voxel_count({request.size, 1}), kUnwritten);
  render(*engine, request, {pixels.data()});
  return unpack(pixels);
}

std::vector<glm::dvec3> Backends::random_points(glm::dvec3 low, glm::dvec3 high, int count) {
  std::vector<glm::dvec3> points(count);
  for (glm::dvec3& point : points)
    point = glm::vec3{uniform(low.x, high.x), uniform(low.y, high.y), uniform(low.z, high.z)};
  return points;
}

Volume Backends::noise(const VoxelLayout& layout) {
  const auto [low, high] = with_type(layout.type, [](auto zero) {
    using Limits = std::numeric_limits<decltype(zero)>;
    return Limits::is_integer ? std::pair(double(Limits::min()), double(Limits::max())) : std::pair(-100.0, 100.0);
  });
  return make_volume(layout,
                     [&, a = low, b = high](glm::ivec3, int) { return uniform(0, 1) < 0.03 ? a : uniform(a, b); });
}

Volume make_volume(const VoxelLayout& layout, const std::function<double(glm::ivec3, int)>& value) {
  auto memory = std::make_shared<MemorySource>(layout);
  with_type(layout.type, [&](auto zero) {
    auto* out = reinterpret_cast<decltype(zero)*>(memory->data());
    const glm::ivec3 dims = layout.dims;
    for (std::size_t i = 0; i < voxel_count(dims); ++i) {
      const glm::ivec3 voxel(i % dims.x, i / dims.x % dims.y, i / dims.x / dims.y);
      for (int channel = 0; channel < layout.channels; ++channel) *out++ = decltype(zero)(value(voxel, channel));
    }
  });
  return {.name = "test", .layout = layout, .source = memory};
}

Volume float_volume(glm::ivec3 dims, const std::function<double(glm::ivec3)>& value) {
  return make_volume({dims, ScalarType::F32, 1}, [&](glm::ivec3 voxel, int) { return value(voxel); });
}

Geometry skewed_geometry() {
  return {{{0.7, 0.4, -0.1, 0}, {-0.5, 1.1, 0.2, 0}, {0.6, 0.1, 1.9, 0}, {-40, 250, 13, 1}}};
}

double psnr(const std::vector<glm::dvec3>& a, const std::vector<glm::dvec3>& b) {
  double squares = 0;
  int lit = 0;
  for (std::size_t i = 0; i < a.size(); ++i) {
    squares += glm::dot(a[i] - b[i], a[i] - b[i]);
    lit += a[i] + b[i] != glm::dvec3(0) ? 1 : 0;
  }
  return 10 * std::log10(255 * 255 / std::max(squares / (3 * std::max(lit, 1)), 1e-6));
}

int lit_pixels(const std::vector<glm::dvec3>& picture) {
  return int(std::ranges::count_if(picture, [](glm::dvec3 color) { return color != glm::dvec3(0); }));
}

glm::dvec2 centroid(const std::vector<glm::dvec3>& picture, int width, int channel) {
  glm::dvec3 sum(0);
  for (int i = 0; i < int(picture.size()); ++i) {
    sum += glm::dvec3(glm::dvec2(i % width, i / width) + 0.5, 1) * picture[i][channel];
  }
  return glm::dvec2(sum) / sum.z;
}

}  // namespace voxloupe
