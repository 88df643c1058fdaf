#include "viewer/window/memory_reserve.hpp"

#include <imgui.h>
#include <malloc.h>
#include <sys/mman.h>

#include <new>

namespace voxloupe {
namespace {

constexpr std::size_t kReservePieces = 32;
constexpr std::size_t kReservePieceBytes = 2 << 20;  // also the room that is left: too little for large work to take

thread_local MemoryReserve* own_reserve = nullptr;  // the handlers below take no argument

void* map_piece(std::size_t bytes = kReservePieceBytes) {
  void* piece = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  return piece == MAP_FAILED ? nullptr : piece;
}

}  // namespace

MemoryReserve::MemoryReserve() {
  // Left to itself this rises to the size of a picture, and then each thread's arena keeps its largest one for good.
  mallopt(M_MMAP_THRESHOLD, 1 << 20);
  reserve_.reserve(kReservePieces);
  own_reserve = this;
  std::set_new_handler([] {
    if (own_reserve == nullptr || !own_reserve->release_piece()) throw std::bad_alloc();
  });
  // ImGui does not check what malloc returns.
  ImGui::SetAllocatorFunctions([](std::size_t bytes, void*) { return operator new(bytes); },
                               [](void* memory, void*) { operator delete(memory); });
}

MemoryReserve::~MemoryReserve() {
  own_reserve = nullptr;
  while (release_piece()) continue;
}

void MemoryReserve::refill() {
  while (reserve_.size() < kReservePieces) {
    void* piece = map_piece();
    if (piece == nullptr) break;
    reserve_.push_back(piece);
  }
  make_room(kReservePieceBytes);
}

bool MemoryReserve::make_room(std::size_t bytes) {
  void* room = nullptr;
  while ((room = map_piece(bytes)) == nullptr && release_piece()) continue;
  return room != nullptr && munmap(room, bytes) == 0;
}

bool MemoryReserve::release_piece() {
  if (reserve_.empty()) return false;
  munmap(reserve_.back(), kReservePieceBytes);
  reserve_.pop_back();
  return true;
}

}  // namespace voxloupe
