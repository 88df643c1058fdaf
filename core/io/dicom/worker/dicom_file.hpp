#pragma once

#include <gdcmFile.h>

#include <cstdint>
#include <functional>
#include <istream>
#include <memory>
#include <span>
#include <string>

namespace voxloupe::io::dicom {

/// A DICOM file, which may be gzipped, parsed up to its pixel data or with them. Throws Error where it ends early.
class DicomFile {
 public:
  DicomFile(const std::string& path, bool with_pixels);

  bool has_image() const { return has_image_; }
  const gdcm::DataSet& data() const { return file_->GetDataSet(); }
  const gdcm::TransferSyntax& syntax() const { return file_->GetHeader().GetDataSetTransferSyntax(); }
  std::uint64_t size() const { return size_; }
  /// The file's bytes from the start, for another of GDCM's readers.
  std::istream& rewound();

 private:
  void replace_with(std::string bytes);

  std::unique_ptr<std::istream> stream_;
  std::uint64_t size_ = 0;
  gdcm::SmartPointer<gdcm::File> file_;
  bool has_image_ = false;
};

/// Ends this process once the present task takes far more memory or time than `bytes` of data can need.
void limit_task(double bytes);

/// The answers to Task::Describe and Task::Decode.
std::string describe(const DicomFile& file);
void decode(DicomFile& file, std::size_t first_frame, std::size_t frames,
            const std::function<void(std::span<const char>)>& send);

}  // namespace voxloupe::io::dicom
