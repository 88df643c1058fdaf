#pragma once

#include <mutex>

#include "core/engine/engine.hpp"

namespace voxloupe {

/// The engine that a program's threads share. It starts when it is first needed, and another can take its place.
class SharedEngine {
 public:
  explicit SharedEngine(const BackendOptions& options) : options_(options) {}

  /// Starts it, or waits for the thread that does. Throws Error where it cannot start.
  std::shared_ptr<Engine> get();
  /// Null until it has started. It never waits.
  std::shared_ptr<Engine> started() const;
  /// As ChosenBackend's, once it has started.
  std::string why_not_cuda() const;

  /// Those that hold the old engine keep it, and all later callers get one on the CPU.
  void change_to_cpu(const std::string& reason);

 private:
  void set(const ChosenBackend& chosen);

  BackendOptions options_;
  std::mutex starting_;
  mutable std::mutex mutex_;  // for the two below
  std::shared_ptr<Engine> engine_;
  std::string why_not_cuda_;
};

}  // namespace voxloupe
