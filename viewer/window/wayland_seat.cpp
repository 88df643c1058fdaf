#include "viewer/window/wayland_seat.hpp"

#include <dlfcn.h>

#include <cstdint>
#include <cstdlib>
#include <string_view>

namespace voxloupe {

// The library is loaded as GLFW loads it, since a system with only X11 lacks it.
bool wayland_lacks_seat() {
  if (std::getenv("WAYLAND_SOCKET") != nullptr) return false;  // that is good for one connection
  void* library = dlopen("libwayland-client.so.0", RTLD_LAZY);
  if (library == nullptr) return false;
  const auto call = [&]<class... Arguments>(const char* name, Arguments... arguments) {
    return reinterpret_cast<void* (*)(Arguments...)>(dlsym(library, name))(arguments...);
  };
  void* display = call("wl_display_connect", nullptr);
  if (display == nullptr) return false;

  constexpr std::uint32_t kGetRegistry = 1;
  const auto request =
      reinterpret_cast<void* (*)(void*, std::uint32_t, void*, ...)>(dlsym(library, "wl_proxy_marshal_constructor"));
  void* registry = request(display, kGetRegistry, dlsym(library, "wl_registry_interface"), nullptr);
  struct Listener {
    void (*added)(bool* found, void* registry, std::uint32_t id, const char* kind, std::uint32_t version);
    void (*removed)(bool* found, void* registry, std::uint32_t id);
  };
  const Listener listener{
      [](bool* found, auto, auto, const char* kind, auto) { *found |= std::string_view(kind) == "wl_seat"; },
      [](auto, auto, auto) {}};
  bool found = false;
  call("wl_proxy_add_listener", registry, &listener, &found);
  call("wl_display_roundtrip", display);
  call("wl_proxy_destroy", registry);
  call("wl_display_disconnect", display);
  return !found;
}

}  // namespace voxloupe
