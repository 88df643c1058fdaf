#include "core/io/bytes/compression.hpp"

#include <bzlib.h>
#include <isa-l/igzip_lib.h>

#include <algorithm>
#include <array>
#include <cstring>

#include "core/support/error.hpp"

namespace voxloupe::io {
namespace {

constexpr std::string_view kGzipMagic = "\x1f\x8b";
constexpr std::size_t kLargestStep = 1 << 30;  // both libraries count in 32 bits

/// What gzip and bzip2 share: buffered input, and members that follow one another.
class Decompressor : public Stream {
 public:
  Decompressor(StreamPtr source, double best_ratio) : source_(std::move(source)), most_(source_->most() * best_ratio) {}

  double most() const override { return most_; }

  std::size_t read_some(std::span<std::byte> out) override {
    out = out.first(std::min(out.size(), kLargestStep));
    for (;;) {
      in_member_ = in_member_ || begin_member();
      if (!in_member_) return 0;
      if (input_.empty()) top_up();
      const std::size_t before = input_.size();
      const std::size_t count = decode(out);
      if (count > 0) return count;
      if (in_member_ && input_.size() == before) fail("the file is cut short: it ends inside the compressed data");
    }
  }

  void finish() override {
    std::array<std::byte, 1 << 14> rest;
    while (in_member_) {
      if (read_some(rest) == 0) break;
    }
  }

 protected:
  /// False where no member follows. Padding after the last one is allowed.
  virtual bool begin_member() = 0;
  /// Consumes from `input_`, and clears `in_member_` after a member's checksum.
  virtual std::size_t decode(std::span<std::byte> out) = 0;

  void top_up() {
    if (!input_.empty()) std::memmove(buffer_.data(), input_.data(), input_.size());
    const std::span<char> all(buffer_);
    input_ = all.first(input_.size() + source_->read_up_to(std::as_writable_bytes(all.subspan(input_.size()))));
  }

  bool input_starts_with(std::string_view magic) {
    if (input_.size() < buffer_.size() / 2) top_up();
    return std::string_view(input_.data(), input_.size()).starts_with(magic);
  }

  std::span<char> input_;
  bool in_member_ = false;

 private:
  StreamPtr source_;
  double most_;
  std::array<char, 1 << 18> buffer_;
};

class Inflater final : public Decompressor {
 public:
  explicit Inflater(StreamPtr source) : Decompressor(std::move(source), kBestDeflateRatio) {}

 private:
  bool begin_member() override {
    const bool gzip = input_starts_with(kGzipMagic);
    if (std::exchange(started_, true) && !gzip) return false;
    isal_inflate_init(&state_);
    state_.crc_flag = gzip ? ISAL_GZIP : ISAL_ZLIB;
    return true;
  }

  std::size_t decode(std::span<std::byte> out) override {
    state_.next_in = reinterpret_cast<std::uint8_t*>(input_.data());
    state_.avail_in = input_.size();
    state_.next_out = reinterpret_cast<std::uint8_t*>(out.data());
    state_.avail_out = out.size();
    const int status = isal_inflate(&state_);
    if (status == ISAL_INCORRECT_CHECKSUM) fail("the compressed data are damaged: their checksum is wrong");
    if (status != ISAL_DECOMP_OK) fail("the compressed data are damaged, or are not gzip or zlib");
    input_ = input_.last(state_.avail_in);
    in_member_ = state_.block_state != ISAL_BLOCK_FINISH;
    return out.size() - state_.avail_out;
  }

  inflate_state state_{};
  bool started_ = false;
};

class Bunzipper final : public Decompressor {
 public:
  explicit Bunzipper(StreamPtr source) : Decompressor(std::move(source), 2e6) {}  // 46 MB of zeros take 30 bytes
  Bunzipper(const Bunzipper&) = delete;
  ~Bunzipper() override { BZ2_bzDecompressEnd(&state_); }

 private:
  bool begin_member() override {
    if (std::exchange(started_, true) && !input_starts_with("BZh")) return false;
    BZ2_bzDecompressEnd(&state_);
    if (BZ2_bzDecompressInit(&state_, 0, 0) != BZ_OK) throw std::bad_alloc();
    return true;
  }

  std::size_t decode(std::span<std::byte> out) override {
    state_.next_in = input_.data();
    state_.avail_in = input_.size();
    state_.next_out = reinterpret_cast<char*>(out.data());
    state_.avail_out = out.size();
    const int status = BZ2_bzDecompress(&state_);
    if (status < 0) fail("the compressed data are damaged, or are not bzip2");
    input_ = input_.last(state_.avail_in);
    in_member_ = status != BZ_STREAM_END;
    return out.size() - state_.avail_out;
  }

  bz_stream state_{};
  bool started_ = false;
};

}  // namespace

// The third byte names deflate, and the fourth has three reserved bits.
bool is_gzip(std::string_view head) {
  return head.size() >= 4 && head.starts_with(kGzipMagic) && head[2] == 8 && (head[3] & 0xe0) == 0;
}

StreamPtr inflated(StreamPtr compressed) { return std::make_shared<Inflater>(std::move(compressed)); }

StreamPtr bunzipped(StreamPtr compressed) { return std::make_shared<Bunzipper>(std::move(compressed)); }

StreamPtr open_maybe_gzipped(const Path& path) {
  auto stream = std::make_shared<FileStream>(path);
  return is_gzip(stream->file().head(4)) ? inflated(stream) : stream;
}

}  // namespace voxloupe::io
