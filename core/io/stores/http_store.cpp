#include "core/io/stores/http_store.hpp"

#include <algorithm>
#include <atomic>
#include <list>
#include <mutex>
#include <optional>

#include "core/io/bytes/text.hpp"
#include "core/io/paths.hpp"
#include "core/io/stores/downloads.hpp"
#include "core/support/cache.hpp"
#include "core/volume/chunk_cache.hpp"

namespace voxloupe::io {
namespace {

/// The most of one file that is held for a server that has no ranges.
constexpr std::uint64_t kLargestWholeFile = std::uint64_t{1} << 30;

std::string percent_encoded(std::string_view key) {
  std::string encoded;
  for (const unsigned char letter : key) {
    const bool plain = letter < 128 && (std::isalnum(letter) != 0 ||
                                        std::string_view("/-._~").find(char(letter)) != std::string_view::npos);
    encoded += plain ? std::string{char(letter)} : fmt::format("%{:02X}", letter);
  }
  return encoded;
}

/// Null for a file that does not exist.
SharedBytes body_of(const HttpReply& reply) {
  if (reply.status == 404) return nullptr;
  if (reply.status == 200 || reply.status == 206) return reply.body;
  if (reply.status == 401 || reply.status == 403) {
    throw AccessDenied(fmt::format("the server denies access, with HTTP status {}", reply.status));
  }
  if (reply.status == 416) fail("it is cut short: the server has no such range of it");
  fail("the server answered with HTTP status {}", reply.status);
}

/// The first byte and the file's size, from "bytes 0-99/1234". The size may be "*".
std::pair<std::optional<std::int64_t>, std::optional<std::int64_t>> range_of(const HttpReply& reply) {
  const std::vector<std::string_view> words = split(reply.content_range, " -/");
  if (words.size() != 4) return {};
  return {to_integer(words[1]), to_integer(words[3])};
}

class HttpStore final : public Store {
 public:
  HttpStore(std::string folder, std::string query) : folder_(std::move(folder)), query_(std::move(query)) {}
  HttpStore(const HttpStore&) = delete;
  ~HttpStore() override { drop_prefetches(folder_); }

  SharedBytes get(const Part& part, const std::stop_token& stop) const override {
    if (part.kind == Part::Kind::Whole) return body_of(download(request_for(part), stop));
    if (!has_ranges_) return from_whole_file(part, stop);
    if (part.kind == Part::Kind::Suffix && !has_suffixes_) {
      const std::optional<std::uint64_t> size = size_of(part.key, stop);
      return size ? get(part.within(*size), stop) : nullptr;
    }
    const HttpReply reply = download(request_for(part), stop);
    // A server may ignore or refuse a suffix and yet serve other ranges, as Azure's does.
    const bool refused = reply.status == 400 || reply.status == 416 || reply.status == 501;
    if (reply.status == 200 || (refused && part.kind == Part::Kind::Suffix)) {
      (part.kind == Part::Kind::Suffix ? has_suffixes_ : has_ranges_) = false;
      return get(part, stop);
    }
    SharedBytes bytes = body_of(reply);
    if (!bytes) return nullptr;
    const auto [first, size] = range_of(reply);
    const std::uint64_t wanted = size ? part.within(*size).offset : part.offset;
    if (bytes->size() != part.length || (first != std::int64_t(wanted) && (size || part.kind == Part::Kind::Range))) {
      fail("the server sent another range than was asked for");
    }
    return bytes;
  }

  bool has_latency() const override { return true; }

  void prefetch(const Part& part, const OnArrival& then) const override {
    if (part.kind != Part::Kind::Whole && !has_ranges_) {
      // Many whole files at once must not outgrow the memory.
      if (largest_whole_ > 0 && largest_whole_ < chunk_cache_limit() / 64 && !find_whole(part.key)) {
        prefetch_download(request_for({part.key, kLargestWholeFile}), {});
      }
      return;
    }
    if (part.kind == Part::Kind::Suffix && !has_suffixes_) return;
    const auto pass_on = [then, length = part.length](const HttpReply& reply) {
      if (reply.status == 206 && reply.body->size() == length) then(*reply.body);
    };
    prefetch_download(request_for(part), then ? std::function(pass_on) : nullptr);
  }

  /// Nothing for a file that does not exist.
  std::optional<std::uint64_t> size_of(const std::string& key, const std::stop_token& stop) const {
    const HttpReply reply = download(request_for({key, 1, Part::Kind::Range}), stop);
    if (!body_of(reply)) return std::nullopt;
    if (const std::optional<std::int64_t> size = range_of(reply).second; size > 0 && reply.status == 206) return *size;
    has_ranges_ = false;
    const SharedBytes whole = whole_file(key, stop);
    return whole ? std::optional(whole->size()) : std::nullopt;
  }

 private:
  HttpRequest request_for(const Part& part) const {
    HttpRequest request{folder_ + (part.key.empty() ? "" : "/") + percent_encoded(part.key) + query_, "", part.length};
    if (part.kind == Part::Kind::Range)
      request.range = fmt::format("{}-{}", part.offset, part.offset + part.length - 1);
    if (part.kind == Part::Kind::Suffix) request.range = fmt::format("-{}", part.length);
    return request;
  }

  SharedBytes find_whole(const std::string& key) const {
    const std::scoped_lock lock(mutex_);
    const auto found = std::ranges::find(wholes_, key, &decltype(wholes_)::value_type::first);
    if (found == wholes_.end()) return nullptr;
    wholes_.splice(wholes_.begin(), wholes_, found);
    return found->second;
  }

  /// Keeps the latest, or a server without ranges would send a shard again for each of its chunks.
  SharedBytes whole_file(const std::string& key, const std::stop_token& stop) const {
    constexpr std::size_t kMostKept = 1024;
    if (SharedBytes kept = find_whole(key)) return kept;
    SharedBytes whole = body_of(download(request_for({key, kLargestWholeFile}), stop));
    if (!whole) return nullptr;
    const std::size_t room = chunk_cache_limit() / 2;
    const std::scoped_lock lock(mutex_);
    largest_whole_ = std::max<std::size_t>(largest_whole_, whole->size());
    wholes_.remove_if([&](const auto& kept) { return kept.first == key; });
    wholes_.emplace_front(key, whole);
    wholes_.resize(std::min(wholes_.size(), std::clamp<std::size_t>(room / (largest_whole_ + 1), 1, kMostKept)));
    return whole;
  }

  SharedBytes from_whole_file(const Part& part, const std::stop_token& stop) const {
    const SharedBytes whole = whole_file(part.key, stop);
    if (!whole) return nullptr;
    const Part range = part.within(whole->size());
    const auto bytes = std::span(*whole).subspan(range.offset, range.length);
    return std::make_shared<Bytes>(bytes.begin(), bytes.end());
  }

  std::string folder_;
  std::string query_;
  // What the server has turned out to do.
  mutable std::atomic<bool> has_ranges_ = true;
  mutable std::atomic<bool> has_suffixes_ = true;
  mutable std::atomic<std::size_t> largest_whole_ = 0;
  mutable std::mutex mutex_;
  mutable std::list<std::pair<std::string, SharedBytes>> wholes_;  // the latest used first
};

/// libzip reads a few bytes at a time, so they come from larger blocks.
RandomAccess in_blocks(const std::shared_ptr<HttpStore>& file, const std::stop_token& opening) {
  static constexpr std::uint64_t kBlockBytes = 512 << 10;
  const std::optional<std::uint64_t> size = file->size_of("", opening);
  if (!size) fail("the server has no such file");
  const auto blocks = std::make_shared<Cache<std::uint64_t, const Bytes>>(32);
  const auto read = [file, blocks, size](std::uint64_t offset, std::span<std::byte> out, const std::stop_token& stop) {
    const auto block_at = [&](std::uint64_t start) {
      return Part{"", std::min(kBlockBytes, *size - start), Part::Kind::Range, start};
    };
    const std::uint64_t first = offset / kBlockBytes * kBlockBytes;
    const std::uint64_t end = offset + out.size();
    for (std::uint64_t start = first + kBlockBytes; start < end; start += kBlockBytes) {
      if (!blocks->has(start)) file->prefetch(block_at(start), {});
    }
    for (std::uint64_t start = first; start < end; start += kBlockBytes) {
      const SharedBytes block = blocks->get(start, [&] { return file->get(block_at(start), stop); });
      if (!block) fail("the server no longer has the zip file");
      const std::uint64_t from = std::max(start, offset);
      std::copy_n(&(*block)[from - start], std::min(end, start + kBlockBytes) - from, &out[from - offset]);
    }
  };
  return {*size, read, true};
}

}  // namespace

StorePtr http_store(std::string_view url, const std::stop_token& stop) {
  std::string address;
  for (const char letter : url.substr(0, url.find('#'))) address += letter == ' ' ? "%20" : std::string{letter};
  const std::size_t mark = std::min(address.find('?'), address.size());
  std::string folder(trim(std::string_view(address).substr(0, mark), "/"));
  const std::size_t slash = folder.rfind('/');
  if (slash == std::string::npos) fail("the address names no server");
  const bool has_path = slash > folder.find("//") + 1;
  const bool zipped = has_path && has_ending(folder, ".zip .ozx");
  if (has_path && is_metadata_name(folder.substr(slash + 1))) folder.resize(slash);
  const auto store = std::make_shared<HttpStore>(folder, address.substr(mark));
  return zipped ? zip_store(in_blocks(store, stop), stop) : store;
}

}  // namespace voxloupe::io
