#include "viewer/script/lazy_array.hpp"

#include <condition_variable>
#include <list>
#include <mutex>

#include "core/io/chunks/chunked_source.hpp"
#include "core/support/stop_scope.hpp"
#include "viewer/live/waiter.hpp"
#include "viewer/script/wire.hpp"

namespace voxloupe::script {
namespace {

class ScriptChunks final : public io::ChunkReader {
 public:
  explicit ScriptChunks(std::vector<io::Descriptor> sockets) {
    for (io::Descriptor& socket : sockets) free_.push_back({std::move(socket)});
  }

  /// So that no chunk is read that a picture does not need.
  bool has_latency() const override { return true; }

  bool read(const io::ChunkIndex& index, std::span<std::byte> out) const override {
    const std::shared_ptr<Line> line = borrow();
    if (line->owes_chunk) receive(*line, out);
    send_message(line->socket.get(), index);
    line->owes_chunk = true;
    if (const Json reply = receive(*line, out); reply.contains("error")) fail("{}", reply.value("error", ""));
    return true;
  }

 private:
  struct Line {
    io::Descriptor socket;
    bool owes_chunk = false;  // which a read that was cancelled has asked for
  };

  std::shared_ptr<Line> borrow() const {
    std::unique_lock lock(mutex_);
    if (!returned_.wait(lock, StopScope::current(), [&] { return !free_.empty(); })) throw Cancelled();
    lent_.splice(lent_.begin(), free_, free_.begin());
    return {&lent_.front(), [this, line = lent_.begin()](Line*) {
              const std::scoped_lock returning(mutex_);
              free_.splice(free_.end(), lent_, line);
              returned_.notify_all();
            }};
  }

  static Json receive(Line& line, std::span<std::byte> out) {
    Waiter(StopScope::current()).wait(line.socket.get());
    Json reply = receive_message(line.socket.get());
    if (!reply.contains("error")) receive_bytes(line.socket.get(), out);
    line.owes_chunk = false;
    return reply;
  }

  mutable std::mutex mutex_;
  mutable std::condition_variable_any returned_;
  mutable std::list<Line> free_, lent_;
};

}  // namespace

std::shared_ptr<const VoxelSource> lazy_source(const Volume& volume, std::vector<std::int64_t> chunk,
                                               std::vector<io::Descriptor> sockets) {
  if (sockets.empty()) fail("no more files can be opened");
  const VoxelLayout& layout = volume.layout;
  const glm::ivec3 dims = layout.dims;
  const io::StoredArray array{
      layout.type, false, {{'c', layout.channels}, {'x', dims.x}, {'y', dims.y}, {'z', dims.z}, {'t', volume.frames}}};
  return io::chunked_source({array, std::move(chunk), {}, std::make_shared<ScriptChunks>(std::move(sockets))},
                            "the script's array");
}

}  // namespace voxloupe::script
