// Pushes what the tests look for, and prints how each call went.
//   live_producer host | wrong | device | steps | loop NAME SIZE

#include <sys/mman.h>

#include <algorithm>
#include <thread>

#include "tests/live/cases.hpp"

namespace live = voxloupe::live;

live::Result show_without_cuda(const char* name, const float* voxels) { return live::show(name, voxels, {kX, kY, kZ}); }

namespace {

template <class T>
void push_counted(const char* name) {
  say(name, live::show(name, counted<T>().data(), {kX, kY, kZ}));
}

void push_host_cases() {
  live::Options options;
  options.row_pitch = 44 * sizeof(float);
  options.slice_pitch = 300 * sizeof(float);
  options.spacing = {0.5, 1, 3};
  say("pitched", live::show("pitched", counted<float>(1, 44, 300).data(), {kX, kY, kZ}, options));
  struct Vector {
    float x, y, z;
  };
  say("f32x3", live::show("f32x3", reinterpret_cast<const Vector*>(counted<float>(3).data()), {kX, kY, kZ}));
  say("u16x2", live::show("u16x2", counted<std::uint16_t>(2).data(), live::Type::U16, 2, {kX, kY, std::size_t{kZ}}));
  std::array threads{std::thread(push_counted<std::uint8_t>, "u8"), std::thread(push_counted<std::int16_t>, "i16"),
                     std::thread(push_counted<std::int64_t>, "i64"), std::thread(push_counted<double>, "f64")};
  for (std::thread& thread : threads) thread.join();
}

void push_wrong_cases() {
  const std::vector<float> voxels = counted<float>();
  live::Options narrow, flat;
  narrow.row_pitch = kX;
  flat.spacing = {1, 0, 1};
  const void* unreadable = mmap(nullptr, 1 << 16, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  say("null", show_without_cuda("a", nullptr));
  say("unreadable", show_without_cuda("a", static_cast<const float*>(unreadable)));
  say("negative", live::show("a", voxels.data(), {kX, -1, kZ}));
  say("huge", live::show("a", voxels.data(), {1 << 30, 1 << 30, 1 << 30}));
  say("narrow", live::show("a", voxels.data(), {kX, kY, kZ}, narrow));
  say("flat", live::show("a", voxels.data(), {kX, kY, kZ}, flat));
  say("nameless", show_without_cuda("", voxels.data()));
  say("good", show_without_cuda("good", voxels.data()));
}

/// Step i holds i in every voxel. It goes on until the viewer has gone, and can be paused.
void push_steps() {
  live::Options options;
  options.pausable = true;
  for (options.step = 1000;; *options.step += 5) {
    const std::vector<float> voxels(64, float(*options.step));
    const live::Result result = live::show("phi", voxels.data(), {4, 4, 4}, options);
    if (!result) return say("phi", result);
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
  }
}

/// Push i holds i in every voxel. A line is printed whenever the outcome changes.
[[noreturn]] void push_for_ever(const char* name, int size) {
  std::vector<float> voxels(std::size_t(size) * size * size);
  std::string last = "nothing yet";
  for (int i = 1;; ++i) {
    std::fill(voxels.begin(), voxels.end(), float(i));
    const live::Result result = live::show(name, voxels.data(), {size, size, size});
    if (result.reason != last) say(name, result);
    last = result.reason;
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
}

}  // namespace

int main(int argc, char** argv) {
  const std::string task = argc > 1 ? argv[1] : "";
  if (task == "loop" && argc == 4) push_for_ever(argv[2], std::atoi(argv[3]));
  if (task == "host") push_host_cases();
  if (task == "steps") push_steps();
  if (task == "wrong") push_wrong_cases();
#if VOXLOUPE_HAS_CUDA
  if (task == "device") push_device_cases();
#endif
}
