#include "viewer/window/pane_picture.hpp"

#include "core/support/failure.hpp"
#include "viewer/pictures/passes.hpp"

namespace voxloupe {

PanePicture::~PanePicture() {
  painter_.stop();
  if (buffer_ && painter_.is_drawing()) executor_.wait_until([&] { return painter_.is_done(); });
}

void PanePicture::advance() {
  if (painter_.is_done()) show_frame();
  if (painter_.is_due()) start_frame();
}

void PanePicture::show_frame() {
  if (buffer_) buffer_->unmap();
  try {
    std::optional<Painter::Frame> frame = painter_.take();
    if (!frame) return;
    const std::vector<std::uint32_t> pixels = std::move(frame->pixels);
    const std::vector<float> depths = std::move(frame->depths);
    if (frame->size.x > 0 && buffer_) texture_->upload(frame->size, *buffer_);
    if (frame->size.x > 0 && !buffer_) texture_->upload(frame->size, pixels, depths);
    frame_count_ += int(frame->size.x > 0);
    frame_ = std::move(*frame);
    failure_.clear();
  } catch (const std::exception& error) {
    frame_ = {};
    failure_ = sentence_of(error);
  }
}

void PanePicture::start_frame() {
  if (gpu_ == nullptr) return painter_.start();
  const std::size_t pixels = voxel_count({picture_size(painter_.request()), 1});
  const bool depths = gives_depths(painter_.request());
  // Registering takes milliseconds, so the buffer has room for a pane that is being dragged larger.
  if (!buffer_ || buffer_->pixels() < pixels || buffer_->has_depths() != depths) {
    buffer_.reset();
    buffer_ = std::make_unique<PixelBuffer>(*gpu_, pixels + pixels / 2, depths);
  }
  buffer_->map();
  painter_.start([&buffer = *buffer_] { return buffer.target(); });
}

}  // namespace voxloupe
