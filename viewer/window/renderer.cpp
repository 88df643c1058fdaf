#include "viewer/window/renderer.hpp"

#include "core/engine/slice.hpp"
#include "core/support/failure.hpp"
#include "viewer/window/paced_picture.hpp"
#include "viewer/window/pixel_buffer.hpp"

namespace voxloupe {

std::shared_future<StartedEngine> start_engine(const BackendOptions& options) {
  return std::async(std::launch::async, [options] {
    const ChosenBackend chosen = choose_backend(options);
    return StartedEngine{chosen, std::make_shared<Engine>(chosen.backend)};
  });
}

void Renderer::begin_frame() {
  if (!path_ && engine_.wait_for(std::chrono::seconds(0)) == std::future_status::ready) {
    path_ = choose_path(engine_.get().chosen);
  }
  if (path_) leave_failed_gpu();  // a job may have met the fault
}

std::string Renderer::draw(const std::string& name, const PictureRequest& request, const Strokes& strokes,
                           ImDrawList& list, const Rect& area) {
  if (!path_ || lost_gpu_) return "";
  Picture& picture = pictures_[name];
  picture.shown = true;
  if (request != picture.failed) update(picture, request);
  if (picture.failed) return picture.failure;
  if (picture.texture.size().x > 0) presenter_.add(list, area, picture.texture, strokes);
  return "";
}

std::optional<DifferenceFigures> Renderer::difference(const std::string& name) const {
  const auto found = pictures_.find(name);
  return found == pictures_.end() ? std::nullopt : found->second.status.difference;
}

Renderer::Plan Renderer::plan(const SliceRequest& request) {
  return {.paged = is_paged(*engine_.get().engine, request.scene)};
}

Renderer::Plan Renderer::plan(const RenderRequest& request) {
  const std::shared_ptr<Engine>& engine = engine_.get().engine;
  const FittedRender fitted = fit_render(*engine, request);
  const Preparer::Status status = preparer_.want(engine, request, fitted);
  if (status.ready) return {.level = fitted.remark, .reduced = fitted.factor != glm::ivec3(1)};
  if (!status.failure.empty()) return {.draft = true, .level = "Only a draft: " + status.failure};
  return {.draft = true,
          .lasting = false,
          .level = fmt::format("A draft; reading all voxels, {:.0f}%", 100 * status.fraction)};
}

// The sides differ in their samplers alone.
template <class Request>
Renderer::Plan Renderer::plan(const DifferenceRequest<Request>& request) {
  return plan(request.left.scene.sampler.filter == Filter::Cubic ? request.left : request.right);
}

void Renderer::update(Picture& picture, const PictureRequest& request) {
  picture.failed.reset();
  try {
    picture.plan = std::visit([&](const auto& kind) { return plan(kind); }, request);
    // What waits for a file must not do so on this thread.
    const bool mapped = path_->path == FramePath::Mapped && !picture.plan.paged && !picture.plan.draft;
    const std::shared_ptr<Engine>& engine = engine_.get().engine;
    const FrameBudget budget = picture.plan.paged ? kCpuBudget : budget_of(*engine);
    if (!picture.painter || mapped != picture.mapped) {
      picture.painter = mapped ? make_mapped_painter(engine) : make_host_painter(engine, budget, wake_);
      picture.mapped = mapped;
    }
    const auto start = Clock::now();
    picture.status = picture.painter->update(picture.plan.draft ? drafted(request) : request,
                                             step_milliseconds(picture, budget), picture.texture);
    picture.spent = milliseconds_since(start);
  } catch (const std::exception& error) {
    if (fall_back(error)) return;
    picture.failed = request;
    picture.failure = sentence_of(error);
    picture.status = {.finished = true};
    picture.plan = {};
    picture.spent = 0;
  }
}

/// Mapped painters take turns on this thread, and so share the budget. The others run side by side, and the times that
/// each measures already include its waiting for the rest.
double Renderer::step_milliseconds(const Picture& picture, FrameBudget budget) const {
  if (!picture.mapped) return budget.milliseconds;
  double all = 0;
  for (const auto& [name, other] : pictures_) all += other.spent;
  return budget_share(budget.milliseconds, all - picture.spent, int(pictures_.size()));
}

/// Moves to a slower path if the failure was the path's, and not the request's.
bool Renderer::fall_back(const std::exception& error) {
  if (leave_failed_gpu()) return true;
  if (dynamic_cast<const InteropError*>(&error) == nullptr) return false;
  path_ = {FramePath::Host, error.what()};
  restart_pictures();
  return true;
}

bool Renderer::leave_failed_gpu() {
  const std::shared_ptr<Backend> backend = engine_.get().chosen.backend;
  const std::string cause = backend->fault();
  if (cause.empty()) return false;
  lost_gpu_ = {backend, cause};
  path_ = {FramePath::Cpu, "the GPU failed: " + cause};
  engine_ = start_engine({.choice = BackendChoice::Cpu});
  restart_pictures();
  return true;
}

void Renderer::restart_pictures() {
  preparer_.give_up();
  for (auto& [name, picture] : pictures_) {
    picture.painter.reset();
    picture.failed.reset();
    picture.status = {.call_again = true};
  }
}

void Renderer::end_frame() {
  presenter_.end_frame();
  std::erase_if(pictures_, [](const auto& entry) { return !entry.second.shown; });
  preparer_.end_frame();
  if (!path_) return;
  RenderStatus status{.path = std::string(name_of(path_->path)),
                      .reason = path_->reason,
                      .device = status_.device,
                      .degraded = path_->path != FramePath::Mapped,
                      .drawn = !pictures_.empty(),
                      .finished = true};
  if (status.path != status_.path) status.device = engine_.get().chosen.backend->device();
  wants_frame_ = false;
  for (auto& [name, picture] : pictures_) {
    picture.shown = false;
    status.drawn &= picture.texture.size().x > 0;
    status.finished &= picture.status.finished && picture.plan.lasting;
    status.reduced |= picture.plan.reduced;
    status.paged |= picture.plan.paged;
    status.level = std::max(status.level, picture.plan.level);
    status.milliseconds += picture.status.milliseconds;
    wants_frame_ |= picture.status.call_again;
  }
  // The status bar is drawn from the frame before, and must not be left behind when drawing stops.
  wants_frame_ |= (status.finished && status != status_) || status.level != status_.level;
  status_ = status;
}

}  // namespace voxloupe
