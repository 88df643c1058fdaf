#include "core/io/dicom/workers.hpp"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>

#include "core/io/dicom/protocol.hpp"

namespace voxloupe::io::dicom {
namespace {

constexpr std::string_view kCrashed = "the file is damaged: the DICOM decoder gave up on it";
constexpr std::uint64_t kLongestText = 1 << 28;

// Beside the running program in a build, and otherwise where it is installed, as seen from the program's true place.
Path worker_path() {
  constexpr const char* kName = "voxloupe-dicom";
  std::error_code missing;
  const Path folder = std::filesystem::read_symlink("/proc/self/exe", missing).parent_path();
  if (std::filesystem::exists(folder / kName, missing)) return folder / kName;
  return (folder / VOXLOUPE_DICOM_FOLDER / kName).lexically_normal();
}

}  // namespace

class Workers::Process {
 public:
  // posix_spawn, unlike fork, is safe beside other threads and copies nothing of this process.
  explicit Process(std::stop_token stop) : stop_(std::move(stop)) {
    std::array<int, 2> ends{};
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) unavailable(system_cause());
    socket_ = Descriptor(ends[0]);
    const Descriptor theirs(ends[1]);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, theirs.get(), STDIN_FILENO);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
    posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO);
    posix_spawn_file_actions_addclosefrom_np(&actions, STDERR_FILENO + 1);
    std::string program = worker_path();
    const std::array<char*, 2> arguments{program.data(), nullptr};
    const int error = posix_spawn(&id_, program.c_str(), &actions, nullptr, arguments.data(), environ);
    posix_spawn_file_actions_destroy(&actions);
    if (error != 0) unavailable(std::generic_category().message(error));
  }
  Process(const Process&) = delete;

  ~Process() {
    kill(id_, SIGKILL);
    while (waitpid(id_, nullptr, 0) < 0 && errno == EINTR) {
    }
  }

  void await_greeting() {
    Reply greeting{};
    if (!receive(std::as_writable_bytes(std::span(&greeting, 1)))) unavailable("it ended at once");
  }

  void ask(Task task, const Path& file, int first_frame = 0, int frames = 0) {
    const Request request{task, std::uint32_t(first_frame), std::uint32_t(frames), std::uint32_t(file.native().size())};
    const std::string message = std::string(reinterpret_cast<const char*>(&request), sizeof request) + file.native();
    if (send(socket_.get(), message.data(), message.size(), MSG_NOSIGNAL) != std::ssize(message)) {
      unavailable(system_cause());
    }
  }

  /// The length of the next answer.
  std::uint64_t await_answer() {
    Reply reply{};
    read(std::as_writable_bytes(std::span(&reply, 1)));
    if (reply.failed != 0) fail("{}", read_text(reply.bytes));
    return reply.bytes;
  }

  void read(std::span<std::byte> out) {
    if (!receive(out)) fail("{}", kCrashed);
  }

  std::string read_text(std::uint64_t bytes) {
    if (bytes > kLongestText) fail("{}", kCrashed);
    std::string text(bytes, '\0');
    read(std::as_writable_bytes(std::span(text)));
    return text;
  }

 private:
  [[noreturn]] static void unavailable(std::string_view cause) {
    throw WorkerUnavailable(fmt::format("the DICOM decoder {} cannot be run: {}", worker_path().string(), cause));
  }

  bool receive(std::span<std::byte> out) {
    constexpr int kMillisecondsBetweenStopChecks = 50;
    while (!out.empty()) {
      if (stop_.stop_requested()) throw Cancelled();
      pollfd waiting{socket_.get(), POLLIN, 0};
      if (poll(&waiting, 1, kMillisecondsBetweenStopChecks) <= 0) continue;
      const ssize_t count = recv(socket_.get(), out.data(), out.size(), 0);
      if (count < 0 && errno == EINTR) continue;
      if (count <= 0) return false;
      out = out.subspan(count);
    }
    return true;
  }

  std::stop_token stop_;
  Descriptor socket_;
  pid_t id_ = 0;
};

Workers::Workers(std::stop_token stop) : stop_(std::move(stop)) {}

Workers::~Workers() = default;

// A process whose work has thrown is in an unknown state, and is not used again.
void Workers::with_process(const std::function<void(Process&)>& work) {
  std::unique_ptr<Process> process;
  if (const std::lock_guard lock(mutex_); !idle_.empty()) {
    process = std::move(idle_.back());
    idle_.pop_back();
  }
  if (!process) {
    process = std::make_unique<Process>(stop_);
    process->await_greeting();
  }
  work(*process);
  const std::lock_guard lock(mutex_);
  idle_.push_back(std::move(process));
}

std::string Workers::describe(const Path& file) {
  std::string text;
  with_process([&](Process& process) {
    process.ask(Task::Describe, file);
    text = process.read_text(process.await_answer());
  });
  return text;
}

void Workers::decode(const Path& file, int first_frame, int frames, std::size_t frame_bytes,
                     const std::function<void(int, std::span<const std::byte>)>& use) {
  with_process([&](Process& process) {
    process.ask(Task::Decode, file, first_frame, frames);
    const auto pixels = std::make_unique_for_overwrite<std::byte[]>(frame_bytes);
    for (int frame = first_frame; frame < first_frame + frames; ++frame) {
      if (process.await_answer() != frame_bytes) fail("the pixel data do not have the size that the header gives");
      process.read({pixels.get(), frame_bytes});
      use(frame, {pixels.get(), frame_bytes});
    }
  });
}

}  // namespace voxloupe::io::dicom
