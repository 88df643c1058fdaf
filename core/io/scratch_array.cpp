#include "core/io/scratch_array.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>

#include "core/io/reorder.hpp"

namespace voxloupe::io {

std::shared_ptr<ScratchArray> ScratchArray::take_if_wanted(Reading& reading, const StoredArray& array) {
  if (reading.options.scratch_folder.empty() || !can_read_on_demand(array)) return nullptr;
  auto scratch = std::make_shared<ScratchArray>(reading.options.scratch_folder);
  reading.volume().source = on_demand_source(
      array, [scratch](std::uint64_t offset, std::span<std::byte> out) { scratch->read(offset, out); });
  return scratch;
}

// Not every file system has O_TMPFILE.
ScratchArray::ScratchArray(const Path& folder) : folder_(folder) {
  std::string name = folder / ".voxloupe-XXXXXX";
  file_ = Descriptor(mkostemp(name.data(), O_CLOEXEC));
  if (file_.get() < 0) fail("it cannot be unpacked in {}: {}", folder_.string(), system_cause());
  unlink(name.c_str());
}

void ScratchArray::write(std::uint64_t offset, std::span<const std::byte> bytes) const {
  while (!bytes.empty()) {
    const ssize_t count = pwrite(file_.get(), bytes.data(), bytes.size(), off_t(offset));
    if (count < 0 && errno == EINTR) continue;
    if (count < 0) fail("it cannot be unpacked in {}: {}", folder_.string(), system_cause());
    offset += count;
    bytes = bytes.subspan(count);
  }
}

void ScratchArray::read(std::uint64_t offset, std::span<std::byte> out) const {
  naming(folder_, [&] { read_exactly(file_, offset, out, UINT64_MAX); });
}

}  // namespace voxloupe::io
