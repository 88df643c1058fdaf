#pragma once

#include <functional>
#include <memory>
#include <mutex>
#include <stop_token>
#include <string>
#include <vector>

#include "core/io/workers/process.hpp"

namespace voxloupe::io::dicom {

/// Decoder processes, one for each thread that asks at the same time. A crash in one becomes an Error.
class Workers {
 public:
  explicit Workers(std::stop_token stop);

  /// The text that Task::Describe gives.
  std::string describe(const Path& file);

  /// Hands each frame, which must be `frame_bytes` long, to `use` with its number.
  void decode(const Path& file, int first_frame, int frames, std::size_t frame_bytes,
              const std::function<void(int, std::span<const std::byte>)>& use);

 private:
  void with_process(const std::function<void(WorkerProcess&)>& work);

  std::stop_token stop_;
  std::mutex mutex_;
  std::vector<std::unique_ptr<WorkerProcess>> idle_;
};

}  // namespace voxloupe::io::dicom
