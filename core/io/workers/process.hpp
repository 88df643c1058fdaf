#pragma once

#include <sys/types.h>

#include <stop_token>
#include <string>
#include <string_view>

#include "core/io/bytes/file.hpp"
#include "core/support/error.hpp"

namespace voxloupe::io {

/// A decoder cannot be run at all, which is no fault of the file.
class WorkerUnavailable : public Error {
 public:
  using Error::Error;
};

/// A running worker, as channel.hpp describes it, for one thread at a time. A crash in it becomes an Error.
class WorkerProcess {
 public:
  /// Starts the worker for a format: voxloupe-dicom for "DICOM".
  explicit WorkerProcess(std::string format);
  WorkerProcess(const WorkerProcess&) = delete;
  ~WorkerProcess();

  void ask(std::string_view request);
  /// The length of the next answer, which is then to be read. Throws Cancelled once `stop` is requested.
  std::uint64_t await_answer(const std::stop_token& stop);
  void read(std::span<std::byte> out);
  std::string read_text(std::uint64_t bytes);

  /// Whether it has ended, or some of an answer is still to be read. It cannot then be asked again.
  bool owes_answer() const { return owed_ != 0; }
  /// For an answer that makes no sense.
  [[noreturn]] void fail_lost();

 private:
  [[noreturn]] void fail_unavailable(std::string_view cause) const;
  bool receive(std::span<std::byte> out, const std::stop_token& stop);

  std::string format_;
  Path program_;
  Descriptor socket_;
  pid_t id_ = 0;
  bool greeted_ = false;
  std::uint64_t owed_ = 0;  // in bytes
};

}  // namespace voxloupe::io
