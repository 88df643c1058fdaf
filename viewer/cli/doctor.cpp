#include "viewer/cli/input.hpp"
#include "viewer/window/window.hpp"

namespace voxloupe {
namespace {

class Doctor {
 public:
  explicit Doctor(Flags& flags) : input_(flags, Flags::Count::Optional) {}

  void run() const {
    const MachineReport report = probe_machine(input_.backend);
    const ChosenBackend& chosen = report.chosen;
    const bool cuda = chosen.backend->gpu() != nullptr;
    fmt::print("voxloupe  {}, built {} CUDA\n", VOXLOUPE_VERSION, VOXLOUPE_HAS_CUDA != 0 ? "with" : "without");
    fmt::print("GPU       {}\n", cuda ? chosen.backend->device() : "not used: " + chosen.why_not_cuda);
    for (const Gpu& gpu : cuda ? list_gpus() : std::vector<Gpu>()) {
      fmt::print("--gpu {:<4}{}{}{}\n", gpu.number, gpu.name,
                 gpu.number == chosen.backend->gpu()->number ? ", in use" : "",
                 gpu.uuid == report.window_gpu ? ", draws the window" : "");
    }
    fmt::print("Back end  {}\n", cuda ? "CUDA" : chosen.backend->device());
    fmt::print("OpenGL    {}\nFrames    {}\nWhy       {}\n", report.opengl, report.path, report.reason);
  }

 private:
  Input input_;
};

}  // namespace

Command doctor_command() {
  return {"doctor", "Tells the GPU, the OpenGL device, the path that frames take, and why", "voxloupe doctor",
          declare<Doctor>};
}

}  // namespace voxloupe
