#include "viewer/cli/input.hpp"
#include "viewer/window/window.hpp"

namespace voxloupe {
namespace {

class Doctor {
 public:
  explicit Doctor(Flags& flags) : input_(flags, Flags::Count::Optional) {}

  void run() const {
    const ChosenBackend chosen = choose_backend(input_.backend);
    const bool cuda = chosen.backend->kind() == BackendChoice::Cuda;
    fmt::print("voxloupe  {}, built {} CUDA\n", VOXLOUPE_VERSION, VOXLOUPE_HAS_CUDA != 0 ? "with" : "without");
    fmt::print("GPU       {}\n", cuda ? chosen.backend->device() : "not used: " + chosen.why_not_cuda);
    fmt::print("Back end  {}\n", cuda ? "CUDA" : chosen.backend->device());
    const DisplayReport display = probe_display(chosen);
    fmt::print("OpenGL    {}\nFrames    {}\nWhy       {}\n", display.opengl, display.path, display.reason);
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
