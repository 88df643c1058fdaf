#pragma once

#include <stop_token>
#include <utility>

namespace voxloupe {

/// While it lives, this thread's reads of voxels stop waiting for a server once `stop` is requested, and throw
/// Cancelled. Each task of an Executor has one, and so has each call of in_parallel.
class StopScope {
 public:
  explicit StopScope(std::stop_token stop) : outer_(std::exchange(token(), std::move(stop))) {}
  StopScope(const StopScope&) = delete;
  ~StopScope() { token() = std::move(outer_); }

  /// That of this thread's innermost scope; without one, a token that never stops.
  static std::stop_token current() { return token(); }

 private:
  static std::stop_token& token() {
    thread_local std::stop_token stop;
    return stop;
  }

  std::stop_token outer_;
};

}  // namespace voxloupe
