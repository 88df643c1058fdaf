#include "core/engine/masked_texture.hpp"

#include "core/engine/convolve.hpp"
#include "core/engine/masked_source.hpp"
#include "core/kernel/job.hpp"

namespace voxloupe {
namespace {

/// What a MaskJob reads.
struct MaskInputs {
  Layer voxels, labels;  // neither hides any label
  LabelChoice shown;
  float fill;
};

std::optional<MaskInputs> mask_inputs_of(const Layer& layer) {
  const Volume& volume = layer.volume;
  if (const auto* masked = dynamic_cast<const MaskedSource*>(volume.source.get())) {
    Layer labels = masked->labels();
    const LabelChoice shown = std::exchange(labels.shown_labels, {});
    return MaskInputs{masked->image(), labels, shown, masked->fill()};
  }
  if (layer.style == LayerStyle::Image || layer.shown_labels.shows_all() || volume.layout.channels > 1) return {};
  Layer labels = layer;
  labels.shown_labels = {};
  const auto empty = float((0 - volume.scale.intercept) / volume.scale.slope);
  return MaskInputs{labels, labels, layer.shown_labels, is_integer(volume.layout.type) ? std::round(empty) : empty};
}

/// None unless the job can tell the labels apart by their keys, and finds both textures on the back end.
std::optional<MaskInputs> resident_mask_inputs(Engine& engine, const Layer& layer) {
  std::optional<MaskInputs> inputs = mask_inputs_of(layer);
  if (!inputs || layer.volume.layout.channels > 4) return {};
  const auto is_own_key = [](std::int64_t label) { return std::abs(label_key(label)) < 0x1p23F; };
  Residency& residency = engine.residency();
  const bool has_keys = std::ranges::all_of(inputs->shown.listed, is_own_key);
  return has_keys && residency.has_texels(inputs->voxels) && residency.has_texels(inputs->labels) ? inputs
                                                                                                  : std::nullopt;
}

}  // namespace

bool masks_on_gpu(Engine& engine, const Layer& layer) {
  return engine.backend().kind() == BackendChoice::Cuda && resident_mask_inputs(engine, layer);
}

std::shared_ptr<const Texture> masked_texture(Engine& engine, const Layer& layer, const std::stop_token& stop) {
  const std::optional<MaskInputs> inputs = resident_mask_inputs(engine, layer);
  if (!inputs) return nullptr;
  const std::vector<float> listed(inputs->shown.listed.begin(), inputs->shown.listed.end());
  try {
    FrameResources resources(engine, {stop});
    MaskJob job{{layer.volume.layout.dims, resources.field(inputs->voxels, {Filter::Point}).field},
                resources.field(inputs->labels, {Filter::Point}).field,
                {inputs->labels.volume, layer.volume},
                listed.empty() ? nullptr : contents<float>(resources.upload(listed)),
                int(listed.size()),
                inputs->shown.only,
                inputs->fill};
    auto texture = create_result(resources, texture_layout(layer.volume.layout), job.out);
    resources.backend().run({job}, stop);
    return texture;
  } catch (const OutOfMemory&) {
    return nullptr;  // an upload may take the room of the two inputs
  }
}

}  // namespace voxloupe
