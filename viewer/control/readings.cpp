#include "viewer/control/readings.hpp"

#include "core/io/raw_preview.hpp"
#include "core/scene/presets.hpp"
#include "core/support/failure.hpp"
#include "viewer/control/value_tables.hpp"

namespace voxloupe {

template <class Query, class Values, class Read>
const Reading<Query, Values>& Readings::ask(Slot<Query, Values>& slot, const Query& query, Read read) {
  Reading<Query, Values>& reading = slot.reading;
  if (slot.task.done()) {
    reading = {.query = std::exchange(slot.running, {})};
    slot.has_answer = true;
    try {
      reading.values = slot.task.take();
    } catch (const std::exception& error) {
      reading.problem = sentence_of(error);
    }
  }
  slot.asked = true;
  reading.current = slot.has_answer && reading.query == query;
  if (reading.current || slot.task) return reading;
  slot.task = executor_.submit({Priority::Answer}, [engine = engine_, query, read](const Progress& progress) {
    const OnStream stream(WorkStream::QuickFrames);
    if constexpr (requires { read(*engine->get(), query); }) {
      return read(*engine->get(), query);
    } else {
      return read(*engine->get(), query, progress);
    }
  });
  slot.running = query;
  reading.asked_at = Clock::now();
  return reading;
}

const Readings::Stored& Readings::stored_values(const std::vector<LayerVoxel>& voxels) {
  return ask(stored_, voxels, [](Engine&, const std::vector<LayerVoxel>& asked) {
    std::vector<std::string> texts(asked.size());
    std::ranges::transform(asked, texts.begin(), value_text);
    return texts;
  });
}

const Reading<LoupeQuery, LoupeTable>& Readings::loupe(const LoupeQuery& query) {
  return ask(loupe_, query, read_loupe);
}

const Reading<ProfileQuery, Profile>& Readings::profile(const ProfileQuery& query) {
  return ask(profile_, query, read_profile);
}

const Reading<RawPreviewQuery, RawPreview>& Readings::raw_preview(const RawPreviewQuery& query) {
  // Inflating a file takes long, so an earlier question is not waited for.
  if (raw_preview_.task && raw_preview_.running != query) raw_preview_.task = {};
  return ask(raw_preview_, query, [](Engine&, const RawPreviewQuery& asked, const Progress& progress) {
    RawPreview layers;
    std::ranges::transform(
        preview_raw(asked.path, asked.layout, asked.axes, progress), layers.begin(), [](const Volume& slice) {
          return Layer{.volume = slice, .window = automatic_window(compute_statistics(slice)), .mark_nonfinite = true};
        });
    return layers;
  });
}

// Where they cannot be read, the picture fails in the same way, and says why.
const TexelValues* Readings::texels(const std::string& name, const TexelQuery& query) {
  const auto& reading = ask(texels_[name], query, read_texels);
  const bool alike = reading.query.layer == query.layer && reading.query.sampler == query.sampler;
  return alike && reading.values ? &*reading.values : nullptr;
}

void Readings::end_frame(const View& view) {
  answered_ = true;
  const std::shared_ptr<Engine> before = std::exchange(asked_engine_, engine_->started());
  const bool afresh = (before && before != asked_engine_) ||
                      std::ranges::any_of(asked_layers_, [&](LayerId id) { return !view.index_of(id); });
  asked_layers_.resize(view.scene.layers.size());
  std::ranges::transform(view.scene.layers, asked_layers_.begin(), &Layer::id);
  const auto end = [&]<class Kind>(Kind& slot) {
    const bool asked = std::exchange(slot.asked, false);
    if (!asked || afresh) slot = Kind();
    answered_ &= !asked || slot.reading.current;
  };
  std::erase_if(texels_, [](const auto& entry) { return !entry.second.asked; });
  end(stored_);
  end(loupe_);
  end(profile_);
  end(raw_preview_);
  for (auto& [name, slot] : texels_) end(slot);
}

}  // namespace voxloupe
