#pragma once

#include <algorithm>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "core/support/progress.hpp"
#include "core/volume/statistics.hpp"
#include "core/volume/volume.hpp"

namespace voxloupe {

/// What a headerless file holds.
struct RawLayout {
  glm::ivec3 dims{0};
  ScalarType type = ScalarType::U8;
  std::uint64_t offset = 0;
  bool big_endian = false;
  int components = 1;  // values for each voxel
  // In bytes, or 0 for no gap. A row runs along the fastest of x, y and z, and a slice along the two fastest.
  std::uint64_t row_pitch = 0;
  std::uint64_t slice_pitch = 0;

  bool operator==(const RawLayout&) const = default;
};

/// What the user says about a file.
struct LoadOptions {
  std::optional<RawLayout> raw;       // read it as headerless, whatever its name
  std::optional<Geometry> geometry;   // overrides the file's
  std::optional<glm::dvec3> spacing;  // overrides the file's
  std::string axes;                   // an array's axes, slowest first, from "tzyxc"; empty for the format's rule
  std::optional<int> series;          // which of a folder's series, from 0
  std::string dataset;                // the path of an array or an image in a container; empty for the format's choice
  int resolution = 0;                 // which level of a pyramid, from the finest
  bool suv = false;                   // gives PET values as body-weight SUV
  // Where large compressed voxels are unpacked into a temporary file; if it is empty, they must fit in memory.
  std::filesystem::path scratch_folder;
  std::string name;  // of the volume, in place of the file's

  bool operator==(const LoadOptions&) const = default;
};

/// An assumption made in reading. A warning means that the picture may mislead.
struct Note {
  /// What the program acts on. The text is for people alone.
  enum class Kind {
    Remark,
    OtherSeries,    // the folder holds more than the one that was read
    OtherDatasets,  // the container holds others, and names none as its main one
    UnreadFiles,    // some slices are damaged, and left out
    SourceChanged,  // a result is not of the voxels that its source has now
    OtherAxes,      // the array is likelier to have `axes` than those that it was read with
  };

  std::string text;
  bool warning = false;
  Kind kind = Kind::Remark;
  std::string axes;
};

inline bool has_note(const std::vector<Note>& notes, Note::Kind kind) {
  return std::ranges::find(notes, kind, &Note::kind) != notes.end();
}

/// What tells whether a volume's files have changed since.
struct Origin {
  std::vector<std::filesystem::path> parts;   // the files that its header names
  std::vector<std::filesystem::path> slices;  // the images of a folder that it was stacked from
  std::int64_t read_at = 0;                   // when reading began, in nanoseconds of the clock that stamps files
};

/// An array or an image that a container holds.
struct Dataset {
  std::string path;         // as LoadOptions::dataset takes it
  std::string description;  // such as "64 x 64 x 16 of u8"
  double values = 0;        // how many it holds
};

/// One level of a pyramid.
struct Resolution {
  glm::ivec3 dims{0};
  glm::dvec3 spacing{1};
};

struct LoadedVolume {
  Volume volume;
  std::string format;     // "NIfTI-1", "DICOM", ...
  std::string file_type;  // the scalar type on disk, which `volume` may hold in another
  std::vector<Note> notes;
  std::optional<Statistics> statistics;  // of frame 0, where they came free with the decoding
  std::vector<std::string> series;       // a description of each series, where the folder holds several
  int series_index = 0;                  // the one that was read
  Origin origin;
  std::vector<Dataset> datasets;  // of a container
  int dataset_index = 0;
  std::vector<std::string> label_datasets;  // those that are labels of this one, and open with it
  std::vector<Resolution> resolutions;      // of an array that is stored in chunks
  int resolution_index = 0;
};

/// The file has no header that is known, and no RawLayout was given.
class NeedsRawLayout : public Error {
 public:
  using Error::Error;
};

/// Opens a file, a folder or a store's URL; "phantom:NAME" opens a generated volume. Voxels may stay where they are:
/// see in_memory. An Error's message names the file and the cause.
LoadedVolume load_volume(const std::filesystem::path& path, const LoadOptions& options = {},
                         const Progress& progress = {});

/// Whether it is the folder of a Zarr or N5 store, or the file of its metadata.
bool is_store(const std::filesystem::path& path);

/// For a process that is about to end: all reads that wait for a server, now or later, throw Cancelled.
void abandon_downloads();

/// Whether the name ends as those of a supported format do. Files with other names may open too.
bool has_volume_ending(const std::filesystem::path& path);

/// Fills in `statistics` where the load did not, by quick_statistics; adds the note on NaN and infinite voxels, and
/// returns them.
const Statistics& complete_statistics(LoadedVolume& loaded, const Progress& progress = {});

}  // namespace voxloupe
