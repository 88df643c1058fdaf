#include "viewer/window/frame_path.hpp"

#include "viewer/window/glfw_window.hpp"
#include "viewer/window/pixel_buffer.hpp"
#include "viewer/window/window.hpp"

namespace voxloupe {

ChosenPath choose_path(const Backend& backend, const std::string& why_not_cuda) {
  if (backend.kind() != BackendChoice::Cuda) return {FramePath::Cpu, why_not_cuda};
  try {
    PixelBuffer buffer(1024, false);
    buffer.map();
    buffer.unmap();
    return {FramePath::Mapped, "CUDA and OpenGL share the pixel buffer, so frames never leave the GPU"};
  } catch (const InteropError& error) {
    return {FramePath::Host, error.what()};
  }
}

DisplayReport probe_display(const ChosenBackend& backend) {
  try {
    const GlfwWindow window;
    const ChosenPath chosen = choose_path(*backend.backend, backend.why_not_cuda);
    return {window.opengl(), std::string(name_of(chosen.path)), chosen.reason};
  } catch (const Error& error) {
    return {error.what(), "none", "there is no window to show frames in; the other commands need none"};
  }
}

}  // namespace voxloupe
