#include "viewer/pictures/movie_file.hpp"

#include <spawn.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <sstream>

#include <iterator>

#include "core/io/write/output_file.hpp"

namespace voxloupe {
namespace {

/// Empty where PATH does not lead to it.
std::filesystem::path find_ffmpeg() {
  const char* variable = std::getenv("PATH");  // NOLINT(concurrency-mt-unsafe): nothing sets it
  std::istringstream folders(variable != nullptr ? variable : "/usr/bin");
  for (std::string folder; std::getline(folders, folder, ':');) {
    std::filesystem::path program = std::filesystem::path(folder) / "ffmpeg";
    std::error_code ignored;
    if (is_regular_file(program, ignored) && access(program.c_str(), X_OK) == 0) return program;
  }
  return {};
}

io::Descriptor memory_file() {
  io::Descriptor file(memfd_create("voxloupe-movie", MFD_CLOEXEC));
  if (file.get() < 0) fail("ffmpeg cannot be started: {}", io::system_cause());
  return file;
}

/// yuv420p is what all players open. They guess the colours' matrix from the size unless the file names it. The
/// frames carry those names, since ffmpeg 7.1 lets them override -color_primaries and -color_trc. faststart puts the
/// index first, so that playing can begin while the file loads.
std::string encoding_command(glm::ivec2 size, double frames_per_second) {
  return fmt::format(
      "ffmpeg -loglevel error -f rawvideo -pixel_format rgba -video_size {}x{} -framerate {:.6f} -i pipe:0 "
      "-vf scale=out_color_matrix=bt709:flags=accurate_rnd+bicubic,format=yuv420p,"
      "setparams=colorspace=bt709:range=tv:color_primaries=bt709:color_trc=iec61966-2-1 "
      "-c:v libx264 -crf 17 -movflags +faststart -f mp4 -y /proc/self/fd/1",
      size.x, size.y, frames_per_second);
}

/// A running ffmpeg. It writes into memory, since it must seek in its output, and so leaves nothing behind.
class Ffmpeg {
 public:
  explicit Ffmpeg(const std::string& command) {
    std::istringstream line(command);
    std::vector<std::string> words{std::istream_iterator<std::string>(line), {}};
    std::array<int, 2> ends{};
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
      fail("ffmpeg cannot be started: {}", io::system_cause());
    input_ = io::Descriptor(ends[0]);
    const io::Descriptor theirs(ends[1]);
    std::vector<char*> arguments(words.size() + 1);
    std::ranges::transform(words, arguments.begin(), [](std::string& word) { return word.data(); });
    const std::filesystem::path program = find_ffmpeg();
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, theirs.get(), STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, output_.get(), STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, errors_.get(), STDERR_FILENO);
    posix_spawn_file_actions_addclosefrom_np(&actions, STDERR_FILENO + 1);
    const int error = posix_spawn(&id_, program.c_str(), &actions, nullptr, arguments.data(), environ);
    posix_spawn_file_actions_destroy(&actions);
    if (error != 0) fail("ffmpeg cannot be started: {}", std::generic_category().message(error));
  }
  Ffmpeg(const Ffmpeg&) = delete;
  ~Ffmpeg() {
    end();
    while (waitpid(id_, nullptr, 0) < 0 && errno == EINTR) continue;
  }

  /// Any thread may call it.
  void end() const { kill(id_, SIGKILL); }

  void feed(std::span<const std::byte> bytes) const {
    while (!bytes.empty()) {
      const ssize_t count = send(input_.get(), bytes.data(), bytes.size(), MSG_NOSIGNAL);
      if (count < 0 && errno == EINTR) continue;
      if (count < 0) {
        await_success();
        fail("ffmpeg ended before the last frame");
      }
      bytes = bytes.subspan(count);
    }
  }

  void finish(const io::Sink& sink) const {
    await_success();
    std::vector<std::byte> bytes(1 << 20);
    const off_t size = lseek(output_.get(), 0, SEEK_END);
    if (size <= 0) fail("ffmpeg wrote nothing");
    for (off_t offset = 0; offset < size; offset += std::ssize(bytes)) {
      const std::span piece = std::span(bytes).first(std::min<std::size_t>(bytes.size(), size - offset));
      io::read_exactly(output_, offset, piece, size);
      sink(piece);
    }
  }

 private:
  /// The process is left unreaped, so that `end` cannot hit another that has taken its id.
  void await_success() const {
    shutdown(input_.get(), SHUT_WR);
    siginfo_t ending{};
    while (waitid(P_PID, id_, &ending, WEXITED | WNOWAIT) < 0 && errno == EINTR) continue;
    if (ending.si_status == 0) return;
    std::array<char, 300> said{};
    const bool has_said = pread(errors_.get(), said.data(), said.size() - 1, 0) > 0;
    const std::string_view lines = has_said ? said.data() : "it gave no reason";
    fail("ffmpeg failed: {}", lines.substr(0, lines.find('\n')));
  }

  io::Descriptor input_;
  io::Descriptor output_ = memory_file();
  io::Descriptor errors_ = memory_file();
  pid_t id_ = 0;
};

/// An ffmpeg that lacks the encoder would say so only after it has read the first frames.
void require_libx264(const std::stop_token& stop) {
  const Ffmpeg ffmpeg("ffmpeg -loglevel error -encoders");
  const std::stop_callback on_stop(stop, [&] { ffmpeg.end(); });
  std::string encoders;
  ffmpeg.finish([&](std::span<const std::byte> bytes) {
    encoders.append(reinterpret_cast<const char*>(bytes.data()), bytes.size());
  });
  if (encoders.find(" libx264 ") == std::string::npos)
    fail("an .mp4 needs the encoder libx264, which the installed ffmpeg lacks; PNG frames need nothing");
}

}  // namespace

std::string movie_obstacle() {
  return find_ffmpeg().empty() ? "an .mp4 needs the program ffmpeg, which is not installed; PNG frames need nothing"
                               : "";
}

void save_movie(const std::filesystem::path& path, glm::ivec2 size, double frames_per_second,
                const std::stop_token& stop, const std::function<void(const FrameSink&)>& produce) {
  try {
    require_libx264(stop);
    io::write_whole(path, [&](const io::Sink& sink) {
      const Ffmpeg encoder(encoding_command(size, frames_per_second));
      const std::stop_callback on_stop(stop, [&] { encoder.end(); });
      produce([&](std::span<const std::uint32_t> pixels) { encoder.feed(std::as_bytes(pixels)); });
      encoder.finish(sink);
    });
  } catch (const Error&) {
    if (stop.stop_requested()) throw Cancelled();
    throw;
  }
}

}  // namespace voxloupe
