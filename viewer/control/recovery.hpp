#pragma once

#include "viewer/control/controller.hpp"

namespace voxloupe {

/// Keeps a copy of a view that has been edited in the state folder, and removes it when the program ends well. A copy
/// whose program has gone is offered to the next. It belongs to the controller's thread.
class Recovery {
 public:
  explicit Recovery(Controller& controller);
  Recovery(const Recovery&) = delete;
  ~Recovery();

  /// Call it after each update of the controller.
  void update();

  /// The name of the first file of a view that was left behind; empty where none is offered.
  std::string offer() const { return left_ && !restoring_ ? left_name_ : ""; }
  /// Opens that view. The offer stays if that fails.
  void restore();
  void discard();

 private:
  /// A copy's place. It is locked, which tells other programs that it is not left behind.
  struct Slot;

  void find_offer();
  void adopt();
  void stop_writing();
  void write_copy();

  Controller& controller_;
  std::shared_ptr<Slot> own_;
  std::shared_ptr<Slot> left_;
  std::string left_name_;
  bool restoring_ = false;
  bool has_copy_ = false;
  std::pair<int, std::uint64_t> copied_;  // which view, after how many changes
  Task<bool> writing_;
};

}  // namespace voxloupe
