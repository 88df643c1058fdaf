#include "core/engine/buffer_summary.hpp"

#include <array>

#include "core/engine/frame_resources.hpp"
#include "core/kernel/job.hpp"

namespace voxloupe {

Summary summarize_buffer(Backend& backend, const std::byte* scalars, std::size_t count, ScalarType type) {
  // Enough threads to fill a GPU, and then few enough parts to copy in an instant.
  constexpr std::size_t kMostThreads = 1 << 17;
  std::array<Summary, 1024> parts;
  const std::size_t threads = std::min(count, kMostThreads);
  const Buffer scratch = backend.allocate((threads + parts.size()) * sizeof(Summary));
  auto* first = contents<Summary>(scratch);
  backend.run({SummaryJob{{threads, 1, 1}, count, scalars, type, nullptr, first}});
  backend.run({SummaryJob{{parts.size(), 1, 1}, threads, nullptr, type, first, first + threads}});
  backend.copy(parts.data(), first + threads, sizeof parts);

  Summary summary;
  for (const Summary& part : parts) summary.merge(part);
  return summary;
}

}  // namespace voxloupe
