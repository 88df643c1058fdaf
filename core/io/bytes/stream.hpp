#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "core/io/bytes/file.hpp"

namespace voxloupe::io {

/// A place in an open file.
struct FilePlace {
  std::shared_ptr<const File> file;
  std::uint64_t offset = 0;
};

/// Bytes that are read once, from first to last. `what` names them in an Error's message.
class Stream {
 public:
  virtual ~Stream() = default;

  /// Returns how many bytes were written to `out`, which is not empty; 0 only at the end.
  virtual std::size_t read_some(std::span<std::byte> out) = 0;
  /// No more bytes than this can follow, so a header that claims more is refused before memory is taken.
  virtual double most() const = 0;
  /// Reads on as far as it takes to verify a checksum.
  virtual void finish() {}
  /// Where the next bytes lie, if they are stored as they are read.
  virtual std::optional<FilePlace> place() const { return std::nullopt; }
  virtual void skip(std::uint64_t count, std::string_view what);

  void read(std::span<std::byte> out, std::string_view what);
  std::string read_text(std::size_t count, std::string_view what);
  /// Returns how many bytes were written; fewer than `out` holds only at the end.
  std::size_t read_up_to(std::span<std::byte> out);

  template <class T>
  T read_value(std::string_view what) {
    T value;
    read(std::as_writable_bytes(std::span(&value, 1)), what);
    return value;
  }
};

using StreamPtr = std::shared_ptr<Stream>;

/// A stream of stored bytes, which may also be read as text.
class TextStream : public Stream {
 public:
  static constexpr int kEnd = -1;

  int peek() { return ahead_.empty() && !refill() ? kEnd : static_cast<unsigned char>(ahead_.front()); }
  int get() {
    const int next = peek();
    if (next != kEnd) ahead_.remove_prefix(1);
    return next;
  }
  /// The next line without its ending or a byte-order mark; nothing at the end.
  std::optional<std::string> line();
  /// The next characters between white space; empty at the end.
  std::string word();

 protected:
  /// Points `ahead_` at more bytes; false at the end.
  virtual bool refill() = 0;
  std::size_t take_ahead(std::span<std::byte> out);

  std::string_view ahead_;
};

class FileStream final : public TextStream {
 public:
  explicit FileStream(std::shared_ptr<const File> file) : file_(std::move(file)) {}
  explicit FileStream(const Path& path) : FileStream(std::make_shared<File>(path)) {}

  std::size_t read_some(std::span<std::byte> out) override;
  double most() const override { return double(remaining()); }
  std::optional<FilePlace> place() const override { return FilePlace{file_, position()}; }
  void skip(std::uint64_t count, std::string_view what) override;

  const File& file() const { return *file_; }
  std::uint64_t position() const { return next_ - ahead_.size(); }
  std::uint64_t remaining() const { return file_->size() - position(); }

 private:
  bool refill() override;

  std::shared_ptr<const File> file_;
  std::uint64_t next_ = 0;  // of the byte after `ahead_`
  std::string buffer_;
};

/// `bytes` must outlive the stream.
class ViewStream final : public TextStream {
 public:
  explicit ViewStream(std::string_view bytes) { ahead_ = bytes; }

  std::size_t read_some(std::span<std::byte> out) override { return take_ahead(out); }
  double most() const override { return double(ahead_.size()); }

 private:
  bool refill() override { return false; }
};

}  // namespace voxloupe::io
