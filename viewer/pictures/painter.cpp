#include "viewer/pictures/painter.hpp"

#include "viewer/pictures/paced_picture.hpp"

namespace voxloupe {
namespace {

constexpr double kRefiningMilliseconds = 100;  // for which passes are added before they are shown

}  // namespace

/// What lasts from one of a painter's tasks to the next.
class Painter::Worker {
 public:
  explicit Worker(std::shared_ptr<Engine> engine) : engine_(std::move(engine)) {}

  Frame draw(const PictureRequest& request, bool is_new, const LentMemory& lent, const std::stop_token& stop) {
    const OnStream stream(is_3d(request) ? WorkStream::Frames : WorkStream::QuickFrames);
    const Clock::time_point start = Clock::now();
    Frame frame{.plan = plan_picture(*engine_, request)};
    const FrameBudget budget = frame.plan.paged ? kCpuBudget : budget_of(*engine_);
    if (!picture_ || frame.plan.paged != plan_.paged) picture_ = std::make_unique<PacedPicture>(*engine_, budget);
    const bool interrupted = std::exchange(interrupted_, true);
    if (is_new || interrupted || frame.plan != plan_) {
      picture_->start(as_preview(request, frame.plan));
    } else if (const Detail& last = picture_->detail();
               !last.settled || (picture_->pacer().finished() && !last.failure.empty())) {
      picture_->start_again();
    }
    plan_ = frame.plan;

    const FramePacer& pacer = picture_->pacer();
    const bool refines = pacer.shown();
    for (bool enough = false; !enough && !pacer.finished();) {
      if (stop.stop_requested()) throw Cancelled();
      frame.size = picture_->plan(budget.milliseconds, stop);
      const bool completed = picture_->draw(lent ? lent() : host_target(frame, gives_depths(request)), stop);
      enough =
          completed && (!refines || !picture_->detail().settled || milliseconds_since(start) > kRefiningMilliseconds);
    }
    frame.detail = picture_->detail();
    // Memory may have run out meanwhile, and changed the plan.
    frame.finished = (pacer.finished() || !frame.detail.settled) && plan_picture(*engine_, request) == plan_;
    frame.milliseconds = pacer.pass_milliseconds();
    const auto* render = std::get_if<RenderRequest>(&request);
    if (render != nullptr && render->style.path.enabled && !frame.finished) frame.paths = picture_->samples();
    frame.difference = picture_->difference();
    interrupted_ = false;
    return frame;
  }

 private:
  static Target host_target(Frame& frame, bool with_depths) {
    frame.pixels.resize(voxel_count({frame.size, 1}));
    if (with_depths) frame.depths.resize(frame.pixels.size());
    return {.pixels = frame.pixels.data(), .depths = with_depths ? frame.depths.data() : nullptr};
  }

  std::shared_ptr<Engine> engine_;
  std::unique_ptr<PacedPicture> picture_;
  PicturePlan plan_;
  bool interrupted_ = false;  // drawing has thrown, and left the film in no known state
};

Painter::Painter(Executor& executor, std::shared_ptr<Engine> engine)
    : executor_(executor), worker_(std::make_shared<Worker>(std::move(engine))) {}

Painter::~Painter() {
  try {
    executor_.discard(std::move(worker_));
  } catch (const std::bad_alloc&) {
    return;  // then it has been freed here
  }
}

void Painter::want(const PictureRequest& request) {
  if (wanted_ && *wanted_ == request) return;
  if (refines_) task_.cancel();
  wanted_ = std::make_shared<PictureRequest>(request);
  begun_ = false;
}

bool Painter::draws_closed_layer(const PictureRequest& request) const {
  const auto is_closed = [&](const Layer& layer) {
    return std::ranges::count(scene_of(request).layers, layer.id, &Layer::id) == 0;
  };
  return task_ && !task_.done() && wanted_ && std::ranges::any_of(scene_of(*wanted_).layers, is_closed);
}

void Painter::stop() {
  task_.cancel();
  wanted_.reset();
}

void Painter::start(LentMemory lent) {
  const Clock::time_point now = Clock::now();
  const Clock::duration delay = begun_ ? begun_at_ + kDragPause - now : Clock::duration{};
  task_ =
      executor_.submit({.priority = Priority::Frame, .delay = delay},
                       [worker = worker_, request = wanted_, is_new = !begun_, lent = std::move(lent)](
                           const Progress& progress) { return worker->draw(*request, is_new, lent, progress.stop); });
  refines_ = std::exchange(begun_, true);
  replans_ = false;
  if (!refines_) begun_at_ = now;
}

std::optional<Painter::Frame> Painter::take() {
  if (!refines_) {
    latency_ = Clock::now() - begun_at_;
    begun_at_ += latency_;
  }
  finished_ = true;
  try {
    Frame frame = task_.take();
    finished_ = frame.finished;
    return frame;
  } catch (const std::exception&) {
    if (begun_) throw;
    return std::nullopt;  // it was cancelled, or failed, for a request that is no longer wanted
  }
}

}  // namespace voxloupe
