#include "core/io/bytes/stream.hpp"

#include <algorithm>
#include <cstring>
#include <vector>

#include "core/io/bytes/text.hpp"
#include "core/support/error.hpp"

namespace voxloupe::io {
namespace {

constexpr std::size_t kBufferBytes = 1 << 16;
constexpr std::size_t kLongestLine = 1 << 20;

[[noreturn]] void fail_at_end(std::string_view what) { fail("the file is cut short: it ends inside {}", what); }

bool is_space(int c) { return c == ' ' || (c >= '\t' && c <= '\r'); }

}  // namespace

std::size_t Stream::read_up_to(std::span<std::byte> out) {
  std::size_t done = 0;
  while (done < out.size()) {
    const std::size_t count = read_some(out.subspan(done));
    if (count == 0) break;
    done += count;
  }
  return done;
}

void Stream::read(std::span<std::byte> out, std::string_view what) {
  if (read_up_to(out) != out.size()) fail_at_end(what);
}

std::string Stream::read_text(std::size_t count, std::string_view what) {
  std::string text(count, '\0');
  read(std::as_writable_bytes(std::span(text)), what);
  return text;
}

void Stream::skip(std::uint64_t count, std::string_view what) {
  if (double(count) > most()) fail_at_end(what);
  std::vector<std::byte> buffer(std::min<std::uint64_t>(count, kBufferBytes));
  while (count > 0) {
    const std::size_t part = std::min<std::uint64_t>(count, buffer.size());
    read({buffer.data(), part}, what);
    count -= part;
  }
}

std::optional<std::string> TextStream::line() {
  if (peek() == kEnd) return std::nullopt;
  std::string text;
  for (int c = get(); c != kEnd && c != '\n'; c = get()) {
    if (c == '\r') {
      if (peek() == '\n') get();
      break;
    }
    if (text.size() == kLongestLine) fail("a line of the header is longer than 1 MB");
    text += char(c);
  }
  return std::string(without_bom(text));
}

std::string TextStream::word() {
  while (is_space(peek())) get();
  std::string text;
  while (peek() != kEnd && !is_space(peek())) {
    if (text.size() == kLongestLine) fail("{} is not a word or a number", quote(text));
    text += char(get());
  }
  return text;
}

std::size_t TextStream::take_ahead(std::span<std::byte> out) {
  const std::size_t count = std::min(out.size(), ahead_.size());
  if (count > 0) std::memcpy(out.data(), ahead_.data(), count);
  ahead_.remove_prefix(count);
  return count;
}

std::size_t FileStream::read_some(std::span<std::byte> out) {
  if (!ahead_.empty()) return take_ahead(out);
  out = out.first(std::min<std::uint64_t>(out.size(), remaining()));
  file_->read(next_, out);
  next_ += out.size();
  return out.size();
}

void FileStream::skip(std::uint64_t count, std::string_view what) {
  if (count > remaining()) fail_at_end(what);
  if (count <= ahead_.size()) {
    ahead_.remove_prefix(count);
  } else {
    next_ = position() + count;
    ahead_ = {};
  }
}

bool FileStream::refill() {
  buffer_.resize(std::min<std::uint64_t>(kBufferBytes, remaining()));
  ahead_ = {buffer_.data(), read_some(std::as_writable_bytes(std::span(buffer_)))};
  return !ahead_.empty();
}

}  // namespace voxloupe::io
