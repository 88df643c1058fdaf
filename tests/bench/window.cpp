// How quickly the window answers, beside the time that it takes to create the contexts that it needs.
// usage: bench_window VOXLOUPE FILE

#include <glad/gl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <fstream>
#include <thread>

#include "core/io/load.hpp"
#include "core/scene/first_layers.hpp"
#include "core/volume/memory_source.hpp"
#include "viewer/window/frame_path.hpp"
#include "viewer/window/glfw_window.hpp"
#include "viewer/window/pane_picture.hpp"

namespace voxloupe {
namespace {

const glm::ivec2 kFullHd(1920, 1080);

/// `measure(i)` returns milliseconds. The first turn warms up.
template <class Measure>
void report(std::string_view name, int turns, Measure measure) {
  measure(0);
  std::vector<double> times;
  for (int turn = 1; turn <= turns; ++turn) times.push_back(measure(turn));
  std::ranges::sort(times);
  fmt::print("{:52}{:9.2f} ms (median of {}; at most {:.2f})\n", name, times[turns / 2], turns, times.back());
}

double start_to_first_picture(char* program, char* file) {
  const std::string probe = std::filesystem::temp_directory_path() / fmt::format("voxloupe-bench-{}.json", getpid());
  setenv("VOXLOUPE_PROBE", probe.c_str(), 1);
  const std::array<char*, 3> arguments{program, file, nullptr};
  const auto start = Clock::now();
  pid_t child = 0;
  if (posix_spawn(&child, program, nullptr, nullptr, arguments.data(), environ) != 0)
    fail("{} cannot be started", program);
  for (std::string state; state.find("\"drawn\":true") == std::string::npos;) {
    if (waitpid(child, nullptr, WNOHANG) != 0 || milliseconds_since(start) > 60e3) fail("the window drew nothing");
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
    std::getline(std::ifstream(probe), state);
  }
  const double elapsed = milliseconds_since(start);
  kill(child, SIGKILL);
  waitpid(child, nullptr, 0);
  std::filesystem::remove(probe);
  return elapsed;
}

/// From a changed view until its first frame is in the OpenGL texture.
double time_to_texture(Executor& executor, PanePicture& picture, const PictureRequest& request) {
  const auto start = Clock::now();
  Painter& painter = picture.painter();
  painter.want(request);
  for (picture.advance(); painter.is_behind(); picture.advance()) {
    executor.wait_until([&] { return painter.is_done(); });
  }
  glFinish();
  return milliseconds_since(start);
}

/// A drag keeps to its budget by drawing fewer pixels, so a time means little without this.
void report_frame_size(const ScreenTexture& texture) {
  fmt::print("  the last frame had {} x {} pixels\n", texture.size().x, texture.size().y);
}

void run(char* program, char* file) {
  report("start to first picture", 5, [&](int) { return start_to_first_picture(program, file); });

  auto start = Clock::now();
  const ChosenBackend chosen = choose_backend({});
  const double backend_ms = milliseconds_since(start);
  start = Clock::now();
  const GlfwWindow window(BackendChoice::Auto);
  fmt::print("creating the contexts: {:.0f} ms for {}, {:.0f} ms for OpenGL\n", backend_ms, chosen.backend->device(),
             milliseconds_since(start));

  const auto engine = std::make_shared<Engine>(chosen.backend);
  LoadedVolume loaded = load_volume(file);
  const Volume volume = in_memory(loaded.volume);
  const Scene scene{{first_layers(volume, 0, complete_statistics(loaded), false).front().first}};
  Executor executor;
  for (const bool mapped : {true, false}) {
    if (mapped && choose_path(*chosen.backend, "").path != FramePath::Mapped) continue;
    const std::string path = mapped ? "mapped buffer" : "host memory";
    PanePicture slice_pane(executor, engine, mapped);
    SliceRequest slice{scene, fitted_plane(volume, Space::Texel, 2, kFullHd), {}, kFullHd};
    report("1080p oblique slice to the texture, " + path, 101, [&](int turn) {
      slice.plane.x_delta.z = slice.plane.y_delta.z = (0.3 + 0.001 * turn) * slice.plane.x_delta.x;
      return time_to_texture(executor, slice_pane, slice);
    });
    report_frame_size(*slice_pane.texture());
    PanePicture volume_pane(executor, engine, mapped);
    report("1080p orbit to the texture, " + path, 101, [&](int turn) {
      const RenderRequest orbit{
          scene, {.azimuth = 3.0 * turn, .distance = 1.5}, {.show_plane = true}, slice.plane, kFullHd};
      return time_to_texture(executor, volume_pane, orbit);
    });
    report_frame_size(*volume_pane.texture());
  }
}

}  // namespace
}  // namespace voxloupe

int main(int argc, char** argv) {
  try {
    if (argc != 3) voxloupe::fail("usage: bench_window VOXLOUPE FILE");
    voxloupe::run(argv[1], argv[2]);
    return 0;
  } catch (const std::exception& error) {
    fmt::print(stderr, "{}\n", error.what());
    return 1;
  }
}
