// A library that damaged files can crash runs in a program of its own, a worker, whose standard input is a socket.
// The worker first sends an empty Reply, and then answers each request in turn. This is the worker's end.
#pragma once

#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/time.h>
#include <unistd.h>

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <span>

namespace voxloupe::io::worker {

/// Followed by the answer or, on failure, by its cause, which ends the task.
struct Reply {
  std::uint64_t failed;
  std::uint64_t bytes;
};

inline bool receive(void* out, std::size_t bytes) {
  return recv(STDIN_FILENO, out, bytes, MSG_WAITALL) == ssize_t(bytes);
}

inline void send_all(std::span<const std::byte> bytes) {
  while (!bytes.empty()) {
    const ssize_t count = send(STDIN_FILENO, bytes.data(), bytes.size(), MSG_NOSIGNAL);
    if (count < 0) std::_Exit(EXIT_FAILURE);  // nobody is waiting any more
    bytes = bytes.subspan(count);
  }
}

inline void reply(std::span<const char> answer, bool failed = false) {
  const Reply header{failed ? 1U : 0U, answer.size()};
  send_all(std::as_bytes(std::span(&header, 1)));
  send_all(std::as_bytes(answer));
}

/// False where the program was not started as a worker.
inline bool greet() {
  int type = 0;
  if (socklen_t size = sizeof type; getsockopt(STDIN_FILENO, SOL_SOCKET, SO_TYPE, &type, &size) != 0) return false;
  const rlimit no_core_file{};
  setrlimit(RLIMIT_CORE, &no_core_file);
  reply({});
  return true;
}

/// Holds the process to `bytes` of memory, and ends it after `seconds` more. They are processor time, so that a slow
/// disk or a busy machine does not count.
inline void limit(double bytes, double seconds) {
  rlimit memory{};
  getrlimit(RLIMIT_DATA, &memory);
  memory.rlim_cur = rlim_t(std::min(double(memory.rlim_max >> 1), bytes));
#if !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__)  // their shadow memory is past any limit
  setrlimit(RLIMIT_DATA, &memory);
#endif
  const itimerval time{{}, {time_t(seconds), 0}};
  setitimer(ITIMER_PROF, &time, nullptr);
}

}  // namespace voxloupe::io::worker
