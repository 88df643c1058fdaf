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
  constexpr std::string_view kDeflated = "1.2.840.10008.1.2.1.99";
  if (const std::size_t at = read_bytes(*stream_, std::min<std::size_t>(size_, 512)).find(kDeflated);
      at != std::string::npos) {
    std::string plain = without_deflate(read_bytes(*stream_, size_), at + kDeflated.size());
    size_ = plain.size();
    stream_ = std::make_unique<std::istringstream>(std::move(plain));
  }

  // Reading stops at the first of the three kinds of pixel data. Only a stream that throws shows an early end.
  const std::set<gdcm::Tag> pixels{{0x7fe0, 0x0008}, {0x7fe0, 0x0009}, {0x7fe0, 0x0010}};
  gdcm::Reader reader;
  reader.SetStream(rewound());
  stream_->exceptions(std::ios::failbit | std::ios::badbit);
  const bool whole =
      reader.ReadUpToTag(*pixels.begin(), with_pixels ? std::set<gdcm::Tag>() : pixels) && !stream_->fail();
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

std::string text_of(const gdcm::DataSet& data, const gdcm::Tag& tag) {
  const gdcm::ByteValue* value = data.FindDataElement(tag) ? data.GetDataElement(tag).GetByteValue() : nullptr;
  if (value == nullptr || value->GetLength() == 0) return "";
  std::string text(value->GetPointer(), value->GetLength());
  std::ranges::replace_if(
      text, [](unsigned char c) { return c < ' '; }, ' ');
  return text.erase(text.find_last_not_of(' ') + 1).erase(0, text.find_first_not_of(' '));
}

std::uint32_t unsigned_of(const gdcm::DataSet& data, const gdcm::Tag& tag, std::uint32_t fallback) {
  const gdcm::ByteValue* value = data.FindDataElement(tag) ? data.GetDataElement(tag).GetByteValue() : nullptr;
  if (value == nullptr || (value->GetLength() != 2 && value->GetLength() != 4)) return fallback;
  std::uint32_t number = 0;
  std::memcpy(&number, value->GetPointer(), value->GetLength());
  return number;
}

void limit_task(double bytes) {
  // Deeply nested attributes take about 20 times their size in memory.
  worker::limit(128e6 + std::min(32 * bytes, 2e9 + 8 * bytes), 1 + bytes / 1e6);
}

}  // namespace voxloupe::io::dicom
