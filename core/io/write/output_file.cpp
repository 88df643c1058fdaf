#include "core/io/write/output_file.hpp"

#include <fcntl.h>
#include <isa-l/igzip_lib.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <random>

#include "core/io/reader.hpp"

namespace voxloupe::io {
namespace {

namespace fs = std::filesystem;

void write_to(const Path& path, int flags, const std::function<void(const Sink&)>& produce) {
  const Descriptor file(open(path.c_str(), O_WRONLY | O_CLOEXEC | flags, 0666));
  if (file.get() < 0) fail("it cannot be written: {}", system_cause());
  produce([&](std::span<const std::byte> bytes) {
    while (!bytes.empty()) {
      const ssize_t count = write(file.get(), bytes.data(), bytes.size());
      if (count < 0 && errno == EINTR) continue;
      if (count < 0) fail("writing failed: {}", system_cause());
      bytes = bytes.subspan(count);
    }
  });
  // A network file system reports a full disk only when a descriptor is closed.
  if (close(dup(file.get())) != 0) fail("writing failed: {}", system_cause());
}

}  // namespace

void write_whole(const Path& path, const std::function<void(const Sink&)>& produce) {
  naming(path, [&] {
    std::error_code ignored;
    const fs::file_status old = fs::status(path, ignored);
    // Renaming would replace a pipe or a device, and a link instead of its target.
    if (fs::exists(old) && !fs::is_regular_file(old)) return write_to(path, 0, produce);
    const Path target = fs::exists(old) ? fs::canonical(path) : path;
    const Path partial = target.parent_path() / fmt::format(".voxloupe-{:08x}.part", std::random_device()());
    try {
      write_to(partial, O_CREAT | O_EXCL, produce);
      if (fs::exists(old)) fs::permissions(partial, old.permissions(), ignored);
      fs::rename(partial, target);
    } catch (...) {
      fs::remove(partial, ignored);
      throw;
    }
  });
}

void write_gzipped(const Sink& sink, const std::function<void(const Sink&)>& produce) {
  const auto state = std::make_unique<isal_zstream>();
  std::vector<std::uint8_t> tables(ISAL_DEF_LVL2_DEFAULT);
  std::vector<std::uint8_t> out(1 << 20);
  isal_deflate_init(state.get());
  state->gzip_flag = IGZIP_GZIP;
  state->level = 2;
  state->level_buf = tables.data();
  state->level_buf_size = tables.size();

  const auto step = [&] {
    state->next_out = out.data();
    state->avail_out = out.size();
    if (isal_deflate(state.get()) != COMP_OK) fail("compressing failed");
    sink(std::as_bytes(std::span(out).first(out.size() - state->avail_out)));
  };
  produce([&](std::span<const std::byte> bytes) {
    while (!bytes.empty()) {
      const std::size_t count = std::min<std::size_t>(bytes.size(), 1 << 30);
      state->next_in = reinterpret_cast<std::uint8_t*>(const_cast<std::byte*>(bytes.data()));
      state->avail_in = count;
      while (state->avail_in > 0) step();
      bytes = bytes.subspan(count);
    }
  });
  state->end_of_stream = 1;
  while (state->internal_state.state != ZSTATE_END) step();
}

}  // namespace voxloupe::io
