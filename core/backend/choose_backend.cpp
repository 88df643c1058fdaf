#include "core/backend/backend.hpp"
#include "core/backend/cpu/cpu_backend.hpp"
#include "core/backend/cuda/cuda_backend.hpp"

namespace voxloupe {
namespace {

std::shared_ptr<Backend> start_cuda([[maybe_unused]] const BackendOptions& options) {
#if VOXLOUPE_HAS_CUDA
  return make_cuda_backend(options.gpu_memory);
#else
  fail("this build has no CUDA; install the CUDA toolkit, 12 or later, and build again");
#endif
}

}  // namespace

ChosenBackend choose_backend(const BackendOptions& options) {
  if (options.choice == BackendChoice::Cpu) return {make_cpu_backend(options.host_memory), "--backend cpu was given"};
  try {
    return {start_cuda(options), ""};
  } catch (const Error& error) {
    if (options.choice == BackendChoice::Cuda) fail("--backend cuda cannot be used: {}", error.what());
    return {make_cpu_backend(options.host_memory), error.what()};
  }
}

}  // namespace voxloupe
