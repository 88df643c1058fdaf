#include "viewer/script/wire.hpp"

#include <sys/socket.h>

#include <cstring>

#include "core/support/failure.hpp"
#include "viewer/live/send_with_file.hpp"

namespace voxloupe::script {
namespace {

constexpr std::uint32_t kLongestMessage = 64 << 20;
constexpr std::size_t kMostFiles = 16;  // with one message

void take_files(msghdr& message, std::vector<io::Descriptor>& files) {
  const cmsghdr* rights = CMSG_FIRSTHDR(&message);
  if (rights == nullptr || rights->cmsg_type != SCM_RIGHTS) return;
  std::vector<int> numbers((rights->cmsg_len - CMSG_LEN(0)) / sizeof(int));
  std::memcpy(numbers.data(), CMSG_DATA(rights), numbers.size() * sizeof(int));
  for (const int number : numbers) files.emplace_back(number);
}

}  // namespace

void receive_bytes(int socket, std::span<std::byte> out, std::vector<io::Descriptor>* files) {
  alignas(cmsghdr) std::array<char, CMSG_SPACE(kMostFiles * sizeof(int))> control{};
  while (!out.empty()) {
    iovec part{out.data(), out.size()};
    msghdr message{.msg_iov = &part, .msg_iovlen = 1};
    if (files != nullptr) {
      message.msg_control = control.data();
      message.msg_controllen = control.size();
    }
    const ssize_t count = recvmsg(socket, &message, MSG_WAITALL | MSG_CMSG_CLOEXEC);
    if (count < 0 && errno == EINTR) continue;
    if (count <= 0) throw HungUp();
    if (files != nullptr) take_files(message, *files);
    out = out.subspan(count);
  }
}

Json receive_message(int socket, std::vector<io::Descriptor>* files) {
  std::uint32_t length = 0;
  receive_bytes(socket, std::as_writable_bytes(std::span(&length, 1)), files);
  if (length > kLongestMessage) throw HungUp();
  std::string text(length, '\0');
  receive_bytes(socket, std::as_writable_bytes(std::span(text)));
  return Json::parse(text);
}

void send_message(int socket, const Json& message, int file) {
  std::string bytes = message.dump(-1, ' ', false, Json::error_handler_t::replace);
  const auto length = std::uint32_t(bytes.size());
  bytes.insert(0, reinterpret_cast<const char*>(&length), sizeof length);
  for (std::size_t sent = 0; sent < bytes.size();) {
    const ssize_t count = send_with_file(socket, &bytes[sent], bytes.size() - sent, sent == 0 ? file : -1);
    if (count < 0 && errno != EINTR) throw HungUp();
    sent += std::max<ssize_t>(count, 0);
  }
}

Json failure_reply(const std::exception& error) {
  const bool is_wrong = dynamic_cast<const WrongArgument*>(&error) != nullptr;
  return {{"error", sentence_of(error)}, {"wrong_argument", is_wrong}};
}

Json write_members(const Record::Members& members) { return Json::parse(Record::write(members, true)); }

std::vector<std::string> read_members(const Json& object, const Record::Members& members) {
  try {
    return Record::read(object.dump(), members);
  } catch (const Error& error) {
    refuse("{}", error.what());
  }
}

void read_changed(Json object, const Json& changes, const Record::Members& members) {
  object.merge_patch(changes);
  const std::vector<std::string> unknown = read_members(object, members);
  if (!unknown.empty()) refuse("there is no setting {}", unknown.front());
}

}  // namespace voxloupe::script
