#include "viewer/window/preparer.hpp"

#include <condition_variable>

#include "core/engine/render.hpp"
#include "core/support/failure.hpp"

namespace voxloupe {
namespace {

/// While a crop box is dragged or time plays, the level that is there is not thrown away for each one that passes.
bool stays_wanted(const std::stop_token& stop) {
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable_any().wait_for(lock, stop, std::chrono::milliseconds(150), [] { return false; });
  return !stop.stop_requested();
}

}  // namespace

Preparer::Status Preparer::want(const std::shared_ptr<Engine>& engine, const RenderRequest& request,
                                const FittedRender& fitted) {
  if (work_ && work_->textures == fitted.textures && !work_->thread.get_stop_token().stop_requested()) {
    work_->wanted = true;
    if (!work_->done) return {.fraction = work_->fraction};
    if (!work_->failure.empty()) return {.failure = work_->failure};
  }
  if (!fitted.slow) return {.ready = true};
  // One at a time, since each level may take all the memory that there is.
  if (!work_ || work_->done) start(engine, request, fitted);
  return {};
}

void Preparer::start(const std::shared_ptr<Engine>& engine, const RenderRequest& request, const FittedRender& fitted) {
  auto next = std::make_unique<Work>();
  next->textures = fitted.textures;
  next->thread = std::jthread([&work = *next, engine, request, wake = wake_](const std::stop_token& stop) {
    try {
      if (stays_wanted(stop)) prepare_render(*engine, request, {stop, [&](double done) { work.fraction = done; }});
    } catch (const std::exception& error) {
      work.failure = sentence_of(error);
    }
    work.done = true;
    wake();
  });
  work_ = std::move(next);
}

void Preparer::end_frame() {
  if (work_ && !std::exchange(work_->wanted, false)) give_up();
}

void Preparer::give_up() {
  if (work_) work_->thread.request_stop();
}

}  // namespace voxloupe
