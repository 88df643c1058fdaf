#include <isa-l/igzip_lib.h>

#include <algorithm>

#include "core/io/write/writers.hpp"

namespace voxloupe::io {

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
