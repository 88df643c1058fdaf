#include "viewer/window/live_layers.hpp"

namespace voxloupe {
namespace {

constexpr std::chrono::milliseconds kLeastCountPause{200};
constexpr int kCountPauseShare = 3;  // the pause after counting, for each part of the time that it took

bool has_layer_of(const View& view, const FileRequest& file) {
  return std::ranges::any_of(view.details, [&](const auto& details) { return comes_from(*details, file); });
}

}  // namespace

void LiveLayers::listen(std::function<void(View&)> adjust) {
  adjust_ = std::move(adjust);
  ui_.listening_at = listener_.emplace(inbox_.emplace(engine_, wake_)).path();
}

bool LiveLayers::begin_frame() {
  if (renderer_.started()) engine_.set(renderer_.engine().get().engine);
  busy_ = false;
  // Contrast that followed the voxels would move under the hand that is setting it.
  const bool setting_contrast = ui_.histogram_grab || (ui_.drag && ui_.drag->start.scene != ui_.view().scene);
  if (!setting_contrast) counting_.collect(ui_.workspace);
  const bool reloaded = take_reloads();
  const bool pushed = take_pushes();
  return std::exchange(recounted_, false) || reloaded || pushed;
}

void LiveLayers::end_frame() {
  watch_files();
  count_statistics();
  // A rate that is shown must end when the pushes do.
  if (std::ranges::any_of(ui_.feeds, [](const auto& entry) { return entry.second.rate > 0; })) ui_.wake_in(1);
}

bool LiveLayers::set_notice(Watched& watched, const std::string& notice) {
  if (notice == watched.notice) return false;
  std::erase(ui_.workspace.messages, Message{std::exchange(watched.notice, notice), false});
  if (!notice.empty()) ui_.workspace.report({notice, false});
  return true;
}

bool LiveLayers::take_reloads() {
  bool changed = false;
  for (Watched& watched : watched_) {
    FileWatch::News news = watched.watch.take();
    busy_ |= news.busy;
    changed |= set_notice(watched, news.trouble) || news.renewal;
    if (!news.renewal) continue;
    watched.details = news.renewal->first.front().details;
    ui_.amend(renewal(std::move(*news.renewal)));
  }
  return changed;
}

void LiveLayers::watch_files() {
  const View& view = ui_.view();
  const bool at_once = std::exchange(ui_.reload_wanted, false);
  // A layer that undo has brought back, or that was opened again, may be older than what its watch last saw.
  watched_.remove_if([&](Watched& watched) {
    const auto is_older = [&](const auto& details) {
      return comes_from(*details, watched.details->file) && details->origin.read_at < watched.details->origin.read_at;
    };
    const bool ends =
        at_once || !has_layer_of(view, watched.details->file) || std::ranges::any_of(view.details, is_older);
    if (ends && set_notice(watched, "")) ui_.wake_in(0);
    return ends;
  });
  for (std::size_t i = 0; i < view.details.size(); ++i) {
    const LayerDetails& details = *view.details[i];
    const auto is_its = [&](const Watched& watched) { return comes_from(details, watched.details->file); };
    if (details.recipe || !details.file.path.is_absolute() || std::ranges::any_of(watched_, is_its)) continue;
    watched_.emplace_back(OpenedLayer{view.scene.layers[i], view.details[i]}, at_once, engine_, wake_);
  }
}

bool LiveLayers::take_pushes() {
  // Files that are being opened would take the place of a push that came before them.
  if (!inbox_ || (ui_.view().empty() && !ui_.jobs.running().empty())) return false;
  std::set<std::string> shown;
  for (std::size_t i = 0; i < ui_.view().details.size(); ++i) {
    const std::string& name = ui_.view().scene.layers[i].volume.name;
    if (comes_from(*ui_.view().details[i], live_file(name))) shown.insert(name);
  }
  Inbox::Mail mail = inbox_->collect(shown);
  busy_ |= mail.busy;
  ui_.feeds = std::move(mail.feeds);
  for (const std::string& failure : mail.failures) ui_.workspace.report({failure});
  for (const Arrival& arrival : mail.arrivals) {
    if (arrival.on_gpu && arrival.engine.lock() != engine_.get()) continue;  // the GPU has failed since
    ui_.amend(renewal(arrival.renewal));
    if (!has_layer_of(ui_.view(), arrival.renewal.file)) add_pushed(arrival);
  }
  return !mail.arrivals.empty() || !mail.failures.empty();
}

void LiveLayers::add_pushed(const Arrival& arrival) {
  Workspace& workspace = ui_.workspace;
  OpenedLayer opened = workspace.view.empty() ? arrival.renewal.first.front() : arrival.as_overlay;
  opened.layer.volume = arrival.renewal.volume;
  if (!workspace.view.empty()) {
    if (const auto warning = misplacement(workspace.view.base(), opened.layer.volume))
      workspace.report({*warning, false});
    return ui_.amend([&](View& view) {
      if (!view.empty() && !has_layer_of(view, arrival.renewal.file)) add_layers(view, {opened});
    });
  }
  workspace.view = first_view({opened}, workspace.view);
  ui_.attempt([&] {
    View adjusted = workspace.view;
    if (const auto adjust = std::exchange(adjust_, nullptr)) adjust(adjusted);
    workspace.view = adjusted;
  });
  ui_.history = History(workspace.view);
}

/// One layer at a time: the one that has waited longest.
void LiveLayers::count_statistics() {
  const View& view = ui_.view();
  std::optional<std::size_t> next;
  for (std::size_t i = 0; i < view.details.size(); ++i) {
    const LayerDetails& details = *view.details[i];
    const std::uint64_t counted = details.revision;
    const bool estimated = counted > 0 && details.statistics.estimated && last_counted_.lock() != view.details[i];
    const bool behind = (counted != view.scene.layers[i].volume.revision || estimated) && !details.recipe;
    if (behind && (!next || counted < view.details[*next]->revision)) next = i;
  }
  busy_ |= next.has_value();
  if (std::ranges::count(view.details, being_counted_.lock()) == 0) counting_.cancel(count_job_);
  if (!next || !counting_.running().empty()) return;
  const Clock::time_point start = Clock::now();
  if (start < next_count_) return ui_.wake_in(std::chrono::duration<double>(next_count_ - start).count());

  const OpenedLayer opened{view.scene.layers[*next], view.details[*next]};
  being_counted_ = opened.details;
  count_job_ =
      counting_.start("", [this, opened, overlay = *next > 0, start](const Progress& progress) -> Jobs::Outcome {
        const auto counted = count_again(opened, overlay, progress);
        const Clock::time_point end = Clock::now();
        return [this, before = opened.details, counted, start, end](Workspace&) {
          ui_.amend(recount(before, counted));
          last_counted_ = counted;
          recounted_ = true;
          next_count_ = end + std::max<Clock::duration>(kLeastCountPause, kCountPauseShare * (end - start));
        };
      });
}

}  // namespace voxloupe
