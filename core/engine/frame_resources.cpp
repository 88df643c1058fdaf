#include "core/engine/frame_resources.hpp"

#include <algorithm>
#include <limits>

#include "core/engine/convolve.hpp"
#include "core/engine/masked_texture.hpp"
#include "core/engine/palette.hpp"
#include "core/engine/texel_reader.hpp"

namespace voxloupe {
namespace {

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
              .has_border = std::ranges::count(address, Address::Border) > 0,
              .slope = float(scale.slope),
              .intercept = float(scale.intercept),
              .texel_size = normalized ? 1.0F / glm::vec3(layout.dims) : glm::vec3(1)};
  set_border(field, float((sampler.border - scale.intercept) / scale.slope));
  return field;
}

}  // namespace

FrameResources::~FrameResources() {
  try {
    backend().finish();
    for (BorrowedPages& pages : pages_) residency().give_back(std::move(pages.store));
  } catch (const std::exception&) {
    return;  // a kernel's fault is sticky, and the next checked call tells of it
  }
}

Field describe_field(const Backend& backend, const Layer& layer, const Sampler& sampler, int first_channel) {
  const Volume& volume = layer.volume;
  first_channel = texture_key(backend, layer, first_channel).selection.first_channel;
  Field field = describe(texture_layout(volume.layout, first_channel), sampler, volume.scale);
  field.channels = std::min(volume.layout.channels - first_channel, 4);
  field.mode = mode_in_effect(layer);
  field.channel = layer.channels.mode == ChannelMode::Single ? layer.channels.index % 4 : 0;
  if (layer.style != LayerStyle::Image) {
    field.filter = Filter::Point;
    set_border(field, 0);
  }
  return field;
}

void FrameResources::bind_pages(const Volume& volume, const PageKey& key, TextureView& view) {
  auto found = std::ranges::find_if(pages_, [&](const BorrowedPages& pages) { return pages.store->key() == key; });
  if (found == pages_.end()) found = pages_.insert(found, {volume, residency().borrow_pages(volume, key)});
  view.storage = Storage::Pages;
  view.pages = found->store->table();
}

const BoundAtlas* FrameResources::atlas_of(const Layer& layer) const {
  const auto found = std::ranges::find_if(atlases_, [&](const BoundAtlas& atlas) {
    return atlas.key.texture == texture_key(backend(), layer) && atlas.key.picks == (layer.style != LayerStyle::Image);
  });
  return found == atlases_.end() ? nullptr : &*found;
}

BoundField FrameResources::atlas_field(const Layer& layer, const Sampler& sampler) {
  const BoundAtlas& atlas = *atlas_of(layer);
  const bool lacks_spline = sampler.filter == Filter::Cubic && !atlas.spline;
  Field field = describe_field(backend(), layer, {lacks_spline ? Filter::Linear : sampler.filter});
  field.texture = this->field(atlas.texture->texture, {}).texture;
  if (field.filter == Filter::Cubic)
    field.spline = this->field(atlas.spline, {.address = spline_edges({}), .space = Space::Normalized}).texture;
  return {field, atlas.texture};
}

Field FrameResources::field(std::shared_ptr<const Texture> texture, const Sampler& sampler) {
  Field field = describe(texture->layout(), sampler, {});
  hold(hold(std::move(texture))->bind(field.texture));
  return field;
}

BoundField FrameResources::field(const Layer& layer, const Sampler& sampler, int first_channel) {
  const Volume& volume = layer.volume;
  const TextureKey key = texture_key(backend(), layer, first_channel);
  Field field = describe_field(backend(), layer, sampler, first_channel);
  if (const BoundAtlas* atlas = atlas_of(layer)) {
    field.filter = std::min(field.filter, Filter::Linear);
    field.has_border = false;
    field.texture.storage = Storage::Bricks;
    field.texture.bricks = atlas->table;
    return {field};
  }
  const Sampler edges{.address = spline_edges(field.texture.address), .space = Space::Normalized};
  const auto paged = std::ranges::find(paged_, volume.source.get(), [](const auto& entry) { return entry.first; });
  if (paged != paged_.end()) {
    bind_pages(volume, page_key(volume, key, {}, paged->second), field.texture);
    if (field.filter != Filter::Cubic) return {field};
    field.spline = describe({volume.layout.dims, ScalarType::F32, field.texture.channels}, edges, {}).texture;
    bind_pages(volume, page_key(volume, key, edges.address, paged->second), field.spline);
    return {field};
  }
  const auto derive = [&] { return masks_on_gpu(engine_, layer) ? masked_texture(engine_, layer, stop()) : nullptr; };
  const auto prepared = hold(residency().texture(volume, key, progress_, derive));
  hold(prepared->texture->bind(field.texture));
  if (field.filter == Filter::Cubic) {
    const auto solve = [&] { return spline_coefficients(engine_, prepared->texture, edges); };
    field.spline = this->field(cached(prepared->splines, edges.address, solve), edges).texture;
  }
  return {field, prepared};
}

Paint FrameResources::paint(const Layer& layer) {
  const auto prepared = prepared_palette(*this, layer);
  const double width = layer.window.high - layer.window.low;
  constexpr double kLargest = std::numeric_limits<float>::max();
  return {.palette = contents<Palette>(prepared->palette),
          .low = float(layer.window.low),
          .inverse_width = float(width > 0 ? std::min(1 / width, kLargest) : kLargest),
          .opacity = saturate_unit(layer.opacity),
          .style = layer.style,
          .blend = layer.blend,
          .inverted = layer.inverted,
          .mark_nonfinite = layer.mark_nonfinite,
          .is_shaped = prepared->is_shaped};
}

glm::dmat4 field_from_space(const Volume& volume, const Volume& base, const Sampler& sampler) {
  const Space own = reads_normalized(sampler) ? Space::Normalized : Space::Texel;
  const bool same_grid = volume.geometry == base.geometry && volume.layout.dims == base.layout.dims;
  if (same_grid && own == sampler.space)
    return glm::dmat4(1);  // exactly, so that coordinates arrive as they were given
  return glm::inverse(world_from_space(volume, own)) * world_from_space(base, sampler.space);
}

}  // namespace voxloupe
