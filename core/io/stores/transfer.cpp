#include "core/io/stores/transfer.hpp"

#include <curl/curl.h>

#include <array>
#include <map>

#include "core/io/bytes/text.hpp"
#include "core/io/shared_library.hpp"
#include "core/support/clock.hpp"
#include "core/support/letters.hpp"

namespace voxloupe::io {

struct Libcurl : SharedLibrary {
  Libcurl() : SharedLibrary("libcurl.so.4") {
    if (curl_global_init(CURL_GLOBAL_DEFAULT) != CURLE_OK) fail("libcurl cannot start");
  }

  VL_LIBRARY_FUNCTION(curl_easy_cleanup);
  VL_LIBRARY_FUNCTION(curl_easy_getinfo);
  VL_LIBRARY_FUNCTION(curl_easy_init);
  VL_LIBRARY_FUNCTION(curl_easy_setopt);
  VL_LIBRARY_FUNCTION(curl_easy_strerror);
  VL_LIBRARY_FUNCTION(curl_free);
  VL_LIBRARY_FUNCTION(curl_global_init);
  VL_LIBRARY_FUNCTION(curl_multi_add_handle);
  VL_LIBRARY_FUNCTION(curl_multi_cleanup);
  VL_LIBRARY_FUNCTION(curl_multi_info_read);
  VL_LIBRARY_FUNCTION(curl_multi_init);
  VL_LIBRARY_FUNCTION(curl_multi_perform);
  VL_LIBRARY_FUNCTION(curl_multi_poll);
  VL_LIBRARY_FUNCTION(curl_multi_remove_handle);
  VL_LIBRARY_FUNCTION(curl_multi_setopt);
  VL_LIBRARY_FUNCTION(curl_multi_wakeup);
  VL_LIBRARY_FUNCTION(curl_url);
  VL_LIBRARY_FUNCTION(curl_url_cleanup);
  VL_LIBRARY_FUNCTION(curl_url_get);
  VL_LIBRARY_FUNCTION(curl_url_set);
};

namespace {

const Libcurl& libcurl() {
  static const Libcurl library;
  return library;
}

/// Empty where the address is malformed.
std::string origin_of(const std::string& address) {
  const Libcurl& curl = libcurl();
  const std::unique_ptr<CURLU, decltype(&::curl_url_cleanup)> url(curl.curl_url(), curl.curl_url_cleanup);
  if (!url || curl.curl_url_set(url.get(), CURLUPART_URL, address.c_str(), 0) != CURLUE_OK) return "";
  std::string origin;
  for (const CURLUPart part : {CURLUPART_SCHEME, CURLUPART_HOST, CURLUPART_PORT}) {
    char* text = nullptr;
    if (curl.curl_url_get(url.get(), part, &text, CURLU_DEFAULT_PORT) != CURLUE_OK) return "";
    origin += lower_case(text) + ' ';
    curl.curl_free(text);
  }
  return origin;
}

bool is_transient(CURLcode code) {
  return code == CURLE_COULDNT_CONNECT || code == CURLE_OPERATION_TIMEDOUT || code == CURLE_PARTIAL_FILE ||
         code == CURLE_GOT_NOTHING || code == CURLE_SEND_ERROR || code == CURLE_RECV_ERROR || code == CURLE_HTTP2 ||
         code == CURLE_HTTP2_STREAM || code == CURLE_SSL_CONNECT_ERROR || code == CURLE_COULDNT_RESOLVE_HOST;
}

}  // namespace

class Transfer {
 public:
  Transfer(CURLM* multi, const HttpRequest& request, std::chrono::seconds timeout)
      : multi_(multi), most_(request.most), wants_range_(!request.range.empty()), timeout_(timeout) {
    if (!easy_) throw std::bad_alloc();
    set(CURLOPT_URL, request.url.c_str());
    set(CURLOPT_USERAGENT, "voxloupe");
    if (wants_range_) set(CURLOPT_RANGE, request.range.c_str());
    if (!wants_range_) set(CURLOPT_ACCEPT_ENCODING, "");
    set(CURLOPT_NOSIGNAL, 1L);
    set(CURLOPT_CONNECTTIMEOUT, long(timeout.count()));
    set(CURLOPT_QUICK_EXIT, 1L);  // does not wait for a look-up of the host's name that hangs
    // Only without a folder of authorities does libcurl keep its parsed bundle of them from one connection to the next.
    set(CURLOPT_CAPATH, static_cast<const char*>(nullptr));
    set(CURLOPT_ERRORBUFFER, cause_.data());
    set(CURLOPT_BUFFERSIZE, 256L << 10);
    set(CURLOPT_HEADERFUNCTION, &Transfer::on_header);
    set(CURLOPT_HEADERDATA, this);
    set(CURLOPT_WRITEFUNCTION, &Transfer::on_body);
    set(CURLOPT_WRITEDATA, this);
    if (curl_.curl_multi_add_handle(multi_, easy_.get()) != CURLM_OK) throw std::bad_alloc();
  }
  Transfer(const Transfer&) = delete;
  ~Transfer() { curl_.curl_multi_remove_handle(multi_, easy_.get()); }

  const CURL* handle() const { return easy_.get(); }
  /// libcurl's own test for this averages over several seconds.
  bool has_stalled() const { return Clock::now() - last_received_ > timeout_; }

  HttpReply finish(CURLcode code) {
    if (!reply_.failure.empty()) return reply_;
    if (code == CURLE_OK || cut_off_) {
      reply_.status = info<long>(CURLINFO_RESPONSE_CODE);
      if (const char* target = info<const char*>(CURLINFO_REDIRECT_URL)) reply_.redirect = target;
      reply_.retry_after = std::chrono::seconds(info<curl_off_t>(CURLINFO_RETRY_AFTER));
      reply_.body = std::make_shared<Bytes>(std::move(body_));
      return reply_;
    }
    reply_.transient = is_transient(code);
    const char* cause = cause_[0] != '\0' ? cause_.data() : curl_.curl_easy_strerror(code);
    reply_.failure = code == CURLE_OPERATION_TIMEDOUT
                         ? fmt::format("the server sent nothing for {} s", timeout_.count())
                     : code == CURLE_PARTIAL_FILE ? "the server's reply was cut short"
                                                  : fmt::format("the request failed: {}", cause);
    return reply_;
  }

 private:
  template <class Value>
  void set(CURLoption option, Value value) {
    curl_.curl_easy_setopt(easy_.get(), option, value);
  }

  template <class Value>
  Value info(CURLINFO what) const {
    Value value{};
    curl_.curl_easy_getinfo(easy_.get(), what, &value);
    return value;
  }

  /// False ends the transfer.
  bool take(std::span<const std::byte> bytes) {
    constexpr std::size_t kLongestErrorPage = 1 << 20;
    const auto status = info<long>(CURLINFO_RESPONSE_CODE);
    if (status / 100 != 2) {
      cut_off_ = (skipped_ += bytes.size()) > kLongestErrorPage;
      return !cut_off_;
    }
    cut_off_ = wants_range_ && status == 200;
    if (cut_off_) return false;
    const std::uint64_t announced = std::max<curl_off_t>(info<curl_off_t>(CURLINFO_CONTENT_LENGTH_DOWNLOAD_T), 0);
    if (std::max(announced, body_.size() + bytes.size()) > most_) {
      reply_.failure = fmt::format("the server's reply is longer than the {} bytes that it can be", most_);
      return false;
    }
    body_.reserve(announced);
    body_.insert(body_.end(), bytes.begin(), bytes.end());
    return true;
  }

  // An exception cannot pass through C.
  template <class Work>
  std::size_t in_callback(std::size_t count, const Work& work) {
    last_received_ = Clock::now();
    try {
      return work() ? count : 0;
    } catch (const std::bad_alloc&) {
      return 0;
    }
  }

  static std::size_t on_body(char* bytes, std::size_t /*one*/, std::size_t count, void* self) {
    auto& transfer = *static_cast<Transfer*>(self);
    return transfer.in_callback(count, [&] { return transfer.take(std::as_bytes(std::span(bytes, count))); });
  }

  static std::size_t on_header(char* bytes, std::size_t /*one*/, std::size_t count, void* self) {
    auto& transfer = *static_cast<Transfer*>(self);
    return transfer.in_callback(count, [&] {
      constexpr std::string_view kName = "content-range:";
      const std::string line = lower_case({bytes, count});
      if (line.starts_with(kName)) transfer.reply_.content_range = trim(line.substr(kName.size()));
      return true;
    });
  }

  const Libcurl& curl_ = libcurl();
  CURLM* multi_;
  std::array<char, CURL_ERROR_SIZE> cause_{};  // which must outlive the handle
  std::unique_ptr<CURL, decltype(&::curl_easy_cleanup)> easy_{curl_.curl_easy_init(), curl_.curl_easy_cleanup};
  std::uint64_t most_;
  bool wants_range_;
  std::chrono::seconds timeout_;
  Clock::time_point last_received_ = Clock::now();
  HttpReply reply_;
  Bytes body_;
  std::size_t skipped_ = 0;
  bool cut_off_ = false;  // on purpose, since the status says all
};

bool same_origin(const std::string& a, const std::string& b) {
  const std::string origin = origin_of(a);
  return !origin.empty() && origin == origin_of(b);
}

struct Transfers::State {
  std::chrono::seconds timeout;
  const Libcurl& curl = libcurl();
  std::unique_ptr<CURLM, decltype(&::curl_multi_cleanup)> multi{curl.curl_multi_init(), curl.curl_multi_cleanup};
  std::map<const void*, Transfer> running;
};

Transfers::Transfers(std::chrono::seconds timeout) : state_(new State{timeout}) {
  if (!state_->multi) throw std::bad_alloc();
  // By default the pool shrinks with the number of requests under way, so each burst would have to connect anew.
  state_->curl.curl_multi_setopt(state_->multi.get(), CURLMOPT_MAXCONNECTS, long{kMostRunning});
}

Transfers::~Transfers() = default;

void Transfers::start(const void* tag, const HttpRequest& request) {
  state_->running.try_emplace(tag, state_->multi.get(), request, state_->timeout);
}

void Transfers::cancel(const void* tag) { state_->running.erase(tag); }

std::vector<std::pair<const void*, HttpReply>> Transfers::advance(std::chrono::milliseconds longest) {
  const Libcurl& curl = state_->curl;
  CURLM* multi = state_->multi.get();
  int count = 0;
  curl.curl_multi_poll(multi, nullptr, 0, int(longest.count()), nullptr);
  curl.curl_multi_perform(multi, &count);
  std::map<const CURL*, CURLcode> results;
  while (const CURLMsg* message = curl.curl_multi_info_read(multi, &count)) {
    if (message->msg == CURLMSG_DONE) results[message->easy_handle] = message->data.result;
  }
  std::vector<std::pair<const void*, HttpReply>> ended;
  for (auto& [tag, transfer] : state_->running) {
    if (transfer.has_stalled()) results.emplace(transfer.handle(), CURLE_OPERATION_TIMEDOUT);
    if (const auto result = results.find(transfer.handle()); result != results.end()) {
      ended.emplace_back(tag, transfer.finish(result->second));
    }
  }
  for (const auto& [tag, reply] : ended) cancel(tag);
  return ended;
}

void Transfers::wake() { state_->curl.curl_multi_wakeup(state_->multi.get()); }

}  // namespace voxloupe::io
