#include "tests/engine/random_scene.hpp"

#include "tests/engine/fixture.hpp"

namespace voxloupe {
namespace {

double largest_stored(ScalarType type) { return size_of(type) == 1 ? 120 : 2000; }

ValueRange range_of(const Volume& volume, ChannelMode mode) {
  if (mode == ChannelMode::Phase) return {-3, 3};
  const double a = volume.scale.real(0);
  const double b = volume.scale.real(largest_stored(volume.layout.type));
  if (mode == ChannelMode::Magnitude) return {0, 1.5 * std::max(std::abs(a), std::abs(b))};
  const int parts = mode == ChannelMode::Sum ? volume.layout.channels : 1;
  return {std::min(a, b) * parts, std::max(a, b) * parts};
}

double at_share(ValueRange range, double share) { return glm::mix(range.low, range.high, share); }

}  // namespace

RenderRequest RandomScene::single(RenderMode mode, Filter filter) {
  Volume volume = image({30 + pick(40), 20 + pick(40), 20 + pick(30)}, 1);
  if (one_in(2)) volume.geometry = skewed_geometry();
  RenderRequest request = view_of({image_layer(volume)}, filter);
  request.style.mode = mode;
  return request;
}

RenderRequest RandomScene::mixed(int layer_count) {
  const glm::ivec3 dims{24 + pick(24), 20 + pick(20), 16 + pick(16)};
  const Geometry grid = one_in(2) ? skewed_geometry() : Geometry{};
  const int modes = pick(4);  // all DVR, all of any one mode, or each its own
  std::vector<Layer> layers;
  while (int(layers.size()) < layer_count) {
    const bool follows = !layers.empty();
    Layer layer;
    if (follows && layers.back().volume.layout.channels > 1 && !one_in(3)) {
      layer = image_layer(layers.back().volume);
    } else {
      const double coarseness = follows && one_in(2) ? uniform(0.8, 2.5) : 1;
      const glm::ivec3 own_dims = glm::dvec3(dims) / coarseness;
      layer = one_in(4) ? Layer{.volume = label_map(own_dims), .style = LayerStyle::Labels}
                        : image_layer(image(own_dims, one_in(2) ? 1 : 2 + pick(3)));
      glm::dmat4 own_grid{glm::dmat3(coarseness)};
      if (coarseness != 1) own_grid[3] = {uniform(-6, 6), uniform(-6, 6), uniform(-6, 6), 1};
      layer.volume.geometry = {grid.world_from_voxel * own_grid};
    }
    if (one_in(2)) layer.opacity = float(uniform(0.2, 1));
    if (follows) layer.blend = Blend(pick(3));
    if (modes == 3) layer.mode = RenderMode(pick(3));
    layers.push_back(layer);
  }
  RenderRequest request = view_of(layers, Filter(pick(4)));
  RenderStyle& style = request.style;
  if (modes == 2) style.mode = RenderMode(pick(3));
  if (one_in(4)) style.crop_low = {uniform(0, 0.45), uniform(0, 0.45), 0};
  if (one_in(4)) style.crop_high = {1, uniform(0.55, 1), uniform(0.55, 1)};
  style.show_plane = one_in(6);
  style.cut_at_plane = one_in(6);
  request.plane = {glm::dvec3(dims) / 2.0, {1, 0, uniform(-1, 1)}, {0, 1, uniform(-1, 1)}};
  if (request.scene.sampler.space == Space::World) request.plane.center = box_center(layers[0].volume);
  return request;
}

RenderRequest RandomScene::view_of(std::vector<Layer> layers, Filter filter) {
  Sampler sampler{.filter = filter};
  if (one_in(4)) {
    const AddressModes address{kCudaModes[pick(4)], kCudaModes[pick(4)], kCudaModes[pick(4)]};
    sampler = {filter, address, Space::World, float(layers[0].window.high)};
  }
  const bool along_an_axis = one_in(4);
  const Camera camera{along_an_axis ? 90.0 * pick(4) : uniform(0, 360),
                      along_an_axis ? 0 : uniform(-80, 80),
                      uniform(0.3, 1.4),
                      {},
                      one_in(3)};
  const RenderStyle style{.light = one_in(3) ? Light{1, 0, 0} : Light{},
                          .step = std::array{0.5, 0.5, 0.3, 1.3}[pick(4)]};
  return {{std::move(layers), sampler}, camera, style, {}, {36, 28}};
}

Volume RandomScene::image(glm::ivec3 dims, int channels) {
  const ScalarType type = kTextureTypes[pick(6)];
  const double stored = largest_stored(type);
  std::vector<glm::dvec3> centers(channels);
  for (glm::dvec3& center : centers) {
    center = glm::dvec3(dims) * glm::dvec3{uniform(0.3, 0.7), uniform(0.3, 0.7), uniform(0.3, 0.7)};
  }
  const glm::dvec3 waves{uniform(0, 0.3), uniform(0, 0.3), uniform(0, 0.3)};
  const double radius = uniform(0.2, 0.6) * dims.x;
  const double grain = std::array{0.0, 0.0, 0.02, 0.4}[pick(4)];
  const int sheet_axis = pick(6);  // or none
  const int sheet = 7 + pick(3);   // at or beside a macrocell's face
  const double specks = pick(2) * 2e-3;
  const bool holes = !is_integer(type) && one_in(2);
  Volume volume = make_volume({dims, type, channels}, [&](glm::ivec3 v, int channel) {
    if (uniform(0, 1) < specks) return holes ? (channels == 1 && v.x % 3 == 0 ? HUGE_VAL : NAN) : stored;
    if (sheet_axis < 3 && v[sheet_axis] == sheet + channel) return 0.9 * stored;
    const double ball = std::exp(-std::pow(glm::distance(glm::dvec3(v), centers[channel]) / radius, 4));
    return stored * ball * (0.7 + 0.2 * std::sin(glm::dot(waves, glm::dvec3(v)))) * (1 - grain * uniform(0, 1));
  });
  if (one_in(3)) volume.scale = {one_in(2) ? 0.25 : -3, -1024};
  return volume;
}

Volume RandomScene::label_map(glm::ivec3 dims) {
  std::vector<glm::dvec4> balls(3 + pick(10));
  for (glm::dvec4& ball : balls) {
    ball = {glm::dvec3(dims) * glm::dvec3{uniform(0, 1), uniform(0, 1), uniform(0, 1)}, uniform(0.04, 0.3) * dims.x};
  }
  const ScalarType type = kTextureTypes[pick(6)];
  const int spacing = size_of(type) == 1 || one_in(2) ? 1 : 131;
  return make_volume({dims, type, 1}, [&](glm::ivec3 v, int) {
    const auto holder = std::ranges::find_if(
        balls, [&](glm::dvec4 ball) { return glm::distance(glm::dvec3(v), glm::dvec3(ball)) < ball.w; });
    return double(balls.end() - holder) * spacing;
  });
}

Layer RandomScene::image_layer(const Volume& volume) {
  const int channels = volume.layout.channels;
  Layer layer{.volume = volume};
  if (channels > 1) layer.channels = {one_in(2) ? ChannelMode::Single : ChannelMode(pick(5)), pick(channels)};
  const ValueRange range = range_of(volume, layer.channels.mode);
  layer.window = {at_share(range, uniform(-0.1, 0.3)), at_share(range, uniform(0.6, 1))};
  layer.colormap = Colormap(pick(4));
  layer.transfer = transfer(range);
  layer.level = at_share(range, uniform(0.2, 0.6));
  layer.surface_color = {uniform(0.2, 1), uniform(0.2, 1), uniform(0.2, 1)};
  return layer;
}

TransferFunction RandomScene::transfer(ValueRange range) {
  const auto point = [&](double place, double opacity) {
    return TransferPoint{at_share(range, place), glm::vec3{uniform(0.2, 1), uniform(0.2, 1), uniform(0.2, 1)},
                         float(opacity)};
  };
  const double at = uniform(0.1, 0.6);
  const double peak = std::array{0.01, 0.05, 0.3, 0.9}[pick(4)];
  switch (pick(5)) {
    case 0:  // a narrow spike
      return {{point(0, 0), point(at, 0), point(at + 0.004, 0.9), point(at + 0.008, 0), point(1, 0)}};
    case 1:  // opaque at the low end
      return {{point(at / 2, peak / 4), point(at, 0), point(0.7, 0), point(0.9, peak)}};
    case 2:
      return {{point(0, 0), point(0.3, peak / 3), point(0.5, peak / 9), point(0.9, peak)}};
    case 3:  // a threshold
      return {{point(at - pick(2) * 1e-5, 0), point(at, peak), point(1, peak)}};
    default:
      return {{point(at / 2, 0), point(at + 0.3, peak)}};
  }
}

std::string describe(const RenderRequest& request) {
  const Sampler& sampler = request.scene.sampler;
  const RenderStyle& style = request.style;
  std::string text = fmt::format("{}, {}, step {}{}{}{}", name_of(sampler.filter), name_of(sampler.address[0]),
                                 style.step, style.cropped() ? ", cropped" : "", style.cut_at_plane ? ", cut" : "",
                                 style.show_plane ? ", plane" : "");
  for (const Layer& layer : request.scene.layers) {
    text += fmt::format("; {} {} of {} x {}, {}, {}", name_of(style.mode_of(layer)), name_of(layer.style),
                        layer.volume.layout.channels, name_of(layer.volume.layout.type), name_of(layer.channels.mode),
                        name_of(layer.blend));
  }
  return text;
}

}  // namespace voxloupe
