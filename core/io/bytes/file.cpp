#include "core/io/bytes/file.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <system_error>

#include "core/io/bytes/text.hpp"
#include "core/support/error.hpp"
#include "core/support/letters.hpp"

namespace voxloupe::io {

Descriptor::~Descriptor() {
  if (number_ >= 0) close(number_);
}

std::string system_cause() { return lower_case(std::generic_category().message(errno)); }

// Without O_NONBLOCK, opening a named pipe waits for a writer.
File::File(Path path) : path_(std::move(path)), descriptor_(open(path_.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK)) {
  struct stat status {};
  if (descriptor_.get() < 0 || fstat(descriptor_.get(), &status) != 0) fail("{}", system_cause());
  if (!S_ISREG(status.st_mode)) fail("it is not a regular file");
  size_ = status.st_size;
}

void read_exactly(const Descriptor& file, std::uint64_t offset, std::span<std::byte> out, std::uint64_t size) {
  while (!out.empty()) {
    const ssize_t count = pread(file.get(), out.data(), out.size(), off_t(offset));
    if (count < 0 && errno == EINTR) continue;
    if (count < 0) fail("reading failed: {}", system_cause());
    if (count == 0) fail("the file {}", offset < size ? "has shrunk since it was opened" : "is cut short");
    offset += count;
    out = out.subspan(count);
  }
}

void File::read(std::uint64_t offset, std::span<std::byte> out) const { read_exactly(descriptor_, offset, out, size_); }

std::string File::read_text(std::uint64_t offset, std::size_t count) const {
  std::string text(count, '\0');
  read(offset, std::as_writable_bytes(std::span(text)));
  return text;
}

std::string File::head(std::size_t count) const { return read_text(0, std::min<std::uint64_t>(count, size_)); }

}  // namespace voxloupe::io
