#include "viewer/window/icon.hpp"

#include <GLFW/glfw3.h>
#include <png.h>

#include <vector>

#include "viewer/ui/embed.hpp"

VOXLOUPE_EMBED(voxloupe_icon, VOXLOUPE_ICON);

namespace voxloupe {

void set_icon(GLFWwindow* window) {
  png_image png{.version = PNG_IMAGE_VERSION};
  if (png_image_begin_read_from_memory(&png, voxloupe_icon, voxloupe_icon_size) == 0) return;
  png.format = PNG_FORMAT_RGBA;
  std::vector<unsigned char> pixels(PNG_IMAGE_SIZE(png));
  if (png_image_finish_read(&png, nullptr, pixels.data(), 0, nullptr) == 0) return;
  const GLFWimage image{int(png.width), int(png.height), pixels.data()};
  glfwSetWindowIcon(window, 1, &image);
}

}  // namespace voxloupe
