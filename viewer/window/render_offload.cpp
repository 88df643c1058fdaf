#include "viewer/window/render_offload.hpp"

#include <glad/gl.h>
#include <unistd.h>

#include <cstdlib>
#include <string_view>
#include <vector>

namespace voxloupe {

bool suits_render_offload() {
  for (const char* choice : {"__NV_PRIME_RENDER_OFFLOAD", "__GLX_VENDOR_LIBRARY_NAME", "DRI_PRIME"}) {
    if (std::getenv(choice) != nullptr) return false;
  }
  const auto names = [](GLenum text, std::string_view word) {
    return std::string_view(reinterpret_cast<const char*>(glGetString(text))).find(word) != std::string_view::npos;
  };
  // Software draws on remote and virtual displays, which no GPU of this machine is connected to.
  return !names(GL_VENDOR, "NVIDIA") && !names(GL_RENDERER, "llvmpipe") && access("/dev/nvidiactl", F_OK) == 0;
}

// The environment is exchanged whole, since setenv may free the list that CUDA is reading as it starts.
void set_render_offload(bool wanted) {
  static char** const given = environ;
  static auto* const extended = [] {
    auto* entries = new std::vector<const char*>{"__NV_PRIME_RENDER_OFFLOAD=1", "__GLX_VENDOR_LIBRARY_NAME=nvidia"};
    for (char** entry = given; *entry != nullptr; ++entry) entries->push_back(*entry);
    entries->push_back(nullptr);
    return entries;
  }();
  environ = wanted ? const_cast<char**>(extended->data()) : given;
}

}  // namespace voxloupe
