#include "core/io/dicom/worker/dicom_file.hpp"

#include <gdcmMediaStorage.h>
#include <gdcmReader.h>
#include <zlib.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <sstream>

#include "core/io/dicom/worker/elements.hpp"
#include "core/io/dicom/worker/transfer_syntax.hpp"
#include "core/io/workers/channel.hpp"
#include "core/support/error.hpp"

namespace voxloupe::io::dicom {
namespace {

constexpr std::string_view kCutShort = "the DICOM file is cut short or damaged";

std::string read_bytes(std::istream& stream, std::size_t count) {
  std::string bytes(count, '\0');
  stream.seekg(0).read(bytes.data(), std::streamsize(count));
  return bytes;
}

std::string gunzipped(const std::string& path) {
  const std::unique_ptr<gzFile_s, int (*)(gzFile)> file(gzopen(path.c_str(), "rb"), gzclose);
  if (!file) fail("it cannot be opened");
  std::string plain;
  std::array<char, 1 << 16> piece;
  for (int count = 0; (count = gzread(file.get(), piece.data(), piece.size())) > 0;) {
    plain.append(piece.data(), count);
    limit_task(double(plain.size()));
  }
  int status = Z_OK;
  gzerror(file.get(), &status);
  if (status != Z_OK) fail("the gzipped file is cut short or damaged");
  return plain;
}

// GDCM does not notice when a deflated file ends early, so it is given the inflated one.
std::string without_deflate(std::string bytes, std::size_t syntax_end) {
  constexpr std::size_t kMetaLengthAt = 140;
  std::uint32_t meta_length = 0;
  if (bytes.size() > kMetaLengthAt + 4) std::memcpy(&meta_length, &bytes[kMetaLengthAt], 4);
  const std::size_t start = kMetaLengthAt + 4 + meta_length;
  z_stream state{};
  if (start >= bytes.size() || start < syntax_end || inflateInit2(&state, -MAX_WBITS) != Z_OK) fail("{}", kCutShort);
  std::string plain = bytes.substr(0, start).replace(syntax_end - 3, 3, 3, '\0');  // leaves explicit little-endian
  state.next_in = reinterpret_cast<Bytef*>(&bytes[start]);
  state.avail_in = bytes.size() - start;
  std::array<char, 1 << 16> piece;
  int status = Z_OK;
  while (status == Z_OK) {
    state.next_out = reinterpret_cast<Bytef*>(piece.data());
    state.avail_out = piece.size();
    status = inflate(&state, Z_NO_FLUSH);
    plain.append(piece.data(), piece.size() - state.avail_out);
    limit_task(double(plain.size()));
  }
  inflateEnd(&state);
  if (status != Z_STREAM_END) fail("{}", kCutShort);
  return plain;
}

// Reports, plans and directories have no pixel data, so running into their end is no fault.
bool is_of_a_class_without_images(const gdcm::File& file) {
  std::string uid = text_of(file.GetHeader(), {0x0002, 0x0002});
  if (uid.empty()) uid = text_of(file.GetDataSet(), {0x0008, 0x0016});
  if (uid.empty() || file.GetDataSet().IsEmpty() || file.GetDataSet().FindDataElement(gdcm::Tag(0x0028, 0x0100)))
    return false;
  const gdcm::MediaStorage::MSType type = gdcm::MediaStorage::GetMSType(uid.c_str());
  return type == gdcm::MediaStorage::MS_END || !gdcm::MediaStorage::IsImage(type);
}

}  // namespace

DicomFile::DicomFile(const std::string& path, bool with_pixels)
    : stream_(std::make_unique<std::ifstream>(path, std::ios::binary)), size_(std::filesystem::file_size(path)) {
  if (!*stream_) fail("it cannot be opened");
  limit_task(double(size_));
  const auto read_head = [&] { return read_bytes(*stream_, std::min<std::size_t>(size_, 1024)); };
  const bool gzipped = read_head().starts_with("\x1f\x8b\x08");
  if (gzipped) replace_with(gunzipped(path));
  const std::string head = read_head();
  const std::string_view uid = transfer_syntax_in(head);
  check_decodable(uid);
  if (uid == "1.2.840.10008.1.2.1.99") {
    replace_with(without_deflate(read_bytes(*stream_, size_), uid.data() + uid.size() - head.data()));
  }

  // Reading stops at the first of the three kinds of pixel data. GDCM leaves no trace of what it skips, so floats are
  // always read, and it skips by seeking past the end, which only a file allows.
  std::set<gdcm::Tag> skipped;
  if (!with_pixels && !gzipped) skipped.emplace(0x7fe0, 0x0010);
  gdcm::Reader reader;
  reader.SetStream(rewound());
  stream_->exceptions(std::ios::failbit | std::ios::badbit);  // only a stream that throws shows an early end
  const bool whole = reader.ReadUpToTag({0x7fe0, 0x0008}, skipped) && !stream_->fail();
  file_ = &reader.GetFile();
  has_image_ = whole && data().FindDataElement(gdcm::Tag(0x0028, 0x0010));
  if (has_image_ || is_of_a_class_without_images(*file_)) return;
  fail("{}", data().FindDataElement(gdcm::Tag(0x0028, 0x0010))
                 ? kCutShort
                 : "the DICOM file is cut short or damaged, or holds no image");
}

std::istream& DicomFile::rewound() {
  stream_->exceptions(std::ios::goodbit);
  stream_->clear();
  return stream_->seekg(0);
}

void DicomFile::replace_with(std::string bytes) {
  size_ = bytes.size();
  stream_ = std::make_unique<std::istringstream>(std::move(bytes));
}

void limit_task(double bytes) {
  // Deeply nested attributes take about 20 times their size in memory.
  worker::limit(128e6 + std::min(32 * bytes, 2e9 + 8 * bytes), 1 + bytes / 1e6);
}

}  // namespace voxloupe::io::dicom
