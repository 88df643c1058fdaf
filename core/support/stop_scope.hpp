#pragma once

#include <stop_token>
#include <utility>

namespace voxloupe {

/// While it lives, this thread's reads of voxels stop waiting for a server once `stop` is requested, and throw
/// Cancelled. Each task of an Executor has one, and so has each call of in_parallel.
class StopScope {
 public:
  explicit StopScope(std::stop_token stop) : stop_(std::move(stop)), outer_(std::exchange(innermost_, this)) {}
  StopScope(const StopScope&) = delete;
  ~StopScope() { innermost_ = outer_; }

  /// That of this thread's innermost scope; without one, a token that never stops.
  static std::stop_token current() { return innermost_ != nullptr ? innermost_->stop_ : std::stop_token(); }

 private:
  // Only a pointer: glibc ends the process if it has no memory to register a thread's destructor.
  inline static thread_local const StopScope* innermost_ = nullptr;

  std::stop_token stop_;
  const StopScope* outer_;
};

}  // namespace voxloupe
