#include "core/io/workers/process.hpp"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>

#include <array>
#include <cerrno>
#include <csignal>

#include "core/io/bytes/text.hpp"
#include "core/io/workers/channel.hpp"
#include "core/support/letters.hpp"

namespace voxloupe::io {
namespace {

constexpr std::uint64_t kUnknownLength = UINT64_MAX;

// Beside the running program in a build, and otherwise where it is installed, as seen from the program's true place.
Path worker_path(const std::string& name) {
  std::error_code missing;
  const Path folder = std::filesystem::read_symlink("/proc/self/exe", missing).parent_path();
  if (std::filesystem::exists(folder / name, missing)) return folder / name;
  return (folder / VOXLOUPE_WORKER_FOLDER / name).lexically_normal();
}

}  // namespace

// posix_spawn, unlike fork, is safe beside other threads and copies nothing of this process.
WorkerProcess::WorkerProcess(std::string format)
    : format_(std::move(format)), program_(worker_path("voxloupe-" + lower_case(format_))) {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) fail_unavailable(system_cause());
  socket_ = Descriptor(ends[0]);
  const Descriptor theirs(ends[1]);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, theirs.get(), STDIN_FILENO);
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
  posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO);
  posix_spawn_file_actions_addclosefrom_np(&actions, STDERR_FILENO + 1);
  std::string program = program_;
  const std::array<char*, 2> arguments{program.data(), nullptr};
  const int error = posix_spawn(&id_, program.c_str(), &actions, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) fail_unavailable(std::generic_category().message(error));
}

WorkerProcess::~WorkerProcess() {
  kill(id_, SIGKILL);
  while (waitpid(id_, nullptr, 0) < 0 && errno == EINTR) {
  }
}

void WorkerProcess::ask(std::string_view request) {
  owed_ = kUnknownLength;
  if (send(socket_.get(), request.data(), request.size(), MSG_NOSIGNAL) != std::ssize(request)) {
    fail_unavailable(system_cause());
  }
}

std::uint64_t WorkerProcess::await_answer(const std::stop_token& stop) {
  worker::Reply reply{};
  const std::span<std::byte> bytes = std::as_writable_bytes(std::span(&reply, 1));
  if (!std::exchange(greeted_, true) && !receive(bytes, stop)) fail_unavailable("it ended at once");
  if (!receive(bytes, stop)) fail_lost();
  owed_ = reply.bytes;
  if (reply.failed != 0) fail("{}", read_text(reply.bytes));
  return reply.bytes;
}

void WorkerProcess::read(std::span<std::byte> out) {
  if (!receive(out, {})) fail_lost();
  owed_ -= out.size();
}

std::string WorkerProcess::read_text(std::uint64_t bytes) {
  constexpr std::uint64_t kLongestText = 1 << 28;
  if (bytes > kLongestText) fail_lost();
  std::string text(bytes, '\0');
  read(std::as_writable_bytes(std::span(text)));
  return text;
}

void WorkerProcess::fail_lost() {
  owed_ = kUnknownLength;
  fail("the file is damaged: the {} decoder gave up on it", format_);
}

void WorkerProcess::fail_unavailable(std::string_view cause) const {
  throw WorkerUnavailable(fmt::format("the {} decoder {} cannot be run: {}", format_, program_.string(), cause));
}

bool WorkerProcess::receive(std::span<std::byte> out, const std::stop_token& stop) {
  constexpr int kMillisecondsBetweenStopChecks = 50;
  while (!out.empty()) {
    if (stop.stop_requested()) throw Cancelled();
    pollfd waiting{socket_.get(), POLLIN, 0};
    if (stop.stop_possible() && poll(&waiting, 1, kMillisecondsBetweenStopChecks) <= 0) continue;
    const ssize_t count = recv(socket_.get(), out.data(), out.size(), MSG_WAITALL);
    if (count < 0 && errno == EINTR) continue;
    if (count <= 0) return false;
    out = out.subspan(count);
  }
  return true;
}

}  // namespace voxloupe::io
