#pragma once

#include <vector>

namespace voxloupe {

/// Keeps the window's own thread going when other work has taken all the memory that the process may have, and ends
/// the process cleanly when the display goes. It belongs to the UI thread, and must be made before ImGui's context.
class MemoryReserve {
 public:
  MemoryReserve();
  MemoryReserve(const MemoryReserve&) = delete;
  ~MemoryReserve();

  /// Sets memory aside again as far as there is any, and leaves room for a frame. OpenGL's drivers need that room,
  /// since they cannot ask for the reserve as `new` does.
  void begin_frame();

 private:
  bool release_piece();

  std::vector<void*> reserve_;  // never touched, so it counts against limits but takes no RAM
};

}  // namespace voxloupe
