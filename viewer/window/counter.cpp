#include "viewer/window/counter.hpp"

#include "viewer/live/first_picture.hpp"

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
    job_ = ui_.jobs.start("Counting the values of " + layer.volume.name, work({layer, details}));
    begun_.push_back(details);
    return;
  }
}

Jobs::Work Counter::work(const OpenedLayer& opened) {
  return [this, opened](const Progress& progress) -> Jobs::Outcome {
    return [this, before = opened.details, after = count_again(opened, false, progress)](Workspace&) {
      begun_.push_back(after);  // they are still estimated if the file could not be read
      ui_.amend(recount(before, after));
    };
  };
}

}  // namespace voxloupe
