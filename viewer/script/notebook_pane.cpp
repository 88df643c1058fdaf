#include "viewer/script/notebook_pane.hpp"

#include "core/support/failure.hpp"
#include "viewer/state/camera_edits.hpp"
#include "viewer/state/plane_edits.hpp"

namespace voxloupe::script {

View NotebookPane::framed() const {
  View view = controller_.view();
  (in_3d ? resize_volume : resize_slice)(view, size);
  return view;
}

void NotebookPane::edit(const std::function<void(View&)>& change) {
  View& own = controller_.workspace().view;
  View view = framed();
  const View before = view;
  change(view);
  if (view == before) return;
  in_3d ? resize_volume(view, own.volume_size) : resize_slice(view, own.slice_size);
  own = std::move(view);
}

NotebookPane::Frame NotebookPane::take_frame() {
  Frame frame{.view = drawn_};
  try {
    frame.picture = painter_->take().value_or(Painter::Frame{});
    if (frame.picture.size.x == 0) return frame;
    plan_ = frame.picture.plan;
    detail_ = frame.picture.detail;
    frame.caption = detail_.failure.empty() ? loader_.caption(plan_, detail_) : detail_.failure;
  } catch (const Cancelled&) {
    return frame;
  } catch (const std::exception& error) {
    frame.caption = sentence_of(error);
  }
  return frame;
}

std::optional<NotebookPane::Frame> NotebookPane::advance() {
  const std::shared_ptr<Engine> engine = controller_.engine()->started();
  if (!engine) return std::nullopt;
  const View view = framed();
  if (std::exchange(engine_, engine) != engine) painter_.reset();

  if (view.empty() || (!in_3d && !has_plane(view))) {
    const bool is_news = !painter_ || !drawn_.empty();
    if (is_news) painter_.emplace(controller_.executor(), engine);
    drawn_ = {};
    const char* why = view.empty() ? "The viewer has no layer." : "x_delta and y_delta span no plane.";
    return is_news ? std::optional(Frame{.view = view, .caption = why}) : std::nullopt;
  }

  const PictureRequest request = in_3d ? PictureRequest(render_request(view, size))
                                       : PictureRequest(slice_request(view, view.scene.sampler, size, scale));
  // The request leaves out the background and the plane's outline, which are added to each frame.
  const bool looks_stale = painter_ && !drawn_.empty() && painter_->request() == request &&
                           (drawn_.plane != view.plane || drawn_.scene.background != view.scene.background);
  if (!painter_ || painter_->draws_closed_layer(request)) painter_.emplace(controller_.executor(), engine);
  if (looks_stale && !painter_->is_drawing()) painter_->stop();
  painter_->want(request);

  if (painter_->is_done()) {
    if (Frame frame = take_frame(); frame.picture.size.x > 0 || !frame.caption.empty()) return frame;
  }
  if (loader_.update(engine, {{request, plan_, detail_}})) painter_->replan();
  if (painter_->is_due()) {
    drawn_ = view;
    painter_->start();
  }
  return std::nullopt;
}

bool NotebookPane::is_finished() const {
  return painter_ && painter_->is_finished() && !loader_.is_coming(plan_, detail_);
}

}  // namespace voxloupe::script
