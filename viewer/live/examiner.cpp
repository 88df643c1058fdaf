#include "viewer/live/examiner.hpp"

#include "core/engine/buffer_summary.hpp"

namespace voxloupe {
namespace {

bool is_on_cuda(const std::shared_ptr<Engine>& engine) { return engine->backend().kind() == BackendChoice::Cuda; }

Summary examine(const Parcel& parcel, const std::shared_ptr<Engine>& engine) {
  const ScalarType type = parcel.volume.layout.type;
  const std::size_t bytes = parcel.volume.bytes();
  if (parcel.buffer->place() == SharedBuffer::Place::Host) return summarize({parcel.buffer->data(), bytes}, type);
  if (!is_on_cuda(engine)) fail("the GPU has failed");
  const OnStream stream(WorkStream::QuickFrames);
  return summarize_buffer(engine->backend(), parcel.buffer->data(), bytes / size_of(type), type);
}

}  // namespace

void Examiner::post(Parcel parcel, std::weak_ptr<const void> sender) {
  if (posting_.valid()) posting_.get();
  if (!inbox_.keeps_history()) return inbox_.post(std::move(parcel), std::move(sender));
  const auto work = [&inbox = inbox_, sender = std::move(sender)](Parcel own) {
    try {
      own.values = examine(own, inbox.engine());
      inbox.post(own, sender);
    } catch (const std::exception& error) {
      // The window tells of a GPU that has failed.
      const bool on_gpu = own.buffer->place() == SharedBuffer::Place::Gpu;
      if (!on_gpu || (is_on_cuda(inbox.engine()) && inbox.engine()->backend().fault().empty())) inbox.report(error);
      if (const auto resume = own.resume.lock()) (*resume)();
    }
  };
  // Starting a thread takes as long as reading this much does.
  constexpr std::size_t kFewBytes = 256 << 10;
  const bool is_quick = parcel.buffer->place() == SharedBuffer::Place::Host && parcel.volume.bytes() <= kFewBytes;
  if (is_quick) return work(std::move(parcel));
  posting_ = std::async(std::launch::async, work, std::move(parcel));
}

}  // namespace voxloupe
