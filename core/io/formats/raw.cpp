#include "core/io/formats/formats.hpp"
#include "core/io/placement.hpp"
#include "core/io/raw_array.hpp"
#include "core/io/raw_guess.hpp"
#include "core/io/reorder.hpp"

namespace voxloupe::io {
namespace {

/// A pitched array's values, without its gaps.
class UnpaddedStream final : public Stream {
 public:
  UnpaddedStream(Stream& padded, const RawArray& raw) : padded_(padded), raw_(raw), bytes_(raw.array.bytes()) {}

  std::size_t read_some(std::span<std::byte> out) override {
    if (given_ == bytes_) return 0;
    const std::uint64_t place = raw_.place_of(given_);
    padded_.skip(place - passed_, kVoxelData);
    const std::size_t count = padded_.read_some(out.first(std::min(out.size(), raw_.run - given_ % raw_.run)));
    given_ += count;
    passed_ = place + count;
    return count;
  }

  double most() const override { return std::min(double(bytes_ - given_), padded_.most()); }
  void finish() override { padded_.finish(); }

 private:
  Stream& padded_;
  const RawArray& raw_;
  std::uint64_t bytes_;
  std::uint64_t given_ = 0;
  std::uint64_t passed_ = 0;
};

void read_pitched(Reading& reading, Stream& stream, const RawArray& raw) {
  take_shape(reading, raw.array);
  const std::optional<FilePlace> start = stream.place();
  if (start && double(raw.span) > stream.most()) {
    fail("the file is cut short: with these pitches the voxels take {} bytes, and it holds {:.0f}", raw.span,
         stream.most());
  }
  const auto read_at = [start, raw](std::uint64_t byte, std::span<std::byte> out) {
    while (!out.empty()) {
      const std::size_t count = std::min(out.size(), raw.run - byte % raw.run);
      naming(start->file->path(), [&] { start->file->read(start->offset + raw.place_of(byte), out.first(count)); });
      byte += count;
      out = out.subspan(count);
    }
  };
  if (start && read_on_demand(reading, raw.array, read_at)) return;
  UnpaddedStream unpadded(stream, raw);
  read_array(reading, unpadded, raw.array);
}

}  // namespace

void read_raw(Reading& reading) {
  const RawLayout& layout = *reading.options.raw;
  const std::string& axes = reading.options.axes;
  const StreamPtr stream = open_raw(reading.path, layout.offset);
  const std::uint64_t file_bytes = stream->place() ? stream->place()->file->size() : 0;
  if (file_bytes == 0 && axes.find('t') != std::string::npos) fail("its frames cannot be counted until it is inflated");
  const RawArray raw(layout, axes, file_bytes);

  reading.takes_axes = true;
  reading.loaded.format = "raw";
  raw.span == raw.array.bytes() ? read_array(reading, *stream, raw.array) : read_pitched(reading, *stream, raw);
  guess_color(reading);
  place_on_unit_grid(reading);
  if (size_of(layout.type) > 1) reading.note("The bytes are read as {}-endian.", layout.big_endian ? "big" : "little");
  if (file_bytes > layout.offset + raw.padded) {
    reading.warn("The last {} bytes of the file are not read; check the size, type and offset.{}",
                 file_bytes - layout.offset - raw.padded, explain_spare_bytes(layout, axes, file_bytes));
  }
}

}  // namespace voxloupe::io
