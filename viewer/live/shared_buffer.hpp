#pragma once

#include <array>

#include "core/backend/backend.hpp"
#include "core/io/bytes/file.hpp"

namespace voxloupe {

/// Memory of the viewer's that a program copies its voxels into. It outlasts the program, and cannot be made to shrink.
class SharedBuffer {
 public:
  enum class Place { Host, Gpu };

  /// On a GPU, or with null on the host. Throws Error where the memory cannot be had, or cannot be shared.
  SharedBuffer(const Gpu* gpu, std::size_t least_bytes);

  Place place() const { return gpu_ < 0 ? Place::Host : Place::Gpu; }
  std::size_t bytes() const { return bytes_; }
  const std::byte* data() const { return data_.get(); }
  /// The file of host memory; otherwise -1.
  int descriptor() const { return file_.get(); }
  /// The cudaIpcMemHandle_t of the GPU's.
  const std::array<char, 64>& handle() const { return handle_; }
  /// It does not wait for frames.
  void copy_to_host(std::byte* to, std::size_t bytes) const;

  /// What is allocated for so many bytes.
  static std::size_t rounded(std::size_t bytes);

 private:
  void allocate_on_gpu();

  int gpu_;  // -1 for the host
  std::size_t bytes_;
  io::Descriptor file_;
  Buffer data_;
  std::array<char, 64> handle_{};
};

/// Whether the back end draws on the GPU with this UUID.
inline bool draws_on(const Backend& backend, const GpuUuid& uuid) {
  return backend.gpu() != nullptr && backend.gpu()->uuid == uuid;
}

}  // namespace voxloupe
