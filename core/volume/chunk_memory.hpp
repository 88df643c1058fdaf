#pragma once

#include <cstddef>
#include <memory>

namespace voxloupe {

/// Faulting a large chunk in takes a good part of the time of decoding it, and by small pages about as long. So it gets
/// huge pages, and those of the chunks that were dropped last are used again. Of those, at most `most_kept` bytes are
/// kept.
std::shared_ptr<std::byte[]> chunk_memory(std::size_t bytes, std::size_t most_kept);

}  // namespace voxloupe
