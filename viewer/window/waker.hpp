#pragma once

#include <GLFW/glfw3.h>

#include <memory>
#include <mutex>

namespace voxloupe {

/// Wakes the window's thread from any other. Those outlive GLFW at both ends, and then it does nothing.
class Waker {
 public:
  /// GLFW must be there for as long as this is.
  class Scope {
   public:
    explicit Scope(std::shared_ptr<Waker> waker) : waker_(std::move(waker)) { waker_->enable(true); }
    Scope(const Scope&) = delete;
    ~Scope() { waker_->enable(false); }

   private:
    std::shared_ptr<Waker> waker_;
  };

  void wake() {
    const std::scoped_lock lock(mutex_);
    if (enabled_) glfwPostEmptyEvent();
  }

 private:
  void enable(bool enabled) {
    const std::scoped_lock lock(mutex_);
    enabled_ = enabled;
  }

  std::mutex mutex_;
  bool enabled_ = false;
};

}  // namespace voxloupe
