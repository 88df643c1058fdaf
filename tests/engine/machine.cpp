#include "tests/engine/machine.hpp"

#include <cstdlib>

namespace voxloupe {
namespace {

/// WSL2 has no such device files, and a container may have no nvidia-smi.
bool machine_has_gpu() {
  return std::system("ls /dev/nvidia[0-9]* >/dev/null 2>&1 || nvidia-smi -L 2>/dev/null | grep -q '^GPU '") == 0;
}

}  // namespace

const std::string& why_no_gpu_tests() {
  static const std::string reason = VOXLOUPE_WANTS_CUDA == 0 ? "needs CUDA, which VOXLOUPE_CUDA turns off in this build"
                                    : machine_has_gpu()      ? ""
                                                             : "needs a GPU, and this machine has none of NVIDIA's";
  return reason;
}

}  // namespace voxloupe
