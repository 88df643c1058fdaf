#include "viewer/state/history.hpp"

#include <algorithm>
#include <utility>

#include "viewer/state/camera_edits.hpp"
#include "viewer/state/layers.hpp"
#include "viewer/state/plane_edits.hpp"

namespace voxloupe {
namespace {

constexpr double kRunPause = 1.5;  // seconds without an edit that end a run

bool was_reframed(const View& before, const View& after) {
  return before.slice_size != after.slice_size || before.volume_size != after.volume_size;
}

void follow_playback(View& earlier, const View& view) {
  if (!keeps_layers(view, earlier)) return;
  for (std::size_t i = 0; i < view.scene.layers.size(); ++i) earlier.scene.layers[i].frame = view.scene.layers[i].frame;
}

}  // namespace

void History::observe(const View& view, const Gesture& gesture) {
  if (gesture.playing) follow_playback(latest_, view);
  if (gesture.pressed) still_held_ = false;
  if (was_reframed(latest_, view)) {
    close_step();
    // An edit may be what changed the panes, as when it takes the time slider away.
    resize_slice(latest_, view.slice_size);
    resize_volume(latest_, view.volume_size);
  }
  if (view != latest_) {
    const bool in_run =
        !gesture.run.empty() && gesture.run == last_edit_.run && gesture.time - last_edit_.time < kRunPause;
    if (!still_held_ && !in_run) close_step();
    if (!start_) start_ = latest_;
    ++changes_;
    last_edit_ = gesture;
    still_held_ = true;
  }
  still_held_ &= gesture.held;
  latest_ = view;
}

void History::observe_alone(const View& view) {
  if (view == latest_) return;
  close_step();
  ++changes_;
  start_ = std::exchange(latest_, view);
  close_step();
}

void History::follow(DataStore& store) {
  store.bind(latest_);
  if (start_) store.bind(*start_);
}

void History::amend(const std::function<void(View&)>& change) {
  change(latest_);
  if (start_) change(*start_);
  for (std::deque<View>* views : {&past_, &future_}) {
    for (View& view : *views) {
      change(view);
      view = unbound(std::move(view));
    }
  }
}

bool History::needs(DataId data) const {
  const auto shows = [&](const View& view) { return shows_data(view, data); };
  return shows(latest_) || (start_ && shows(*start_)) || std::ranges::any_of(past_, shows) ||
         std::ranges::any_of(future_, shows);
}

void History::close_step() {
  std::optional<View> start = std::exchange(start_, std::nullopt);
  if (!start || *start == latest_) return;
  past_.push_back(unbound(std::move(*start)));
  if (past_.size() > kMostSteps) past_.pop_front();
  future_.clear();
}

void History::move(View& view, DataStore& store, std::deque<View>& from, std::deque<View>& to) {
  close_step();
  while (!from.empty()) {
    View next = std::move(from.back());
    from.pop_back();
    store.bind(next);
    if (next == view) continue;  // new voxels or an amendment have left nothing of the step
    to.push_back(unbound(std::exchange(view, std::move(next))));
    latest_ = view;
    ++changes_;
    return;
  }
}

}  // namespace voxloupe
