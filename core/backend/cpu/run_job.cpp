#include "core/backend/cpu/run_job.hpp"

#include "core/backend/cpu/macrocell_rows.hpp"
#include "core/backend/cpu/simulated_unit.hpp"
#include "core/backend/cpu/tiles.hpp"
#include "core/backend/cpu/vector/vector_jobs.hpp"
#include "core/kernel/job.hpp"
#include "core/kernel/march/plain_march.hpp"

namespace voxloupe {
namespace {

template <class Kernel>
void run_each(const Kernel& kernel, const Box& tile) {
  for (int y = tile.begin.y; y < tile.end.y; ++y) {
    for (int x = tile.begin.x; x < tile.end.x; ++x) kernel.template run<SimulatedUnit>({x, y, tile.begin.z});
  }
}

template <class Kernel>
void run_tile(const Kernel& kernel, const Box& tile) {
  run_each(kernel, tile);
}

template <std::derived_from<MarchBand> Band>
void run_tile(const Band& job, const Box& tile) {
  if (!job.plain) return march_packets(job, tile);
  for (int y = tile.begin.y; y < tile.end.y; ++y) {
    for (int x = tile.begin.x; x < tile.end.x; ++x) {
      one_lane::draw<one_lane::PlainTracer<Band, SimulatedUnit>>(job, {float(x), float(y), true});
    }
  }
}

void run_tile(const PathJob& job, const Box& tile) { march_packets(job, tile); }

void run_tile(const ProbeJob& job, const Box& tile) { march_packets(job, tile); }

void run_tile(const ScalarSliceJob& job, const Box& tile) {
  if (!slice_rows(job, tile)) run_each(job, tile);
}

void run_tile(const MacrocellRangeJob& job, const Box& tile) { range_rows(job, tile); }

void run_tile(const DistanceJob& job, const Box& tile) { distance_rows(job, tile); }

}  // namespace

void run_job(const Job& job, const std::stop_token& stop) {
  std::visit(
      [&](const auto& kernel) { for_each_tile(kernel.extent, stop, [&](const Box& tile) { run_tile(kernel, tile); }); },
      job.kernel);
}

}  // namespace voxloupe
