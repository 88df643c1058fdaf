#pragma once

#include "core/io/dicom/images.hpp"
#include "core/io/dicom/workers.hpp"
#include "core/io/scratch_array.hpp"
#include "core/volume/memory_source.hpp"

namespace voxloupe::io::dicom {

/// Takes an image's index and its stored values, on any thread.
using UsePixels = std::function<void(std::size_t, std::span<const std::byte>)>;
/// Hands the pixels of each of the images to `use`.
using Decoder = std::function<void(const std::vector<Image>& images, const UsePixels& use)>;

/// All that it is given must outlive it.
Decoder decoder_of(const Reading& reading, Workers& workers, const std::vector<Path>& files, const Progress& progress);

/// The voxels of a volume that has its shape, in memory or in a scratch file.
class SliceStore {
 public:
  explicit SliceStore(Reading& reading);

  /// `write` gets the zeros of a slice, which are counted through all frames. Any thread may call it.
  void fill(std::size_t slice, const std::function<void(std::byte*)>& write) const;

 private:
  std::size_t slice_bytes_;
  std::shared_ptr<ScratchArray> scratch_;
  std::shared_ptr<MemorySource> memory_;
};

/// Gives the volume the slices that `arrange` returned.
void read_slices(Reading& reading, const std::vector<Image>& slices, const Decoder& decode);

}  // namespace voxloupe::io::dicom
