#include "core/engine/frame_resources.hpp"

#include <algorithm>
#include <limits>

#include "core/backend/cpu/paged_texture.hpp"
#include "core/backend/cpu/spline_source.hpp"
#include "core/engine/convolve.hpp"

namespace voxloupe {
namespace {

constexpr std::size_t kMostPageBytes = std::size_t{512} << 20;
constexpr std::size_t kFewPageBytes = std::size_t{4} << 20;

/// The nearest stored value that a texture of `type` can hold as its border; 0 for one that is not finite.
float holdable(ScalarType type, float value) {
  if (!is_finite(value)) return 0;
  if (type == ScalarType::F16) return Half(std::clamp(value, -65504.0F, 65504.0F));
  if (!is_integer(type)) return value;
  return std::clamp(std::round(value), is_signed_integer(type) ? -full_scale(type) : 0, full_scale(type));
}

void set_border(Field& field, float stored) {
  field.border = field.has_border ? stored : 0;
  field.texture.border = holdable(field.texture.type, field.border);
}

/// A field that is not yet bound to its texture.
Field describe(const VoxelLayout& layout, const Sampler& sampler, ValueScale scale) {
  const AddressModes address = effective_address(sampler);
  const bool normalized = reads_normalized(sampler);
  Field field{.texture = {layout.dims, layout.type, layout.channels, full_scale(layout.type), address, normalized},
              .filter = sampler.filter,
              .channels = layout.channels,
              .mode = ChannelMode::Color,
              .slope = float(scale.slope),
              .intercept = float(scale.intercept),
              .has_border = std::ranges::count(address, Address::Border) > 0,
              .texel_size = normalized ? 1.0F / glm::vec3(layout.dims) : glm::vec3(1)};
  set_border(field, float((sampler.border - scale.intercept) / scale.slope));
  return field;
}

}  // namespace

FrameResources::~FrameResources() {
  try {
    backend().finish();
  } catch (const std::exception&) {
    return;  // a kernel's fault is sticky, and the next checked call tells of it
  }
}

std::shared_ptr<PreparedTexture> FrameResources::prepare(const Volume& volume, const TextureKey& key) {
  auto& textures = caches().textures;
  engine_.drop_unused();
  textures.drop_if([&](const TextureKey& other) { return other.same_source(key) && other.revision != key.revision; });
  if (key.bytes > 0 && !textures.has(key) && !own_texture(backend(), volume)) {
    // Of other frames and levels, the latest stay, as far as there is room beside this one.
    textures.drop_if([&, room = backend().capacity(), bytes = key.bytes](const TextureKey& other) mutable {
      return other != key && (bytes += other.bytes) > room;
    });
  }
  return textures.get(key, [&] {
    auto prepared = std::make_shared<PreparedTexture>();
    prepared->texture =
        with_room([&] { return upload_texels(backend(), volume, key.frame, key.selection, progress_); });
    return prepared;
  });
}

std::shared_ptr<const Texture> FrameResources::page(const Volume& volume, const TextureKey& key,
                                                    const AddressModes& edges) {
  owner_.drop_unused();
  const auto name =
      caches().page_names.get({key, edges}, [&] { return std::make_shared<std::uint64_t>(++caches().last_page_name); });
  const std::size_t most = reach_ == Reach::FewPages ? kFewPageBytes : kMostPageBytes;
  const auto cache =
      caches().pages.get(most, [&] { return std::make_shared<PageCache>(std::min(most, backend().capacity() / 2)); });
  VoxelLayout layout = texture_layout(volume.layout, key.selection.first_channel);
  std::shared_ptr<const VoxelSource> source = texel_source(volume, key.selection);
  if (edges != AddressModes{}) {
    source = std::make_shared<SplineSource>(source, layout, edges);
    layout.type = ScalarType::F32;
  }
  return std::make_shared<PagedTexture>(layout, source, key.frame, cache, *name);
}

Field FrameResources::field(std::shared_ptr<const Texture> texture, const Sampler& sampler) {
  Field field = describe(texture->layout(), sampler, {});
  hold(hold(std::move(texture))->bind(field.texture));
  return field;
}

BoundField FrameResources::field(const Layer& layer, const Sampler& sampler, int first_channel) {
  const Volume& volume = layer.volume;
  const TextureKey key = texture_key(backend(), layer, first_channel);
  const bool paged = reach_ != Reach::Textures && key.bytes > 0;
  const auto prepared = paged ? nullptr : hold(prepare(volume, key));
  const auto texture = paged ? hold(page(volume, key)) : prepared->texture;

  Field field = describe(texture->layout(), sampler, volume.scale);
  field.channels = std::min(volume.layout.channels - key.selection.first_channel, 4);
  field.mode = mode_in_effect(layer);
  field.channel = layer.channels.mode == ChannelMode::Single ? layer.channels.index % 4 : 0;
  if (layer.style != LayerStyle::Image) {
    field.filter = Filter::Point;
    set_border(field, 0);
  }
  hold(texture->bind(field.texture));
  if (field.filter == Filter::Cubic) {
    Sampler edges{.address = field.texture.address, .space = Space::Normalized};
    std::ranges::replace_if(
        edges.address, [](Address edge) { return edge != Address::Wrap; }, Address::Mirror);
    const auto solve_whole = [&] { return spline_coefficients(engine_, texture, edges); };
    const auto spline = reach_ == Reach::Textures ? cached(prepared->splines, edges.address, solve_whole)
                                                  : page(volume, key, edges.address);
    field.spline = this->field(spline, edges).texture;
  }
  return {field, prepared};
}

Paint FrameResources::paint(const Layer& layer) {
  const Buffer palette = hold(caches().palettes.get(layer.colormap, [&] {
    std::vector<std::uint32_t> colors(kPaletteSize);
    for (int i = 0; i < kPaletteSize; ++i) {
      colors[i] = pack_color({colormap_color(layer.colormap, float(i) / (kPaletteSize - 1)), 1});
    }
    return upload(colors);
  }));
  const double width = layer.window.high - layer.window.low;
  constexpr double kLargest = std::numeric_limits<float>::max();
  return {.palette = contents<std::uint32_t>(palette),
          .low = float(layer.window.low),
          .inverse_width = float(width > 0 ? std::min(1 / width, kLargest) : kLargest),
          .opacity = saturate_unit(layer.opacity),
          .style = layer.style,
          .blend = layer.blend,
          .inverted = layer.inverted,
          .mark_nonfinite = layer.mark_nonfinite};
}

std::vector<const Layer*> visible_layers(const Scene& scene) {
  std::vector<const Layer*> layers;
  for (const Layer& layer : scene.layers) {
    if (layer.visible) layers.push_back(&layer);
  }
  if (layers.size() > kMaxLayers) fail("at most {} layers can be shown at once; hide some", kMaxLayers);
  return layers;
}

std::vector<const Layer*> resident_layers(const Scene& scene) {
  std::vector<const Layer*> layers = visible_layers(scene);
  for (const std::size_t index : scene.beside) layers.push_back(&scene.layers.at(index));
  std::ranges::sort(layers);  // so that both pictures come to the same levels
  return layers;
}

glm::dmat4 field_from_space(const Volume& volume, const Volume& base, const Sampler& sampler) {
  const Space own = reads_normalized(sampler) ? Space::Normalized : Space::Texel;
  const bool same_grid = volume.geometry == base.geometry && volume.layout.dims == base.layout.dims;
  if (same_grid && own == sampler.space)
    return glm::dmat4(1);  // exactly, so that coordinates arrive as they were given
  return glm::inverse(world_from_space(volume, own)) * world_from_space(base, sampler.space);
}

}  // namespace voxloupe
