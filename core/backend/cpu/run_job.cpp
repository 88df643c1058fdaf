#include "core/backend/cpu/run_job.hpp"

#include "core/backend/cpu/simulated_unit.hpp"
#include "core/backend/cpu/tiles.hpp"
#include "core/kernel/job.hpp"

namespace voxloupe {
namespace {

template <class Kernel>
void run_tile(const Kernel& kernel, const Box& tile) {
  for (int y = tile.begin.y; y < tile.end.y; ++y) {
    for (int x = tile.begin.x; x < tile.end.x; ++x) kernel.template run<SimulatedUnit>({x, y, tile.begin.z});
  }
}

}  // namespace

void run_job(const Job& job, const std::stop_token& stop) {
  std::visit(
      [&](const auto& kernel) { for_each_tile(kernel.extent, stop, [&](const Box& tile) { run_tile(kernel, tile); }); },
      job.kernel);
}

}  // namespace voxloupe
