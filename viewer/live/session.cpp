#include "viewer/live/session.hpp"

#include <fcntl.h>

#include <algorithm>

#include "core/io/placement.hpp"
#include "core/support/failure.hpp"
#include "viewer/live/examiner.hpp"
#include "viewer/live/given_volume.hpp"
#include "viewer/live/send_with_file.hpp"
#include "viewer/live/waiter.hpp"
#include "voxloupe/live.hpp"

namespace voxloupe {
namespace {

namespace wire = live::detail;
using Place = SharedBuffer::Place;

constexpr std::uint32_t kMostChannels = 4096;
constexpr std::chrono::seconds kBufferLife{10};  // without use, while the program pushes into others

Volume offered_volume(const wire::Offer& offer, std::string_view name) {
  const auto is_control = [](unsigned char letter) { return letter < 32 || letter == 127; };
  if (name.size() > wire::kLongestName)
    fail("a name may have {} bytes, and this has {}", wire::kLongestName, name.size());
  if (name.empty() || std::ranges::any_of(name, is_control)) fail("a name must have letters, and no control codes");
  for (const std::uint32_t count : {offer.x, offer.y, offer.z, offer.frames}) {
    if (count < 1 || count > INT32_MAX) fail("each size must be from 1 to {}, and one is {}", INT32_MAX, count);
  }
  if (offer.channels < 1 || offer.channels > kMostChannels) fail("there must be 1 to {} channels", kMostChannels);
  if (offer.type >= names_of(ScalarType{}).size()) fail("there is no type {}", offer.type);
  if (offer.complex > 1 || offer.reserved != 0) fail("it has flags that this viewer does not know");

  Volume volume{.name = std::string(name),
                .layout = {glm::ivec3(offer.x, offer.y, offer.z), ScalarType(offer.type), int(offer.channels)},
                .frames = int(offer.frames)};
  const glm::dvec3 spacing(offer.spacing[0], offer.spacing[1], offer.spacing[2]);
  volume.geometry.world_from_voxel = io::scaling(spacing);
  if (!glm::all(glm::greaterThan(spacing, glm::dvec3(0))) || !io::is_usable(volume.geometry.world_from_voxel)) {
    fail("the spacing must be three finite numbers above zero");
  }
  volume.channel_kind = given_channel_kind(volume.layout, offer.complex != 0);
  return volume;
}
static_assert(int(live::Type::F16) == int(ScalarType::F16) && int(live::Type::F64) == int(ScalarType::F64));

/// Never waits: a program that does not read its answers loses its connection.
bool send_reply(int socket, const void* bytes, std::size_t length, int file = -1) {
  return send_with_file(socket, bytes, length, file, MSG_DONTWAIT) >= 0;
}

void send_refusal(int socket, const std::exception& cause) noexcept {
  struct {
    wire::Head head = wire::head(wire::Kind::Refusal);
    std::array<char, 512> reason{};
  } refusal;
  const std::size_t length = std::string_view(sentence_of(cause)).copy(refusal.reason.data(), refusal.reason.size());
  send_reply(socket, &refusal, sizeof refusal.head + length);
}

std::size_t name_offset(const wire::Head& offer) {
  return sizeof(wire::Offer) + (offer.kind() == wire::Kind::StepOffer ? sizeof(wire::Step) : 0);
}

/// Any thread may call it, even as the connection is being closed.
std::function<void()> resumer(int socket) {
  const auto own = std::make_shared<io::Descriptor>(fcntl(socket, F_DUPFD_CLOEXEC, 0));
  if (own->get() < 0) fail("{}", io::system_cause());
  return [own, reply = wire::head(wire::Kind::Resume)] { send_reply(own->get(), &reply, sizeof reply); };
}

class ProgramSession {
 public:
  ProgramSession(int socket, Inbox& inbox) : socket_(socket), inbox_(inbox) {}

  /// Throws Error for what is to be refused.
  void handle(std::string_view message) {
    wire::Head head;
    if (message.size() >= sizeof head) message.copy(reinterpret_cast<char*>(&head), sizeof head);
    if (message.size() < sizeof head || head.magic != wire::Head{}.magic) fail("it is no message of voxloupe's");
    if (head.version != wire::Head{}.version) {
      fail("it is of version {} of the protocol, and this viewer speaks {}", head.version, wire::Head{}.version);
    }
    const auto let_go = std::exchange(retired_, {});
    std::optional<Parcel> granted = std::exchange(granted_, std::nullopt);
    if (head.kind() == wire::Kind::Done && message.size() == sizeof head) {
      if (!granted) fail("nothing was offered");
      examiner_.post(std::move(*granted), alive_);
    } else if ((head.kind() == wire::Kind::Offer || head.kind() == wire::Kind::StepOffer) &&
               message.size() >= name_offset(head)) {
      granted.reset();
      answer_offer(message);
    } else {
      fail("no message of kind {} has {} bytes", head.code, message.size());
    }
  }

 private:
  struct Slot {
    std::shared_ptr<const SharedBuffer> buffer;
    std::string name;  // that it was last granted for
    Clock::time_point granted;

    bool is_free() const { return buffer.use_count() == 1; }
  };

  void answer_offer(std::string_view message) {
    wire::Offer offer;
    message.copy(reinterpret_cast<char*>(&offer), sizeof offer);
    wire::Step step;
    message.copy(reinterpret_cast<char*>(&step), name_offset(offer.head) - sizeof offer, sizeof offer);
    if (step.numbered > 1 || step.pausable > 1) fail("it has flags that this viewer does not know");
    if (step.pausable != 0 && !resume_) resume_ = std::make_shared<std::function<void()>>(resumer(socket_));
    const Volume volume = offered_volume(offer, message.substr(name_offset(offer.head)));
    inbox_.admit(volume);

    const std::size_t bytes = volume.bytes();
    const std::shared_ptr<Engine> engine = inbox_.engine();
    const bool same_gpu = engine && draws_on(engine->backend(), offer.gpu);
    Slot* slot = same_gpu ? gpu_slot(engine->backend(), bytes, volume.name) : nullptr;
    if (slot == nullptr) slot = free_slot(Place::Host, bytes);
    if (slot == nullptr) slot = new_slot(nullptr, bytes, volume.name);
    slot->name = volume.name;
    slot->granted = Clock::now();
    for (Slot& other : slots_) {
      if (other.is_free() && slot->granted - other.granted > kBufferLife) retire(other);
    }

    const SharedBuffer& buffer = *slot->buffer;
    const wire::Grant grant{.buffer = std::uint32_t(slot - slots_.data()),
                            .on_gpu = buffer.place() == Place::Gpu,
                            .kept = kept_,
                            .bytes = buffer.bytes(),
                            .handle = buffer.handle()};
    kept_ |= std::uint64_t{1} << grant.buffer;
    granted_ = {volume, slot->buffer, step.numbered != 0 ? std::optional(step.number) : std::nullopt,
                step.pausable != 0 ? resume_ : nullptr};
    if (!send_reply(socket_, &grant, sizeof grant, buffer.descriptor())) fail("its answers are not being read");
  }

  Slot* free_slot(Place place, std::size_t bytes) {
    const auto found = std::ranges::find_if(slots_, [&](const Slot& slot) {
      return slot.is_free() && slot.buffer->place() == place && slot.buffer->bytes() >= bytes &&
             slot.buffer->bytes() <= 2 * SharedBuffer::rounded(bytes);
    });
    return found == slots_.end() ? nullptr : &*found;
  }

  /// Null where the GPU is short of room, which the textures and the program need too, or cannot share it.
  Slot* gpu_slot(const Backend& backend, std::size_t bytes, const std::string& name) {
    if (Slot* slot = free_slot(Place::Gpu, bytes)) return slot;
    try {
      return cannot_export_ || !backend.can_spare(3 * bytes) ? nullptr : new_slot(backend.gpu(), bytes, name);
    } catch (const Error&) {
      cannot_export_ = true;
      return nullptr;
    }
  }

  /// On a GPU, or with null on the host.
  Slot* new_slot(const Gpu* gpu, std::size_t bytes, const std::string& name) {
    const auto is_empty = [](const Slot& slot) { return !slot.buffer; };
    const bool full = std::ranges::none_of(slots_, is_empty);
    for (Slot& slot : slots_) {
      if (slot.is_free() && (full || slot.name == name)) retire(slot);
    }
    const auto empty = std::ranges::find_if(slots_, is_empty);
    if (empty == slots_.end()) fail("all {} buffers are in use", slots_.size());
    empty->buffer = std::make_shared<SharedBuffer>(gpu, bytes);
    return &*empty;
  }

  void retire(Slot& slot) {
    kept_ &= ~(std::uint64_t{1} << (&slot - slots_.data()));
    retired_.push_back(std::move(slot.buffer));
  }

  int socket_;
  Inbox& inbox_;
  std::array<Slot, wire::kMostBuffers> slots_;
  std::uint64_t kept_ = 0;
  // CUDA wants memory unmapped before it is freed, and the program has done that by its next message.
  std::vector<std::shared_ptr<const SharedBuffer>> retired_;
  std::optional<Parcel> granted_;
  bool cannot_export_ = false;
  std::shared_ptr<const int> alive_ = std::make_shared<int>();
  std::shared_ptr<const std::function<void()>> resume_;
  Examiner examiner_{inbox_};
};

}  // namespace

void serve_program(int socket, Inbox& inbox, const std::stop_token& stop, const std::function<void()>& heard) {
  std::array<char, sizeof(wire::Offer) + sizeof(wire::Step) + wire::kLongestName> message{};
  try {
    ProgramSession session(socket, inbox);
    const Waiter waiter(stop);
    while (waiter.wait(socket)) {
      // Files that come with a message are closed, since there is no room for them.
      const ssize_t length = recv(socket, message.data(), message.size(), MSG_TRUNC | MSG_DONTWAIT);
      if (length <= 0) return;
      heard();
      if (length > std::ssize(message)) {
        fail("the message has {} bytes, and may have {}, with a name of {}", length, message.size(),
             wire::kLongestName);
      }
      session.handle({message.data(), std::size_t(length)});
    }
  } catch (const Cancelled&) {
    return;
  } catch (const Error& error) {
    send_refusal(socket, error);
  } catch (const std::exception& error) {
    send_refusal(socket, error);
    inbox.report(error);  // the fault is not the program's
  }
}

void turn_away(int socket, const std::exception& cause) noexcept {
  // Closing a socket with a message unread resets the connection, and the program would not learn why.
  constexpr int kPatienceMilliseconds = 500;
  pollfd first{socket, POLLIN};
  if (poll(&first, 1, kPatienceMilliseconds) > 0) recv(socket, nullptr, 0, MSG_TRUNC | MSG_DONTWAIT);
  send_refusal(socket, cause);
}

}  // namespace voxloupe
