#include "viewer/window/counter.hpp"

#include "core/scene/presets.hpp"

namespace voxloupe {

void Counter::update() {
  const View& view = ui_.view();
  if (std::ranges::count(ui_.jobs.running(), job_, &Jobs::Status::id) > 0) {
    if (std::ranges::count(view.details, begun_.back().lock()) > 0) return;
    ui_.jobs.cancel(job_);
    begun_.pop_back();  // undo may bring the layer back
  }
  std::erase_if(begun_, [](const auto& details) { return details.expired(); });
  for (std::size_t i = 0; i < view.details.size(); ++i) {
    const auto& details = view.details[i];
    const auto is_it = [&](const auto& other) { return other.lock() == details; };
    // LiveLayers counts voxels that have been renewed, with no card.
    if (!details->statistics.estimated || details->revision > 0 || std::ranges::any_of(begun_, is_it)) continue;
    const Layer& layer = view.scene.layers[i];
    job_ = ui_.jobs.start("Counting the values of " + layer.volume.name, work(layer, details));
    begun_.push_back(details);
    return;
  }
}

Jobs::Work Counter::work(const Layer& layer, const std::shared_ptr<const LayerDetails>& before) const {
  return [&ui = ui_, layer, before](const Progress& progress) -> Jobs::Outcome {
    auto after = std::make_shared<LayerDetails>(*before);
    if (shows_stored_values(layer)) {
      LoadedVolume loaded{.volume = layer.volume, .notes = before->notes};
      loaded.statistics = compute_statistics(layer.volume, layer.frame, progress);
      after->statistics = complete_statistics(loaded);
      after->notes = loaded.notes;
    } else {
      after->statistics = shown_statistics(layer, {}, progress);
    }
    const Amendment fill_in = [before, after, first = layer.window](View& view) {
      for (std::size_t i = 0; i < view.details.size(); ++i) {
        if (view.details[i] != before) continue;
        view.details[i] = after;
        // A sample that met only background gave no contrast worth keeping.
        const bool blank = !(before->statistics.min < before->statistics.max);
        Layer& shown = view.scene.layers[i];
        if (blank && shown.window == first && first == automatic_window(before->statistics)) {
          apply_preset(shown, Preset::Auto, after->statistics);
        }
      }
    };
    return [&ui, fill_in](Workspace&) { ui.amend(fill_in); };
  };
}

}  // namespace voxloupe
