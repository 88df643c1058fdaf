#include "viewer/window/display_watch.hpp"

#include <cstdio>
#include <cstdlib>

#include "core/io/write/output_file.hpp"

namespace voxloupe {
namespace {

/// Xlib calls exit when its connection breaks, which would destroy what the other threads are using. The first thing
/// that exit does is to destroy the calling thread's own objects.
struct ExitHook {
  bool armed = false;

  ~ExitHook() {
    if (!armed) return;
    io::abandon_writes();
    std::fputs("voxloupe: the connection to the display was lost\n", stderr);
    std::_Exit(1);
  }
};

ExitHook& exit_hook() {
  thread_local ExitHook hook;
  return hook;
}

}  // namespace

DisplayWatch::DisplayWatch() { exit_hook().armed = true; }
DisplayWatch::~DisplayWatch() { exit_hook().armed = false; }

}  // namespace voxloupe
