#include "core/io/dicom/workers.hpp"

#include "core/io/dicom/protocol.hpp"

namespace voxloupe::io::dicom {
namespace {

std::string request_for(Task task, const Path& file, int first_frame = 0, int frames = 0) {
  const Request request{task, std::uint32_t(first_frame), std::uint32_t(frames), std::uint32_t(file.native().size())};
  return std::string(reinterpret_cast<const char*>(&request), sizeof request) + file.native();
}

}  // namespace

Workers::Workers(std::stop_token stop) : stop_(std::move(stop)) {}

// A process whose work has thrown is in an unknown state, and is not used again.
void Workers::with_process(const std::function<void(WorkerProcess&)>& work) {
  std::unique_ptr<WorkerProcess> process;
  if (const std::lock_guard lock(mutex_); !idle_.empty()) {
    process = std::move(idle_.back());
    idle_.pop_back();
  }
  if (!process) process = std::make_unique<WorkerProcess>("DICOM");
  work(*process);
  const std::lock_guard lock(mutex_);
  idle_.push_back(std::move(process));
}

std::string Workers::describe(const Path& file) {
  std::string text;
  with_process([&](WorkerProcess& process) {
    process.ask(request_for(Task::Describe, file));
    text = process.read_text(process.await_answer(stop_));
  });
  return text;
}

void Workers::decode(const Path& file, int first_frame, int frames, std::size_t frame_bytes,
                     const std::function<void(int, std::span<const std::byte>)>& use) {
  with_process([&](WorkerProcess& process) {
    process.ask(request_for(Task::Decode, file, first_frame, frames));
    const auto pixels = std::make_unique_for_overwrite<std::byte[]>(frame_bytes);
    for (int frame = first_frame; frame < first_frame + frames; ++frame) {
      if (process.await_answer(stop_) != frame_bytes) fail("the pixel data do not have the size that the header gives");
      process.read({pixels.get(), frame_bytes});
      use(frame, {pixels.get(), frame_bytes});
    }
  });
}

}  // namespace voxloupe::io::dicom
