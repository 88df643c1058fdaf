#include "core/backend/backend.hpp"
#include "core/backend/cpu/cpu_backend.hpp"
#include "core/backend/cuda/cuda_backend.hpp"

namespace voxloupe {

#if !VOXLOUPE_HAS_CUDA
std::vector<Gpu> list_gpus() { return {}; }

std::shared_ptr<Backend> make_cuda_backend(const BackendOptions& /*options*/) {
  fail("this build has no CUDA; install the CUDA toolkit, 12 or later, and build again");
}
#endif

ChosenBackend choose_backend(const BackendOptions& options) {
  if (options.choice == BackendChoice::Cpu) return {make_cpu_backend(options.host_memory), "--backend cpu was given"};
  try {
    return {make_cuda_backend(options), ""};
  } catch (const Error& error) {
    if (options.gpu) fail("--gpu {} cannot be used: {}", *options.gpu, error.what());
    if (options.choice == BackendChoice::Cuda) fail("--backend cuda cannot be used: {}", error.what());
    return {make_cpu_backend(options.host_memory), error.what()};
  }
}

}  // namespace voxloupe
