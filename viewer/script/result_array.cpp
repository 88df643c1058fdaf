#include "viewer/script/result_array.hpp"

#include <fcntl.h>
#include <sys/mman.h>

#include "core/support/host_memory.hpp"

namespace voxloupe::script {
namespace {

constexpr std::size_t kLeastResultBytes = 4096;
constexpr std::size_t kMostKeptBytes = 64 << 20;  // holds a picture of 4K

}  // namespace

std::byte* ResultArray::allocate(ScalarType type, std::vector<std::size_t> shape) {
  auto wanted = double(size_of(type));
  for (const std::size_t size : shape) wanted *= double(size);
  if (!memory_ || wanted > double(capacity_)) {
    // The script makes a copy of its own.
    if (2 * wanted > double(available_memory())) fail("there is not enough memory for {:.3g} GB", wanted / 1e9);
    const std::size_t bytes = std::max(std::size_t(wanted), kLeastResultBytes);
    io::Descriptor file(memfd_create("voxloupe-result", MFD_CLOEXEC));
    void* memory = fallocate(file.get(), 0, 0, off_t(bytes)) == 0
                       ? mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_POPULATE, file.get(), 0)
                       : MAP_FAILED;
    if (memory == MAP_FAILED) fail("there is no shared memory for the result: {}", io::system_cause());
    memory_ = {static_cast<std::byte*>(memory), [bytes](std::byte* mapped) { munmap(mapped, bytes); }};
    capacity_ = bytes;
    unsent_ = std::move(file);
  }
  description_ = {{"type", name_of(type)}, {"shape", std::move(shape)}, {"kept", capacity_ <= kMostKeptBytes}};
  return memory_.get();
}

std::span<std::uint32_t> ResultArray::allocate_picture(glm::ivec2 size) {
  std::byte* bytes = allocate(ScalarType::U8, {std::size_t(size.y), std::size_t(size.x), 4});
  return {reinterpret_cast<std::uint32_t*>(bytes), voxel_count({size, 1})};
}

void ResultArray::set(std::vector<std::size_t> shape, std::span<const float> values) {
  std::ranges::copy(std::as_bytes(values), allocate(ScalarType::F32, std::move(shape)));
}

void ResultArray::send_with(int socket, Json reply) {
  Json description = std::exchange(description_, {});
  const bool has_array = !description.is_null() && !reply.contains("error");
  if (has_array) reply["array"] = std::move(description);
  const io::Descriptor file = has_array ? std::exchange(unsent_, io::Descriptor()) : io::Descriptor();
  if (capacity_ > kMostKeptBytes) *this = {};
  send_message(socket, reply, file.get());
}

}  // namespace voxloupe::script
