// One attempt at an HTTP request. This is all that knows libcurl.
#pragma once

#include <chrono>

#include "core/io/stores/store.hpp"

namespace voxloupe::io {

/// How many requests may be under way at once.
constexpr std::size_t kMostRunning = 32;

struct HttpRequest {
  std::string url;
  std::string range;       // such as "0-99" or "-16"; empty for the whole
  std::uint64_t most = 0;  // bytes that the reply may have

  auto operator<=>(const HttpRequest&) const = default;
};

struct HttpReply {
  /// 0 where no whole reply came. A 200 to a request for a range has no body, since that is cut off at once.
  long status = 0;
  SharedBytes body;
  std::string content_range;
  std::chrono::seconds retry_after{};
  std::string redirect;    // the whole address
  std::string failure;     // a sentence, where the status is 0
  bool transient = false;  // the failure is one that trying again could mend
};

/// Whether two addresses have the same scheme, host and port.
bool same_origin(const std::string& a, const std::string& b);

/// The requests that are under way, which share their connections. One thread uses it, but any may call `wake`.
class Transfers {
 public:
  /// A request fails once it has waited for `timeout` to connect, or for more bytes.
  explicit Transfers(std::chrono::seconds timeout);
  ~Transfers();

  /// `tag` names it among those under way.
  void start(const void* tag, const HttpRequest& request);
  void cancel(const void* tag);
  /// Moves them all on, for at most `longest` or until `wake`, and returns those that have ended.
  std::vector<std::pair<const void*, HttpReply>> advance(std::chrono::milliseconds longest);
  void wake();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace voxloupe::io
