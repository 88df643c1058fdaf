#include "viewer/window/frame_path.hpp"

#include "viewer/window/pixel_buffer.hpp"

namespace voxloupe {

ChosenPath choose_path(const Backend& backend, const std::string& why_not_cuda) {
  if (backend.gpu() == nullptr) return {FramePath::Cpu, why_not_cuda};
  try {
    PixelBuffer buffer(*backend.gpu(), 1024, false);
    buffer.map();
    buffer.unmap();
    return {FramePath::Mapped, "CUDA and OpenGL share the pixel buffer, so frames never leave the GPU"};
  } catch (const InteropError& error) {
    return {FramePath::Host, error.what()};
  }
}

}  // namespace voxloupe
