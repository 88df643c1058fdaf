#pragma once

#include <cstddef>
#include <vector>

namespace voxloupe {

/// Keeps the window's own thread going when other work has taken all the memory that the process may have. It belongs
/// to the UI thread, and must be made before ImGui's context.
class MemoryReserve {
 public:
  MemoryReserve();
  MemoryReserve(const MemoryReserve&) = delete;
  ~MemoryReserve();

  /// Sets memory aside again as far as there is any, and leaves a little room for the libraries' small needs.
  void refill();
  /// Gives up as much of the reserve as leaves `bytes` free, and returns whether it was enough. OpenGL's drivers need
  /// this: they cannot ask for the reserve as `new` does, and Mesa ends the process where an allocation fails.
  bool make_room(std::size_t bytes);

 private:
  bool release_piece();

  std::vector<void*> reserve_;  // never touched, so it counts against limits but takes no RAM
};

}  // namespace voxloupe
