#pragma once

// The messages between a script and its viewer. README.md describes them.

#include <nlohmann/json.hpp>

#include "core/io/bytes/file.hpp"
#include "core/support/error.hpp"
#include "viewer/files/record.hpp"

namespace voxloupe::script {

using Json = nlohmann::json;

/// Rises when a call changes in a way that the other side of an earlier release would misread.
constexpr int kProtocol = 1;

/// The other side has closed its end, or has died.
class HungUp : public Error {
 public:
  HungUp() : Error("the script has ended") {}
};

/// Becomes a ValueError, where any other Error becomes a voxloupe.Error.
class WrongArgument : public Error {
 public:
  using Error::Error;
};

template <class... Args>
[[noreturn]] void refuse(fmt::format_string<Args...> sentence, Args&&... args) {
  throw WrongArgument(fmt::format(sentence, std::forward<Args>(args)...));
}

// These wait for the other side, and throw HungUp.

/// `files` takes the descriptors that come with the bytes.
void receive_bytes(int socket, std::span<std::byte> out, std::vector<io::Descriptor>* files = nullptr);
Json receive_message(int socket, std::vector<io::Descriptor>* files = nullptr);
void send_message(int socket, const Json& message, int file = -1);

/// The reply that says why a call has failed.
Json failure_reply(const std::exception& error);

Json write_members(const Record::Members& members);
/// Throws WrongArgument, which names the member. Returns where the members are that nothing asked for.
std::vector<std::string> read_members(const Json& object, const Record::Members& members);
/// Reads `object` with the `changes` of a JSON merge patch, and refuses a member that is not known.
void read_changed(Json object, const Json& changes, const Record::Members& members);

}  // namespace voxloupe::script
