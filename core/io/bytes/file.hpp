#pragma once

#include <cstddef>
#include <cstdint>
#include <ctime>
#include <filesystem>
#include <span>
#include <string>
#include <utility>

namespace voxloupe::io {

using Path = std::filesystem::path;

/// Owns a file descriptor.
class Descriptor {
 public:
  explicit Descriptor(int number = -1) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor();

  int get() const { return number_; }

 private:
  int number_;
};

/// The system's words for the present errno, in lower case.
std::string system_cause();

inline std::int64_t nanoseconds(const timespec& time) { return time.tv_sec * 1'000'000'000 + time.tv_nsec; }

/// Fills `out`; throws Error where the file, which had `size` bytes when it was opened, ends first.
void read_exactly(const Descriptor& file, std::uint64_t offset, std::span<std::byte> out, std::uint64_t size);

/// A regular file, open for reading from any thread.
class File {
 public:
  explicit File(Path path);

  const Path& path() const { return path_; }
  std::uint64_t size() const { return size_; }

  /// Fills `out`; throws Error where the file ends first.
  void read(std::uint64_t offset, std::span<std::byte> out) const;
  std::string read_text(std::uint64_t offset, std::size_t count) const;
  /// Up to `count` bytes from the start.
  std::string head(std::size_t count) const;

 private:
  Path path_;
  Descriptor descriptor_;
  std::uint64_t size_ = 0;
};

}  // namespace voxloupe::io
